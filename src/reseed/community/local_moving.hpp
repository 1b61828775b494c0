// Seurat's Move: nodes are visited round and round in one random order, and each joins the cluster that suits it best.
// Every decision is Seurat's, but a node whose lead shows that it will stay is passed without reading its edges.
#pragma once

#include "reseed/community/java_random.hpp"
#include "reseed/community/network.hpp"

namespace reseed {

/// Moves nodes until none wants to, then closes the gaps between the labels. Returns whether any moved.
/// `penalty` is the resolution over the total weight of the cells' graph.
bool move_nodes(const Network& network, double penalty, JavaRandom& random, Membership& membership);

}  // namespace reseed
