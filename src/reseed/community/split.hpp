// The step that smart local moving adds to Louvain.
#pragma once

#include "reseed/community/java_random.hpp"
#include "reseed/community/network.hpp"

namespace reseed {

/// Splits each cluster by a Move from singletons inside it. Returns the cluster that each new one came from.
Labels split_clusters(const Network& network, double penalty, JavaRandom& random, Membership& membership);

}  // namespace reseed
