// The parts of a Result that say what was done, which all commands share.
#pragma once

#include "reseed/app/setup.hpp"

namespace reseed {

/// The counts of cells and genes, the input's notices and checksums, and the table `cells` for the analysed cells.
void record_input(const Setup& setup, Result& result);

/// The summary key `settings`, and the findings on what was clustered, what varied and what was held fixed.
void record_settings(const Setup& setup, Result& result);

/// The table `runs`, and the hashes of the stages.
void record_runs(const Setup& setup, const RunSet& runs, Result& result);

/// Whether two runs with one seed gave the same clusters.
void record_same_seed_check(const Texts& runs, bool identical, Result& result);

/// Adds UMAP coordinates to `cells`, and then the rows of the cells that were left out.
void complete_cells(const Setup& setup, const Store& store, Result& result);

/// The version, the options as given, and the time and memory used.
void record_provenance(const Options& options, Result& result);

}  // namespace reseed
