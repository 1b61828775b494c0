// Products with RᵀR, where R = [S 1] are the sparse rows of `ScaledGenes`. Vectors are padded with zeros to whole
// lanes.
#pragma once

#include "reseed/pipeline/lanczos.hpp"
#include "reseed/pipeline/scale.hpp"

namespace reseed {

/// Holds RᵀR: genes² memory, and products whose cost does not grow with the cells.
MatrixProduct gram_product(const ScaledGenes& scaled);

/// Holds R: the better choice if it has fewer entries than RᵀR.
MatrixProduct two_step_product(const ScaledGenes& scaled);

}  // namespace reseed
