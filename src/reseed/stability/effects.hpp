// Tells what a change of the data does to a clustering from what another seed would have done anyway.
// Every figure is a disagreement: the mean of 1 − ARI over pairs of runs, on the cells that the replicate has.
#pragma once

#include <cstdint>

#include "reseed/stability/statistics.hpp"

namespace reseed {

struct Effects {
    double seed_original = 0;    ///< Between seeds on the original data.
    double seed_replicates = 0;  ///< Between seeds on one replicate.
    double together = 0;         ///< Between the original and a replicate, under different seeds.
    double seed = 0;             ///< The mean of the first two.
    double data = 0;             ///< `together` less `seed`. By chance it can be negative.
    double interaction = 0;      ///< `seed_replicates` less `seed_original`.
};

struct ReplicateEffects {
    std::size_t shared_cells = 0;
    Effects effects;
};

struct EffectOptions {
    int resamples = 1000;  ///< Raising it steadies the last digit of the intervals.
};

struct EffectResult {
    Effects effects;  ///< The means over replicates.
    /// The ends of 95% intervals: Student's t times the standard error from resampling both the replicates and the
    /// original's runs. Missing with one replicate.
    Effects low;
    Effects high;
    std::vector<ReplicateEffects> replicates;
};

/// Run i of a replicate has the seed of run i of `original`. Each has two or more runs, and those of one replicate
/// have the same cells.
EffectResult separate_effects(const Partitions& original, std::span<const Partitions> replicates,
                              const EffectOptions& options = {});

/// Below this disagreement, nothing moves that is worth a cause.
constexpr double kNegligibleDisagreement = 0.01;

enum class Cause : std::uint8_t {
    neither,      ///< `together` is negligible.
    seed,         ///< The data effect's interval reaches 0, and the effect is at most half the seed's.
    unclear,      ///< It reaches 0 although the effect is larger.
    mostly_seed,  ///< There is a data effect, of at most half the seed's.
    both,
    mostly_data,  ///< At least twice the seed's.
};

/// Without an interval, the estimate is taken as it is.
Cause name_cause(const EffectResult& result);

}  // namespace reseed
