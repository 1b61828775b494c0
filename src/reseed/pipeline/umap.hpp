// Two-dimensional UMAP coordinates for display, with the defaults of Seurat's RunUMAP. They enter no score.
// The result depends on the seed, but not on the thread count or SIMD target.
#pragma once

#include <cstdint>

#include "reseed/core/matrix.hpp"

namespace reseed {

struct UmapOptions {
    int neighbors = 30;  ///< Including the cell itself. Raising it trades local detail for the broad arrangement.
    std::uint64_t seed = 42;
};

/// Compares cells by the cosine of all the dimensions of `embedding`, which may have any number of cells.
Embedding compute_umap(const Embedding& embedding, const UmapOptions& options = {});

}  // namespace reseed
