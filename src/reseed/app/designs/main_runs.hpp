// What `sweep` and `perturb` share: among their runs are some that a plain `run` would make, and those are
// reported as it reports them.
#pragma once

#include <string_view>

#include "reseed/app/setup.hpp"

namespace reseed {

/// Adds the agreement, consensus, cluster verdicts and recovery of the runs at `rows`, with findings that open
/// with `where`. Returns the clusters that were judged: those of `reference`, or else the consensus.
Factor report_main_runs(const Setup& setup, const RunSet& runs, const Indices& rows, const Factor* reference,
                        std::string_view where, Result& result);

/// Adds a column to the table `runs`, with each run's ARI to `clusters`, and returns it.
Numbers add_ari_to(LabelView clusters, const RunSet& runs, std::string name, std::string meaning, Result& result);

/// Throws `InputError` unless there are two seeds to compare.
void require_two_seeds(const Options& options);

/// Throws `InputError` if a share of the cells is too few for the neighbours that `run` asks for.
void require_enough_cells(const Setup& setup, const Run& run);

}  // namespace reseed
