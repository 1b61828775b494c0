// R's `loess(y ~ x, span)` with its defaults: local quadratics, fitted at a few knots and interpolated between them.
#pragma once

#include <span>

#include "reseed/core/table.hpp"

namespace reseed {

/// The fitted value at each `x`. It is finite even where too few distinct `x` make the local fit singular.
Numbers fit_loess(std::span<const double> x, std::span<const double> y, double span);

}  // namespace reseed
