// Negative-binomial counts with known cell types, for the demo, tests and benchmarks.
// The result depends on the options, but not on the thread count.
#pragma once

#include <cstddef>
#include <cstdint>

#include "reseed/core/dataset.hpp"

namespace reseed {

struct SimulateOptions {
    std::size_t cells = 3000;
    std::size_t genes = 3000;
    std::uint64_t seed = 0;
    int types = 5;    ///< Well-separated types: "A", "B", … The share of "B" is higher in the treated condition.
    int samples = 8;  ///< They alternate between the conditions "control" and "treated".
    /// Adds what is hard to cluster: splits "A" into the close subtypes "A1" and "A2", and adds the types
    /// "continuum", "rare" and "faint", the last near the limit of detection.
    bool hard_types = true;
    double depth = 2000;        ///< The counts in a typical cell.
    double depth_spread = 0.3;  ///< The standard deviation of log depth. At 0 every cell has the same expected depth.
};

/// The metadata has the columns `type`, `sample` and `condition` and, with `hard_types`, `position` on the continuum.
/// Throws `InputError` for options out of range.
Dataset simulate(const SimulateOptions& options = {});

}  // namespace reseed
