#include "reseed/pipeline/search/search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "reseed/core/errors.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/core/words.hpp"
#include "reseed/pipeline/search/exact.hpp"
#include "reseed/pipeline/search/query.hpp"

namespace reseed {
namespace {

std::size_t checked_search_dims(const Embedding& embedding, int dims, const NeighborOptions& options) {
    if (dims < 1 || static_cast<std::size_t>(dims) > embedding.dims) {
        throw InputError("The embedding has {}, so --dims cannot be {}.", counted(embedding.dims, "coordinate"), dims);
    }
    if (options.k < 1 || static_cast<std::size_t>(options.k) > embedding.cells) {
        throw InputError("The embedding has {}, so --k cannot be {}.", counted(embedding.cells, "cell"), options.k);
    }
    if (options.trees < 1) throw InputError("A forest needs at least one tree, not {}.", options.trees);
    return dims;
}

/// In the order of the leaves of one fixed tree.
Points points_in_tree_order(const Embedding& embedding, std::size_t dims) {
    constexpr std::int64_t kOrderSeed = std::numeric_limits<std::int64_t>::min();
    const Forest forest = grow_forest(Points(embedding, dims, all_indices(embedding.cells)), 1, kOrderSeed);
    return {embedding, dims, Indices(forest.members.data(), forest.members.data() + embedding.cells)};
}

/// Exact lists take time that is nearly quadratic in the cells, and save a fixed time for each cell in each search.
bool exact_lists_pay(std::size_t cells, std::size_t searches) {
    constexpr std::size_t kMostCells = 500'000;  // Beyond it their memory matters more.
    return cells <= kMostCells && searches >= 4 + cells / 8'000;
}

/// Summed in double precision, as scanpy's exact search measures it.
float distance_between(const Points& points, std::size_t first, std::size_t second) {
    double squares = 0;
    for (std::size_t dim = 0; dim < points.dims; ++dim) {
        const double difference = static_cast<double>(points.row(first)[dim]) - points.row(second)[dim];
        squares += difference * difference;
    }
    return std::sqrt(static_cast<float>(squares));
}

}  // namespace

NeighborSearch::NeighborSearch(const Embedding& embedding, int dims, const NeighborOptions& options,
                               std::size_t expected_searches)
    : options_(options), points_(points_in_tree_order(embedding, checked_search_dims(embedding, dims, options))) {
    if (options.method == NeighborMethod::exact) {
        exact_ = exact_nearest(points_, options.k);
    } else if (exact_lists_pay(points_.size(), expected_searches)) {
        exact_ = exact_nearest(points_, std::min<std::size_t>(3 * options.k, points_.size()));
    }
}

NearestPoints NeighborSearch::nearest(std::int64_t seed) const {
    if (options_.method == NeighborMethod::exact) return exact_;
    return query_forest(points_, grow_forest(points_, options_.trees, seed), options_.k, exact_);
}

Neighbors NeighborSearch::neighbors(std::int64_t seed) const {
    const NearestPoints found = nearest(seed);
    const std::size_t k = found.k;
    Neighbors neighbors{k, Buffer<Index>(found.points.size()), Buffer<float>(found.points.size())};
    parallel_for(points_.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t point = begin; point < end; ++point) {
            for (std::size_t at = 0; at < k; ++at) {
                const Index other = found.of(point)[at];
                neighbors.indices[points_.cells[point] * k + at] = points_.cells[other];
                neighbors.distances[points_.cells[point] * k + at] = distance_between(points_, point, other);
            }
        }
    });
    return neighbors;
}

}  // namespace reseed
