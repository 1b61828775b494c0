// The exact truncated SVD Z = UDVᵀ of an operator as it stands. Like Seurat's RunPCA, it does not centre.
#pragma once

#include <cstddef>

#include "reseed/pipeline/pca_operator.hpp"

namespace reseed {

struct PcaResult {
    Embedding scores;    ///< UD, in both precisions. Each component's largest loading is positive.
    Numbers deviations;  ///< D / √(cells − 1), descending.
};

/// Gives fewer than `components` if that is more than the rank of Z. There must be at least one gene.
PcaResult compute_pca(const PcaOperator& matrix, std::size_t components);

/// About the most bytes that it holds besides the scores, if this share of Z's counts is not zero.
std::size_t pca_memory(std::size_t cells, std::size_t genes, double density);

}  // namespace reseed
