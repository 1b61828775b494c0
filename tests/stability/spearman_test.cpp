#include "reseed/stability/spearman.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace reseed {
namespace {

// cor.test(x[1:n], y[1:n], method = "spearman")
TEST(SpearmanTest, AgreesWithCorTest) {
    const Numbers x{.08, .14, .19, .17, .26, .31, .22, .29, .38, .24, .11, .33};
    Numbers y{9, 12, 14, 18, 41, 27, 11, 22, 58, 30, 16, 20};
    const auto expect = [&](std::size_t n, double rho, double p_value) {
        const RankTest test = spearman_test(NumberView(x).first(n), NumberView(y).first(n));
        EXPECT_NEAR(test.rho, rho, 1e-13) << n;
        EXPECT_NEAR(test.p_value, p_value, 1e-13) << n;
    };
    expect(3, 1, 0.333333333333333);
    expect(5, 0.9, 0.0833333333333333);
    expect(9, 0.833333333333333, 0.00826719576719577);
    expect(10, 0.818181818181818, 0.0068111327718268);
    for (double& value : y) value = -value;
    expect(12, -0.769230769230769, 0.0052529205777348);
    y[1] = y[0];
    expect(12, -0.784589644538948, 0.00251160231497569);
}

TEST(SpearmanTest, NeedsThreeCompletePairsThatVary) {
    const RankTest few = spearman_test(Numbers{1, 2, 3}, Numbers{1, kMissingNumber, 3});
    EXPECT_EQ(few.pairs, 2);
    EXPECT_TRUE(std::isnan(few.rho));
    EXPECT_TRUE(std::isnan(spearman_test(Numbers{1, 2, 3}, Numbers{5, 5, 5}).p_value));
}

}  // namespace
}  // namespace reseed
