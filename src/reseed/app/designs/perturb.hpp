// `perturb`: changes to the data crossed with seeds. Says whether it is the seed or the data that moves the clusters.
#pragma once

#include "reseed/app/setup.hpp"

namespace reseed {

/// The original data under every seed, then each replicate of each kind that the input allows under a few.
Plan plan_perturb(const Setup& setup, Result& result);

void analyse_perturb(const Setup& setup, const RunSet& runs, Result& result);

}  // namespace reseed
