// Products with RᵀR, where R = [S X] are the sparse rows of a `PcaOperator`. Vectors are padded with zeros to whole
// lanes.
#pragma once

#include "reseed/pipeline/lanczos.hpp"
#include "reseed/pipeline/pca_operator.hpp"

namespace reseed {

/// Holds RᵀR: genes² memory, and products whose cost does not grow with the cells.
MatrixProduct gram_product(const PcaOperator& matrix);

/// About the bytes that it holds, if this share of R's entries is not zero.
std::size_t gram_memory(std::size_t genes, double density);

/// Holds R: the better choice if it has fewer entries than RᵀR.
MatrixProduct two_step_product(const PcaOperator& matrix);

}  // namespace reseed
