// `run` and `audit`: many seeds at one setting.
#pragma once

#include "reseed/app/analysis/analyse_runs.hpp"
#include "reseed/app/setup.hpp"
#include "reseed/experiment/runner.hpp"

namespace reseed {

/// A run a seed.
Plan plan_seeds(const Setup& setup);

/// The first seeds again on one graph, if the part `sources` calls for them.
Plan plan_sources(const Setup& setup);

/// For `--seeds auto`: makes runs, a fixed number at a time, and cuts `options.seeds` to those after which the
/// result had settled.
void settle_seeds(Setup& setup, Runner& runner, Result& result);

/// `runs` are the main runs, and `sources` those of `plan_sources`.
void analyse_seeds(const Setup& setup, const RunSet& runs, const RunSet& sources, Result& result);

/// Analyses labels from anywhere, together with all that `setup` knows about their cells.
void analyse_labels(const Setup& setup, Evidence evidence, std::int64_t graph_seed, Result& result);

}  // namespace reseed
