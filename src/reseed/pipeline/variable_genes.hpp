// Seurat's "vst" choice of variable genes: those whose counts vary most beyond the trend of variance against mean.
#pragma once

#include <cstddef>

#include "reseed/core/dataset.hpp"

namespace reseed {

/// Each gene's variance after its counts are standardised by the trend and clipped: 0 if it is constant,
/// and missing if it has no counts.
Numbers standardized_variances(const SparseMatrix& counts);

/// Up to `wanted` genes by descending score. Scores that are equal up to rounding go in gene order.
/// Adds a notice if there are too few genes, or if such a tie decides which genes are chosen.
Indices top_genes(const Numbers& scores, std::size_t wanted, Notices& notices);

}  // namespace reseed
