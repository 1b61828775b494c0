// P(success) = logistic(intercept + slope · x), as R's `glm` fits it, with the errors of `sandwich::sandwich`.
// The trials of one unit are not independent, so the errors count units and not trials.
#pragma once

#include <optional>

#include "reseed/stability/statistics.hpp"

namespace reseed {

struct BinomialUnit {
    double x = 0;
    double share = 0;  ///< Of its trials, the successes.
    double trials = 0;
};

struct LogisticFit {
    double intercept = 0;
    double slope = 0;
    double intercept_variance = 0;
    double slope_variance = 0;
    double covariance = 0;

    double probability(double x) const;
    /// 95%, for the probability at `x`.
    Interval band(double x) const;
};

/// Nothing if a threshold on x separates the successes from the failures, as no finite fit is then the best.
std::optional<LogisticFit> fit_logistic(std::span<const BinomialUnit> units);

}  // namespace reseed
