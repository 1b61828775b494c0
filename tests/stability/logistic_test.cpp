#include "reseed/stability/logistic.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace reseed {
namespace {

// fit <- glm(cbind(k, n - k) ~ log(f), binomial, control = list(epsilon = 1e-14)); sandwich::sandwich(fit)
TEST(Logistic, AgreesWithGlmAndSandwich) {
    const Numbers f{.002, .004, .006, .009, .012, .018, .03, .05, .08, .15, .25, .4};
    const Numbers k{3, 0, 41, 12, 77, 35, 100, 64, 93, 100, 88, 20};
    std::vector<BinomialUnit> units;
    for (std::size_t unit = 0; unit < f.size(); ++unit) {
        const double n = unit < 11 ? 100 : 20;
        units.push_back({std::log(f[unit]), k[unit] / n, n});
    }
    const LogisticFit fit = fit_logistic(units).value();
    EXPECT_NEAR(fit.intercept, 5.43881281361634, 1e-9);
    EXPECT_NEAR(fit.slope, 1.29658084731271, 1e-9);
    EXPECT_NEAR(fit.intercept_variance, 1.698976011143192, 1e-7);
    EXPECT_NEAR(fit.slope_variance, 0.0877897835890962, 1e-7);
    EXPECT_NEAR(fit.covariance, 0.368266624175641, 1e-7);
    EXPECT_NEAR(fit.probability(std::log(0.01)), 0.370012626089325, 1e-9);
    EXPECT_NEAR(fit.band(std::log(0.01)).low, 0.207885682400450, 1e-7);
    EXPECT_NEAR(fit.band(std::log(0.01)).high, 0.567925470470705, 1e-7);
}

TEST(Logistic, GivesNoFitWhenOutcomesAreSeparated) {
    using Units = std::vector<BinomialUnit>;
    EXPECT_FALSE(fit_logistic(Units{{1, 0, 10}, {2, 0, 10}, {3, 1, 10}}));
    EXPECT_FALSE(fit_logistic(Units{{1, 1, 10}, {2, 0.5, 10}, {3, 0, 10}}));
    EXPECT_FALSE(fit_logistic(Units{{1, 1, 10}, {2, 1, 10}}));
    EXPECT_FALSE(fit_logistic(Units{{2, 0.3, 10}, {2, 0.6, 10}}));
    EXPECT_FALSE(fit_logistic({}));
    EXPECT_TRUE(fit_logistic(Units{{1, 0, 10}, {2, 0.9, 10}, {2.1, 0.9, 10}, {9, 1, 10}}));
}

}  // namespace
}  // namespace reseed
