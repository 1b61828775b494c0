// The parts of `analyse_runs`. Each adds its summary key, tables and finding, or throws `Unavailable` before it
// has added anything.
#pragma once

#include "reseed/app/analysis/judged_runs.hpp"

namespace reseed {

void report_agreement(const JudgedRuns& runs, Result& result);
void report_sources(const JudgedRuns& runs, Result& result);
void report_consensus(const JudgedRuns& runs, Result& result);
void report_clusters(const JudgedRuns& runs, Result& result);
void report_flags(const JudgedRuns& runs, Result& result);
void report_recovery(const JudgedRuns& runs, Result& result);
void report_annotation(const JudgedRuns& runs, Result& result);
void report_boundaries(const JudgedRuns& runs, Result& result);
void report_markers(const JudgedRuns& runs, Result& result);
void report_composition(const JudgedRuns& runs, Result& result);

/// The columns that `clusters`, `recovery` and `annotation` share. `groups` names what `merges_with` refers to.
void add_recovery_columns(Table& table, const std::vector<Recovery>& recovery, const Texts& groups);

}  // namespace reseed
