#include "reseed/stability/persistence.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace reseed {
namespace {

TEST(Persistence, ScoresOnTheCellsLeftAndCountsApartRunsWithTooFew) {
    constexpr Label x = kAbsent;
    const Labels clusters{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 2, 2};
    const Labels same{x, 2, 2, 2, 2, 2, 0, 0, 0, 0, 0, 0, 1, x};
    const Labels merged{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, x, x};
    const Labels sparse{0, 0, 0, 0, x, x, 1, 1, 1, 1, 2, 2, x, x};
    const auto persistence = measure_persistence(clusters, {same, merged, sparse});

    EXPECT_DOUBLE_EQ(persistence[0].jaccard, (1 + 0.5) / 2);
    EXPECT_DOUBLE_EQ(persistence[0].dissolved, 0.5);
    EXPECT_DOUBLE_EQ(persistence[0].too_few, 1.0 / 3);
    EXPECT_DOUBLE_EQ(persistence[1].jaccard, (1 + 0.5 + 4.0 / 6) / 3);
    EXPECT_EQ(persistence[1].too_few, 0);
    EXPECT_TRUE(std::isnan(persistence[2].jaccard));
    EXPECT_EQ(persistence[2].too_few, 1);
}

TEST(Persistence, JudgesATinyClusterThatIsWhole) {
    const Labels clusters{0, 0, 0, 1, 1};
    EXPECT_EQ(measure_persistence(clusters, {clusters})[1].jaccard, 1);
}

}  // namespace
}  // namespace reseed
