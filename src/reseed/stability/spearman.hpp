// Spearman's correlation with the two-sided p-value of R's `cor.test`.
#pragma once

#include "reseed/stability/statistics.hpp"

namespace reseed {

struct RankTest {
    std::size_t pairs = 0;  ///< Those with both values.
    /// Missing with under three pairs, or if a side is constant.
    double rho = kMissingNumber;
    double p_value = kMissingNumber;
};

RankTest spearman_test(NumberView x, NumberView y);

}  // namespace reseed
