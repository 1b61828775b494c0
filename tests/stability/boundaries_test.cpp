#include "reseed/stability/boundaries.hpp"

#include <gmock/gmock.h>

#include "reseed/stability/centroids.hpp"
#include "tests/stability/runs.hpp"

namespace reseed {
namespace {

using testing::ElementsAre;
using testing::IsNan;

/// Along the direction (3, 4) / 5, so that the numbers given are distances.
Embedding on_a_line(const Numbers& positions) {
    Embedding embedding(positions.size(), 2);
    for (std::size_t cell = 0; cell < positions.size(); ++cell) {
        embedding.row(cell)[0] = static_cast<float>(positions[cell] * 3 / 5);
        embedding.row(cell)[1] = static_cast<float>(positions[cell] * 4 / 5);
    }
    return embedding;
}

TEST(Boundaries, OfThreeClustersWorkedOut) {
    // Centroids at 0, 30 and 100, with standard deviations 20, 5 and none.
    const Boundaries found =
        measure_boundaries(on_a_line({-20, 0, 20, 25, 30, 35, 100, 7}), Labels{0, 0, 0, 1, 1, 1, 2, kAbsent});
    EXPECT_THAT(found.nearest, ElementsAre(1, 1, 1, 0, 0, 0, 1, kAbsent));
    EXPECT_THAT(found.distance, ElementsAre(15, 15, -5, 10, 15, 15, 35, IsNan()));
    EXPECT_THAT(found.sd, ElementsAre(1.75, 0.75, -0.25, 2, 3, 4, IsNan(), IsNan()));
}

TEST(Boundaries, SpreadAcrossTheAxisDoesNotCount) {
    Embedding embedding(4, 2);
    embedding.values = {-1, 50, 0, -100, 1, 50, 10, 0};
    EXPECT_THAT(measure_boundaries(embedding, Labels{0, 0, 0, 1}).sd, ElementsAre(6, 5, 4, IsNan()));
}

TEST(Boundaries, EdgeSharesIgnoreLoops) {
    const Graph graph{.offsets = {0, 3, 4, 5, 5}, .targets = {0, 1, 2, 0, 0}, .weights = {9, 3, 1, 3, 1}};
    EXPECT_THAT(foreign_edge_shares(graph, Labels{0, 0, 1, 1}), ElementsAre(0.25, 0, 1, IsNan()));
}

TEST(Boundaries, ZonesShareOutTheInstability) {
    const BoundaryZones zones =
        compare_zones(Numbers{-1, 1, 2, 6, 7, kMissingNumber}, Numbers{0.5, 0.25, 0.125, 0.125, 0, 1});
    EXPECT_EQ(std::tuple(zones.near_cells, zones.near_cis, zones.near_median_cis, zones.far_median_cis),
              std::tuple(0.4, 0.75, 0.375, 0.0625));
}

TEST(Boundaries, AFarMoveWeighsMoreThanANearOne) {
    const Embedding embedding = on_a_line({0, 0, 0, 15, 15, 15, 90, 90, 90});
    const Labels usual = in_blocks({{0, 3}, {1, 3}, {2, 3}});
    const auto with_first_cell_in = [&](Label cluster) {
        Labels other = usual;
        other[0] = cluster;
        return weighted_change(find_histories({usual, other}), usual, embedding);
    };
    // One cell of nine goes from 0 to a centroid that it pulls a quarter of the way; centroids are 60 apart on average.
    EXPECT_DOUBLE_EQ(with_first_cell_in(1), 0.75 * 15 / 60 / 9);
    EXPECT_DOUBLE_EQ(with_first_cell_in(2), 0.75 * 90 / 60 / 9);
}

}  // namespace
}  // namespace reseed
