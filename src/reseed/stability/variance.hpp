// How much of the variation among the runs of a sweep is due to the settings, and how much to the seed.
#pragma once

#include "reseed/stability/statistics.hpp"

namespace reseed {

/// The runs at one setting.
struct RunGroup {
    Partitions runs;
    double disagreement = 0;  ///< The mean of 1 − ARI over their pairs.
};

struct SplitOptions {
    std::size_t most_pairs = 5000;  ///< Of pairs across groups; beyond it they are sampled. Raising it cuts noise.
};

struct DisagreementSplit {
    double within = 0;  ///< Mean 1 − ARI of two runs in one group.
    double across = 0;  ///< The same for two runs in different groups.
    /// Of the sum of squares, with 1 − ARI as a squared distance. Missing if all runs agree.
    double between_share = kMissingNumber;
    std::size_t pairs_across = 0;  ///< Those compared.
    bool sampled = false;
};

/// Takes two or more groups, all with the same number of runs.
DisagreementSplit split_disagreement(std::span<const RunGroup> groups, const SplitOptions& options = {});

struct AnovaTerm {
    std::size_t degrees = 0;
    double sum_of_squares = 0;
    double eta_squared = kMissingNumber;  ///< Its share of the total; missing if all values are equal.
};

struct TwoWayAnova {
    AnovaTerm rows;
    AnovaTerm columns;
    AnovaTerm interaction;  ///< Also the residual, as there is one value for each row and column.
};

TwoWayAnova two_way_anova(std::span<const Numbers> rows);

}  // namespace reseed
