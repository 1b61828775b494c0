// Seurat's NormalizeData. Normalised values are computed where they are used, and never stored for the whole matrix.
#pragma once

#include <cmath>

#include "reseed/core/matrix.hpp"
#include "reseed/core/table.hpp"

namespace reseed {

/// The sum of each cell's counts.
Numbers cell_totals(const SparseMatrix& counts);

/// A positive `count` as it would be in a cell with 10,000 counts in all.
inline double normalize(double count, double cell_total) { return count / cell_total * 1e4; }

inline double log_normalize(double count, double cell_total) { return std::log1p(normalize(count, cell_total)); }

}  // namespace reseed
