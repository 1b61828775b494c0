// Every eigenpair of a small symmetric matrix, by Eigen, whose headers are slow to compile.
#pragma once

#include <array>
#include <vector>

#include "reseed/core/table.hpp"

namespace reseed {

struct Eigenpairs {
    Numbers values;                ///< Descending.
    std::vector<Numbers> vectors;  ///< Of unit length, one a value.
};

struct Tridiagonal {
    Numbers diagonal;
    Numbers beside;  ///< Entry i joins rows i and i + 1. A last one, which joins nothing, is ignored.
};

/// Of a 3 × 3 matrix.
Eigenpairs symmetric_eigenpairs(const std::array<double, 9>& entries);
Eigenpairs tridiagonal_eigenpairs(const Tridiagonal& matrix);
Numbers tridiagonal_eigenvalues(const Tridiagonal& matrix);

}  // namespace reseed
