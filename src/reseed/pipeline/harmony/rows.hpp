// The dense matrix of Harmony's steps.
#pragma once

#include <cstddef>

#include "reseed/core/buffer.hpp"
#include "reseed/core/round_up.hpp"

namespace reseed::harmony {

/// The doubles in the widest vector. Sums along a row keep this many partial sums on every processor.
constexpr std::size_t kLanes = 8;

constexpr std::size_t padded(std::size_t columns) { return round_up(columns, kLanes); }

/// Each row is padded to whole vectors, with zeros unless its owner says otherwise.
struct Rows {
    std::size_t count = 0;
    std::size_t columns = 0;
    std::size_t width = 0;
    Buffer<double> values;

    Rows() = default;
    Rows(std::size_t count, std::size_t columns, double value = 0)
        : count(count), columns(columns), width(padded(columns)), values(count * width, value) {}

    /// Takes this shape and leaves the values unset, for an owner who writes whole rows.
    Rows& reshape(std::size_t new_count, std::size_t new_columns) {
        count = new_count;
        columns = new_columns;
        width = padded(columns);
        if (values.size() < count * width) values = Buffer<double>(count * width);
        return *this;
    }

    double* operator[](std::size_t row) { return values.data() + row * width; }
    const double* operator[](std::size_t row) const { return values.data() + row * width; }
};

inline Rows transposed(const Rows& rows, double factor = 1) {
    Rows result(rows.columns, rows.count);
    for (std::size_t row = 0; row < rows.count; ++row) {
        for (std::size_t column = 0; column < rows.columns; ++column) result[column][row] = factor * rows[row][column];
    }
    return result;
}

}  // namespace reseed::harmony
