// Sums of Euclidean distances from a few query points to many. Each query has a vector lane to itself and adds in
// the order of the points, so the width of the vectors cannot change a sum.
#pragma once

#include <array>

#include "reseed/core/matrix.hpp"

namespace reseed {

/// Up to `kWidth` rows of an embedding, stored coordinate by coordinate.
struct QueryPanel {
    static constexpr std::size_t kWidth = 64;

    Buffer<float> values;

    QueryPanel(const Embedding& points, std::size_t begin, std::size_t end) : values(points.dims * kWidth, 0.0F) {
        for (std::size_t row = begin; row < end; ++row) {
            for (std::size_t dim = 0; dim < points.dims; ++dim)
                values[dim * kWidth + row - begin] = points.row(row)[dim];
        }
    }
};

/// For each query, over the rows of `points` from `begin` to `end`.
std::array<double, QueryPanel::kWidth> sum_distances(const QueryPanel& queries, const Embedding& points,
                                                     std::size_t begin, std::size_t end);

}  // namespace reseed
