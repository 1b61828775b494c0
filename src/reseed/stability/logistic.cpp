#include "reseed/stability/logistic.hpp"

#include <cmath>

namespace reseed {
namespace {

double inverse_logit(double logit) { return 1 / (1 + std::exp(-logit)); }

bool outcomes_overlap(std::span<const BinomialUnit> units) {
    Numbers with_success;
    Numbers with_failure;
    for (const BinomialUnit& unit : units) {
        if (unit.share > 0) with_success.push_back(unit.x);
        if (unit.share < 1) with_failure.push_back(unit.x);
    }
    const Interval success = value_range(with_success);
    const Interval failure = value_range(with_failure);
    return success.low < failure.high && failure.low < success.high;
}

/// The least-squares line through the working responses, about the weighted mean of x, where its two terms are
/// orthogonal and no matrix needs inverting.
struct ScoringStep {
    double centre = 0;
    double level = 0;  ///< The change in the logit at `centre`.
    double slope = 0;
    double level_variance = 0;
    double slope_variance = 0;
    double covariance = 0;
};

ScoringStep scoring_step(std::span<const BinomialUnit> units, const LogisticFit& fit) {
    const auto weight = [&](const BinomialUnit& unit) {
        return unit.trials * fit.probability(unit.x) * (1 - fit.probability(unit.x));
    };
    ScoringStep step;
    double total = 0;
    double spread = 0;
    for (const BinomialUnit& unit : units) total += weight(unit);
    for (const BinomialUnit& unit : units) step.centre += weight(unit) * unit.x / total;
    for (const BinomialUnit& unit : units) spread += weight(unit) * (unit.x - step.centre) * (unit.x - step.centre);
    for (const BinomialUnit& unit : units) {
        const double residual = unit.trials * (unit.share - fit.probability(unit.x));
        const double on_level = residual / total;
        const double on_slope = residual * (unit.x - step.centre) / spread;
        step.level += on_level;
        step.slope += on_slope;
        step.level_variance += on_level * on_level;
        step.slope_variance += on_slope * on_slope;
        step.covariance += on_level * on_slope;
    }
    return step;
}

}  // namespace

double LogisticFit::probability(double x) const { return inverse_logit(intercept + slope * x); }

Interval LogisticFit::band(double x) const {
    constexpr double kNormalMargin = 1.959963984540054;
    const double variance = intercept_variance + 2 * x * covariance + x * x * slope_variance;
    const double margin = kNormalMargin * std::sqrt(std::fmax(variance, 0));
    return {inverse_logit(intercept + slope * x - margin), inverse_logit(intercept + slope * x + margin)};
}

std::optional<LogisticFit> fit_logistic(std::span<const BinomialUnit> units) {
    if (!outcomes_overlap(units)) return std::nullopt;
    LogisticFit fit;
    for (int round = 0; round < 100; ++round) {
        const ScoringStep step = scoring_step(units, fit);
        fit.intercept += step.level - step.slope * step.centre;
        fit.slope += step.slope;
        fit.slope_variance = step.slope_variance;
        fit.covariance = step.covariance - step.centre * step.slope_variance;
        fit.intercept_variance = step.level_variance - step.centre * (step.covariance + fit.covariance);
        if (std::abs(step.level) + std::abs(step.slope) < 1e-10) return fit;
    }
    return std::nullopt;
}

}  // namespace reseed
