// `sweep`: a grid of settings crossed with seeds. Says how much each matters, and which resolutions hold.
#pragma once

#include "reseed/app/setup.hpp"

namespace reseed {

/// Every setting under every seed, then subsamples of the embedding at each resolution, for the short list.
Plan plan_sweep(const Setup& setup, Result& result);

void analyse_sweep(const Setup& setup, const RunSet& runs, Result& result);

}  // namespace reseed
