// Inputs and circumstances for the tests of neighbour search.
#pragma once

#include <gtest/gtest.h>
#include <hwy/highway.h>

#include <cmath>

#include "reseed/core/random.hpp"
#include "tests/support/processors.hpp"

namespace reseed {

/// Five overlapping blobs. Every value is a multiple of 1/`fineness`, so a low one makes ties and identical cells.
inline Embedding blob_embedding(std::size_t cells, std::size_t dims, float fineness = 4096) {
    Random random{cells, dims};
    Embedding embedding(cells, dims);
    for (std::size_t cell = 0; cell < cells; ++cell) {
        const Index blob = random.below(5);
        for (std::size_t dim = 0; dim < dims; ++dim) {
            double value = dim % 5 == blob ? 1.5 : 0;
            for (int term = 0; term < 3; ++term) value += random.uniform();
            embedding.row(cell)[dim] = std::round(static_cast<float>(value) * fineness) / fineness;
        }
    }
    return embedding;
}

/// The same as in the scripts of tests/data/graphs.
inline Embedding reference_embedding(std::size_t cells, std::size_t dims) {
    Embedding embedding(cells, dims);
    std::uint64_t state = 1;
    for (float& value : embedding.values) {
        state = state * 48271 % 2147483647;
        value = static_cast<float>(state % 4096) / 512;
    }
    return embedding;
}

}  // namespace reseed
