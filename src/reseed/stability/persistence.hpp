// How well given clusters come back in runs on changed data, by their best Jaccard index on the cells that a run
// has: the measure of `fpc::clusterboot`.
#pragma once

#include "reseed/stability/statistics.hpp"

namespace reseed {

/// A run that is left with fewer of a cluster's cells, and not with all of them, says nothing about it.
constexpr Index kFewestCellsToJudge = 5;
/// A cluster has dissolved in a run where no cluster matches it better than this.
constexpr double kDissolvedJaccard = 0.5;
/// A cluster holds under a change of the data if its mean best Jaccard index reaches this.
constexpr double kHoldingJaccard = 0.75;

struct Persistence {
    double jaccard = kMissingNumber;    ///< The mean over the runs that can judge it; missing if none can.
    double dissolved = kMissingNumber;  ///< A share of those runs.
    double too_few = 0;                 ///< The share of all runs that cannot judge it.
};

/// For each label of `clusters`.
std::vector<Persistence> measure_persistence(LabelView clusters, const Partitions& runs);

}  // namespace reseed
