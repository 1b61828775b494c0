#include "reseed/stability/silhouette.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "reseed/stability/statistics.hpp"
#include "tests/support/processors.hpp"

namespace reseed {
namespace {

std::pair<Embedding, Labels> lattice_clusters(int cells) {
    Embedding points(cells, 3);
    Labels labels;
    for (int i = 0; i < cells; ++i) {
        points.row(i)[0] = static_cast<float>(i * 7 % 11 + 4 * (i % 3));
        points.row(i)[1] = static_cast<float>(i * 5 % 13);
        points.row(i)[2] = static_cast<float>(i * i % 7);
        labels.push_back(i + 1 == cells ? 3 : i % 3);
    }
    return {points, labels};
}

TEST(Silhouette, AgreesWithR) {
    const auto [points, labels] = lattice_clusters(150);
    const Numbers widths = silhouette_widths(points, labels);  // cluster::silhouette(labels + 1, dist(points))
    EXPECT_NEAR(widths[0], 0.223246186637340, 1e-6);
    EXPECT_NEAR(widths[1], -0.002658686776300, 1e-6);
    EXPECT_NEAR(widths[70], 0.066118998430889, 1e-6);
    EXPECT_NEAR(widths[148], -0.027038113142533, 1e-6);
    EXPECT_EQ(widths[149], 0);
    EXPECT_NEAR(median(widths), -0.052653007126851, 1e-6);
}

TEST(Silhouette, OfASampleIsThatOfThoseCellsAlone) {
    const auto [points, labels] = lattice_clusters(500);
    const Numbers widths = silhouette_widths(points, labels, {.most_cells = 100});
    Indices sampled = all_indices(widths.size());
    std::erase_if(sampled, [&](Index cell) { return std::isnan(widths[cell]); });
    ASSERT_EQ(sampled.size(), 100);
    EXPECT_EQ(without_missing(widths), silhouette_widths(select_cells(points, sampled), select(labels, sampled)));
}

TEST(Silhouette, IsTheSameOnAnyProcessor) {
    const auto clusters = lattice_clusters(700);
    expect_same_on_any_processor([&] { return silhouette_widths(clusters.first, clusters.second); });
}

}  // namespace
}  // namespace reseed
