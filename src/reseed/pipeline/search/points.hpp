// An embedding laid out for searching. A point is a cell's place in an order that keeps near cells near in memory.
#pragma once

#include <cstddef>

#include "reseed/core/matrix.hpp"
#include "reseed/core/round_up.hpp"

namespace reseed {

/// The floats in the widest vector that the kernels use. They may read and write this far past the end of a list.
constexpr std::size_t kWidestVector = 16;

struct Points {
    std::size_t dims = 0;
    std::size_t stride = 0;  ///< Rows are padded with zeros to whole vectors.
    Buffer<float> values;
    Indices cells;          ///< The cell at each point.
    Buffer<float> squares;  ///< Each row's squared length if the points are compared by angle; else empty.
    /// For each point, more than its dot product with a unit vector can depend on the order of summing. Padded.
    Buffer<float> errors;
    float greatest_error = 0;

    /// The leading `dims` coordinates of the cells in `order`.
    Points(const Embedding& embedding, std::size_t dims, Indices order, bool angular = false);

    bool angular() const { return !squares.empty(); }
    std::size_t size() const { return cells.size(); }
    /// More than a sum of squares can depend on the order of summing: a share of it, and a floor for underflow.
    float relative_error() const { return static_cast<float>(stride) * 0x1p-22F; }
    static constexpr float kLeastError = 0x1p-100F;
    const float* row(std::size_t point) const { return values.data() + point * stride; }
};

/// The nearest `k` points of each point, nearest first and ties by cell.
struct NearestPoints {
    std::size_t k = 0;
    Buffer<Index> points;

    NearestPoints() = default;
    NearestPoints(std::size_t count, std::size_t k) : k(k), points(count * k) {}

    Index* of(std::size_t point) { return points.data() + point * k; }
    const Index* of(std::size_t point) const { return points.data() + point * k; }
};

/// Makes room for `count` items and a vector more, keeping those that are there.
template <class Item>
Item* with_room(Buffer<Item>& items, std::size_t count) {
    if (items.size() < count + kWidestVector) items.resize(2 * count + kWidestVector);
    return items.data();
}

/// The block for a parallel loop whose bodies each clear an array as long as the loop. At most 2^15.
std::size_t large_block(std::size_t count);

}  // namespace reseed
