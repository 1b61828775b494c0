#include "reseed/pipeline/umap.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "reseed/core/random.hpp"
#include "reseed/pipeline/neighbors.hpp"
#include "tests/support/processors.hpp"

namespace reseed {
namespace {

// Cell i lies near axis i mod `groups`, at a distance from the origin that the cosine ignores.
Embedding groups_along_axes(std::size_t cells, std::size_t groups) {
    Random random{cells};
    Embedding embedding(cells, 10);
    for (std::size_t cell = 0; cell < cells; ++cell) {
        const double length = std::pow(100, random.uniform());
        for (std::size_t dim = 0; dim < embedding.dims; ++dim) {
            embedding.row(cell)[dim] = static_cast<float>(length * ((dim == cell % groups ? 5 : 0) + random.uniform()));
        }
    }
    return embedding;
}

// The share of each cell's nearest cells in the picture that are `related` to it.
template <class Related>
double related_share(const Embedding& picture, Related related) {
    const Neighbors neighbors = find_neighbors(picture, {.k = 10, .method = NeighborMethod::exact});
    double found = 0;
    for (Index cell = 0; cell < picture.cells; ++cell) {
        for (const Index other : neighbors.indices_of(cell)) found += related(cell, other) ? 1 : 0;
    }
    return found / neighbors.indices.size();
}

TEST(Umap, KeepsDisconnectedGroupsApart) {
    const Embedding picture = compute_umap(groups_along_axes(800, 8));
    EXPECT_EQ(related_share(picture, [](Index cell, Index other) { return cell % 8 == other % 8; }), 1);
}

TEST(Umap, UnfoldsARingThatTheFirstCoordinatesDoNotShow) {
    constexpr Index kCells = 600;
    Random random{1};
    Embedding ring(kCells, 4);
    for (Index cell = 0; cell < kCells; ++cell) {
        const double angle = 2 * std::numbers::pi * cell / kCells;
        const std::array place{random.uniform() / 100, random.uniform() / 100, std::cos(angle), std::sin(angle)};
        std::ranges::copy(place, ring.row(cell).begin());
    }
    const auto close = [](Index cell, Index other) { return (cell + kCells + 15 - other) % kCells <= 30; };
    EXPECT_GT(related_share(compute_umap(ring), close), 0.95);
}

TEST(Umap, DependsOnTheSeedAlone) {
    const Embedding embedding = groups_along_axes(4200, 3);
    expect_same_on_any_processor([&] { return compute_umap(embedding, {.neighbors = 8}); });
    const Embedding small = groups_along_axes(50, 3);
    EXPECT_FALSE(compute_umap(small) == compute_umap(small, {.seed = 1}));
}

TEST(Umap, TinyAndDegenerateInputsGiveFinitePictures) {
    for (const std::size_t cells : {0, 1, 2, 3, 30, 64, 65}) {
        const Embedding spread = groups_along_axes(cells, 2);
        for (const Embedding& embedding : {spread, first_dims(spread, 1), Embedding(cells, 3)}) {
            const Embedding picture = compute_umap(embedding);
            EXPECT_EQ(picture.values.size(), 2 * cells);
            EXPECT_TRUE(std::ranges::all_of(picture.values, [](float value) { return std::abs(value) < 1000; }))
                << cells;
        }
    }
}

}  // namespace
}  // namespace reseed
