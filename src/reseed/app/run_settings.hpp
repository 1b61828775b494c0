// A run's settings: taken from the options, and put into words.
#pragma once

#include <string>

#include "reseed/app/options.hpp"

namespace reseed {

/// `run`, with each setting that the user gave in place of its own. A list in `sweep` replaces nothing.
Run with_given_settings(Run run, const Options& options);

/// "Louvain (resolution 0.8, best of 10 starts)"
std::string describe_clustering(const ClusterOptions& options);

}  // namespace reseed
