#include "reseed/stability/composition.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reseed/core/parallel.hpp"

namespace reseed {
namespace {

/// A cluster's share of each sample, by condition; missing for a sample that has no cell in the partition.
struct ConditionShares {
    Numbers first;
    Numbers second;

    ConditionShares(NumberView shares, const SampleDesign& design) {
        for (std::size_t sample = 0; sample < shares.size(); ++sample) {
            (design.in_first[sample] ? first : second).push_back(shares[sample]);
        }
    }

    double ratio() const { return std::log2(mean(first) / mean(second)); }

    double p_value() const {
        const auto logits = [](Numbers shares) {
            for (double& share : shares) share = std::log(share / (1 - share));
            return shares;
        };
        return welch_test(logits(first), logits(second)).p_value;
    }

    /// To first order, the log of a mean varies as the values over their mean do.
    Interval sample_interval() const {
        const auto relative = [](Numbers shares) {
            const double scale = mean(shares) * std::log(2.0);
            for (double& share : shares) share /= scale;
            return shares;
        };
        const Interval around = welch_test(relative(first), relative(second)).interval;
        const double margin = (around.high - around.low) / 2;
        return {ratio() - margin, ratio() + margin};
    }
};

Interval leave_one_sample_out(Numbers shares, const SampleDesign& design) {
    Numbers ratios;
    for (double& share : shares) {
        const double dropped = std::exchange(share, kMissingNumber);
        ratios.push_back(ConditionShares(shares, design).ratio());
        share = dropped;
    }
    return value_range(ratios);
}

/// What one partition says, from the table of the samples against it.
std::vector<CompositionShift> shifts_in_partition(const Contingency& table, const SampleDesign& design) {
    const std::size_t samples = table.first_sizes.size();
    std::vector<CompositionShift> shifts(table.second_sizes.size(), {.counts = Indices(samples)});
    for (const Overlap& overlap : table.overlaps) shifts[overlap.second].counts[overlap.first] = overlap.cells;
    Numbers p_values;
    for (CompositionShift& shift : shifts) {
        for (std::size_t sample = 0; sample < samples; ++sample) {
            const double total = table.first_sizes[sample];
            shift.shares.push_back(total == 0 ? kMissingNumber : (shift.counts[sample] + 0.5) / (total + 1));
        }
        // With no cell in either condition, a ratio would only compare the sizes of the samples.
        if (table.second_sizes[p_values.size()] > 0) {
            const ConditionShares shares(shift.shares, design);
            shift.first_share = mean(shares.first);
            shift.second_share = mean(shares.second);
            shift.ratio = shares.ratio();
            shift.p_value = shares.p_value();
        }
        p_values.push_back(shift.p_value);
    }
    const Numbers adjusted = benjamini_hochberg(p_values);
    for (std::size_t cluster = 0; cluster < shifts.size(); ++cluster) shifts[cluster].p_adjusted = adjusted[cluster];
    return shifts;
}

struct RunOutcome {
    double ratio = kMissingNumber;
    double p_adjusted = kMissingNumber;
};

/// By consensus cluster and distinct partition.
std::vector<std::vector<RunOutcome>> outcomes_of_partitions(const Histories& histories, const Consensus& consensus,
                                                            const SampleDesign& design) {
    const std::vector<Contingency> tables = tabulate_groups(histories, design.sample_of_cell);
    std::vector outcomes(consensus.clusters(), std::vector<RunOutcome>(tables.size()));
    parallel_each(tables.size(), [&](std::size_t partition) {
        const auto shifts = shifts_in_partition(tables[partition], design);
        for (std::size_t own = 0; own < shifts.size(); ++own) {
            const Label cluster = consensus.alignment[partition][own];
            if (cluster < std::ssize(outcomes))
                outcomes[cluster][partition] = {shifts[own].ratio, shifts[own].p_adjusted};
        }
    });
    return outcomes;
}

void add_seed_variation(CompositionShift& shift, std::span<const RunOutcome> runs) {
    const auto sign = [](double ratio) { return (ratio > 0) - (ratio < 0); };
    Numbers ratios;
    Numbers same_sign;
    Numbers significant;
    for (const RunOutcome& run : runs) {
        if (std::isnan(run.ratio)) continue;
        const bool same = sign(run.ratio) == sign(shift.ratio);
        ratios.push_back(run.ratio);
        same_sign.push_back(same);
        if (!std::isnan(run.p_adjusted)) significant.push_back(same && run.p_adjusted < kCompositionLevel);
    }
    shift.runs = ratios.size();
    shift.seed_range = value_range(ratios);
    shift.same_sign = share_of(std::ranges::count(same_sign, 1), same_sign.size());
    shift.significant = share_of(std::ranges::count(significant, 1), significant.size());
}

}  // namespace

std::vector<CompositionShift> compare_composition(const Histories& histories, const Consensus& consensus,
                                                  const SampleDesign& design) {
    const auto outcomes = outcomes_of_partitions(histories, consensus, design);
    auto shifts = shifts_in_partition(tabulate(design.sample_of_cell, consensus.labels), design);
    parallel_each(shifts.size(), [&](std::size_t cluster) {
        CompositionShift& shift = shifts[cluster];
        if (std::isnan(shift.ratio)) return;
        shift.sample_interval = ConditionShares(shift.shares, design).sample_interval();
        shift.leave_one_out = leave_one_sample_out(shift.shares, design);
        add_seed_variation(shift, select(outcomes[cluster], histories.of_run));
    });
    return shifts;
}

}  // namespace reseed
