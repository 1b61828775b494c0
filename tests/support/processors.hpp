#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "reseed/core/parallel.hpp"

namespace reseed {

/// Expects `compute` to give one result with 1, 2 and 7 threads, and with each SIMD target that this machine has.
template <class Compute>
void expect_same_on_any_processor(Compute compute) {
    const auto expected = compute();
    for (const std::size_t threads : {1, 2, 7}) {
        with_threads(threads, [&] { EXPECT_TRUE(compute() == expected) << threads << " threads"; });
    }
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_TRUE(compute() == expected) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
}

}  // namespace reseed
