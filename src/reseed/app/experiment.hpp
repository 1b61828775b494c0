// The one flow behind `run`, `audit`, `sweep` and `perturb`: input, setup, plan, runs, analysis.
#pragma once

#include "reseed/app/command.hpp"
#include "reseed/app/output_folder.hpp"

namespace reseed {

/// With `--shard`, only fills the store, and the summary has the key `shard`.
void run_experiment(Request& request, const Options& options, OutputFolder& folder, Result& result);

}  // namespace reseed
