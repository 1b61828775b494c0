// Whether a cluster's share of the cells differs between two conditions, and how far that rests on the seed and on
// single samples. A sample's share is (count + ½) / (total + 1); a ratio is the log2 of the first condition's mean
// share over the second's; the test is Welch's on the logits, adjusted by Benjamini–Hochberg within a partition.
#pragma once

#include "reseed/stability/consensus.hpp"
#include "reseed/stability/statistics.hpp"

namespace reseed {

constexpr double kCompositionLevel = 0.05;

struct SampleDesign {
    Labels sample_of_cell;       ///< Absent for a cell outside the comparison.
    std::vector<bool> in_first;  ///< By sample: whether it is of the first condition or of the second.
};

/// Whatever takes replicates is missing unless each condition has two samples.
struct CompositionShift {
    // Under the consensus.
    Indices counts;  ///< By sample.
    Numbers shares;
    double first_share = kMissingNumber;
    double second_share = kMissingNumber;
    double ratio = kMissingNumber;
    double p_value = kMissingNumber;
    double p_adjusted = kMissingNumber;
    Interval sample_interval;  ///< 95%, for the ratio: Welch's, with the delta method's standard error.
    Interval leave_one_out;    ///< The range of the ratio with one sample dropped, from a condition that has more.

    // Over the runs that have the cluster.
    Index runs = 0;
    Interval seed_range;
    double same_sign = kMissingNumber;    ///< The share whose ratio has the sign of `ratio`.
    double significant = kMissingNumber;  ///< The share that have that sign and are significant.
};

/// By consensus cluster.
std::vector<CompositionShift> compare_composition(const Histories& histories, const Consensus& consensus,
                                                  const SampleDesign& design);

}  // namespace reseed
