#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "reseed/core/parallel.hpp"

namespace reseed {

/// Runs `check` on each SIMD target of this processor, and with 1, 2 and 7 threads.
template <class Check>
void on_every_target_and_thread_count(Check check) {
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        with_threads(1, check);
    }
    hwy::SetSupportedTargetsForTest(0);
    for (const std::size_t threads : {2, 7}) {
        SCOPED_TRACE(threads);
        with_threads(threads, check);
    }
}

template <class Compute>
void expect_same_on_any_processor(Compute compute) {
    const auto expected = compute();
    on_every_target_and_thread_count([&] { EXPECT_TRUE(compute() == expected); });
}

}  // namespace reseed
