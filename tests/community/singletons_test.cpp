#include "reseed/community/singletons.hpp"

#include <gtest/gtest.h>

#include "tests/community/graphs.hpp"

namespace reseed::testing {
namespace {

TEST(Singletons, DrawsAsRDoes) {
    // From R 4.2: set.seed(1); sample(count, 1) - 1
    const std::map<Index, Index> drawn{{1, 0},         {2, 0},         {8, 0},           {9, 8},
                                       {17, 3},        {200, 67},      {1000, 835},      {20000, 17400},
                                       {40000, 24387}, {70000, 24387}, {1000000, 548675}};
    for (const auto& [count, choice] : drawn) EXPECT_EQ(first_sample_in_r(count), choice) << count;
}

TEST(Singletons, JoinTheHighestMeanWeightCountingThoseWhoJoinedBefore) {
    Rows rows(8);
    join(rows, 5, 0, 0.5);  // A mean of 0.5 / 3 loses to one of 0.4 / 2.
    join(rows, 5, 3, 0.4);
    join(rows, 6, 0, 0.5);  // With cell 5 the second cluster has three cells too.
    join(rows, 6, 3, 0.4);
    join(rows, 7, 5, 0.1);
    Labels labels{0, 0, 0, 1, 1, 2, 3, 4};
    group_singletons(graph_of(rows), labels);
    EXPECT_EQ(digits(labels), "00011101");
}

TEST(Singletons, TiesAreDrawnFromTheClustersInOrderOfAppearance) {
    Labels labels;
    for (Label label = 8; label >= 0; --label) labels.insert(labels.end(), 2, label);
    labels.insert(labels.end(), {9, 10});
    Rows rows(labels.size());
    join(rows, 18, 9, 1);
    join(rows, 18, 4, 1);
    group_singletons(graph_of(rows), labels);
    EXPECT_EQ(labels[18], 6);  // The first of two.
    EXPECT_EQ(labels[19], 0);  // Isolated: the ninth of nine.
}

TEST(Singletons, StayAloneWithNoLargerCluster) {
    Labels labels{0, 1, 2};
    group_singletons(graph_of(ring(3)), labels);
    EXPECT_EQ(digits(labels), "012");
}

TEST(Singletons, ShareOneLabelWhenPooled) {
    Labels labels{2, 0, 0, 1, 3, 1, 4};
    pool_singletons(labels);
    EXPECT_EQ(digits(labels), "2001212");
}

}  // namespace
}  // namespace reseed::testing
