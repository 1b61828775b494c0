#pragma once

#include <cstddef>

#include "reseed/app/setup/setup.hpp"

namespace reseed {

/// How much may be worked on at once within `--memory`.
struct Breadth {
    std::size_t graphs;  ///< 0 if every thread may have its own.
    std::size_t analysis_threads;
};

/// Throws `InputError`, with an estimate, if not even one graph and one thread fit.
/// Unless it `clusters_here`, workers hold what the clustering needs beyond a graph.
Breadth breadth_within_budget(const Setup& setup, bool clusters_here);

/// The same refusal before the matrix is read, for the least that a job on it can need.
void require_memory_for(const StatedSize& size, const Options& options);

}  // namespace reseed
