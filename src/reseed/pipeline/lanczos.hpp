// The largest eigenpairs of a symmetric positive semi-definite matrix that is known only by its products.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "reseed/pipeline/small_eigen.hpp"

namespace reseed {

using MatrixProduct = std::function<Numbers(std::span<const double>)>;

/// Up to `wanted` pairs, accurate to rounding: those whose eigenvalue is zero are left out.
Eigenpairs largest_eigenpairs(const MatrixProduct& multiply, std::size_t size, std::size_t wanted);

}  // namespace reseed
