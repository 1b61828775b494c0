#include "reseed/stability/effects.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "reseed/core/parallel.hpp"
#include "reseed/core/random.hpp"
#include "reseed/stability/histories.hpp"

namespace reseed {
namespace {

constexpr std::array kEffectFields{&Effects::seed_original, &Effects::seed_replicates,
                                   &Effects::together,      &Effects::seed,
                                   &Effects::data,          &Effects::interaction};

/// What one replicate adds, kept apart by original run so that those can be resampled.
struct ReplicateDistances {
    std::size_t shared_cells = 0;
    double within = 0;
    Triangle<double> original;  ///< Between two original runs.
    Numbers across;             ///< By original run: the sum over the replicate's runs with another seed.
    std::size_t seeds = 0;
};

ReplicateDistances measure_replicate(const Histories& original, const Partitions& original_runs,
                                     const Partitions& runs) {
    ReplicateDistances distances;
    distances.seeds = runs.size();
    Indices present(original.cells.size());
    for (std::size_t cell = 0; cell < runs.front().size(); ++cell) {
        if (runs.front()[cell] == kAbsent) continue;
        ++present[original.of_cell[cell]];
        ++distances.shared_cells;
    }
    distances.within = mean(over_run_pairs(
        runs.size(), [&](std::size_t a, std::size_t b) { return 1 - adjusted_rand_index(runs[a], runs[b]); }));

    distances.original = Triangle<double>(original.runs());
    distances.across.resize(original.runs());
    const auto partition = [&](std::size_t run) -> const auto& { return original.partitions[original.of_run[run]]; };
    parallel_each(original.runs(), [&](std::size_t run) {
        for (std::size_t other = 0; other < run; ++other) {
            distances.original(run, other) =
                1 - adjusted_rand_index(tabulate(partition(run), partition(other), present));
        }
        for (std::size_t seed = 0; seed < runs.size(); ++seed) {
            if (seed != run) distances.across[run] += 1 - adjusted_rand_index(original_runs[run], runs[seed]);
        }
    });
    return distances;
}

/// Terms that cancel must give 0, or their rounding error could pass for an effect.
double clean_difference(double first, double second) { return std::abs(first - second) < 1e-12 ? 0 : first - second; }

/// With each original run counted `weights` times. A run is never paired with itself.
Effects weighted_effects(const ReplicateDistances& distances, std::span<const double> weights) {
    double across = 0;
    double across_pairs = 0;
    double original = 0;
    double original_pairs = 0;
    for (std::size_t run = 0; run < weights.size(); ++run) {
        across += weights[run] * distances.across[run];
        across_pairs += weights[run] * (distances.seeds - (run < distances.seeds ? 1 : 0));
        for (std::size_t other = 0; other < run; ++other) {
            original += weights[run] * weights[other] * distances.original(run, other);
            original_pairs += weights[run] * weights[other];
        }
    }
    Effects effects{share_of(original, original_pairs), distances.within, across / across_pairs};
    effects.seed = (effects.seed_original + effects.seed_replicates) / 2;
    effects.data = clean_difference(effects.together, effects.seed);
    effects.interaction = clean_difference(effects.seed_replicates, effects.seed_original);
    return effects;
}

Effects mean_effects(std::span<const ReplicateDistances> distances, std::span<const Index> replicates,
                     std::span<const double> weights) {
    Effects means;
    for (const Index replicate : replicates) {
        const Effects effects = weighted_effects(distances[replicate], weights);
        for (const auto field : kEffectFields) means.*field += effects.*field / replicates.size();
    }
    return means;
}

std::vector<Effects> resample_effects(std::span<const ReplicateDistances> distances, std::size_t runs, int resamples) {
    std::vector<Effects> resampled(resamples);
    parallel_each(resampled.size(), [&](std::size_t resample) {
        Random random{resample, runs};
        Numbers weights(runs);
        for (std::size_t draw = 0; draw < runs; ++draw) ++weights[random.below(runs)];
        Indices replicates(distances.size());
        for (Index& replicate : replicates) replicate = random.below(distances.size());
        resampled[resample] = mean_effects(distances, replicates, weights);
    });
    return resampled;
}

/// A few runs on the original can miss a rare partition altogether, and resampling them cannot bring it back. If
/// there is no interaction they vary as the replicates' runs do, which puts a floor under its variance.
double least_interaction_variance(std::span<const ReplicateDistances> distances, double runs) {
    Numbers within;
    for (const ReplicateDistances& replicate : distances) within.push_back(replicate.within);
    return variance(within) * (1.0 / distances.size() + distances.front().seeds / runs);
}

/// Percentiles would be too narrow for ten replicates, hence Student's t, and n / (n − 1) for the variance.
void add_effect_intervals(EffectResult& result, std::span<const ReplicateDistances> distances, std::size_t runs,
                          int resamples) {
    const std::vector<Effects> resampled = resample_effects(distances, runs, resamples);
    const double units = std::min(distances.size(), runs);
    for (const auto field : kEffectFields) {
        Numbers values;
        for (const Effects& effects : resampled) values.push_back(effects.*field);
        double spread = variance(values) * units / (units - 1);
        if (field == &Effects::interaction) spread = std::fmax(spread, least_interaction_variance(distances, runs));
        const double margin = units < 2 ? kMissingNumber : student_margin(units - 1) * std::sqrt(spread);
        const bool is_difference = field == &Effects::data || field == &Effects::interaction;
        const double low = result.effects.*field - margin;
        result.low.*field = low < 0 && !is_difference ? 0 : low;
        result.high.*field = result.effects.*field + margin;
    }
}

}  // namespace

EffectResult separate_effects(const Partitions& original, std::span<const Partitions> replicates,
                              const EffectOptions& options) {
    const Histories histories = find_histories(original);
    const Numbers once(original.size(), 1);
    EffectResult result;
    std::vector<ReplicateDistances> distances;
    for (const Partitions& runs : replicates) {
        distances.push_back(measure_replicate(histories, original, runs));
        result.replicates.push_back({distances.back().shared_cells, weighted_effects(distances.back(), once)});
    }
    result.effects = mean_effects(distances, all_indices(replicates.size()), once);
    add_effect_intervals(result, distances, original.size(), options.resamples);
    return result;
}

Cause name_cause(const EffectResult& result) {
    const Effects& effects = result.effects;
    if (effects.together < kNegligibleDisagreement) return Cause::neither;
    const bool small = effects.data <= effects.seed / 2;
    if (std::fmin(result.low.data, effects.data) <= 0) return small ? Cause::seed : Cause::unclear;
    if (small) return Cause::mostly_seed;
    return effects.data < 2 * effects.seed ? Cause::both : Cause::mostly_data;
}

}  // namespace reseed
