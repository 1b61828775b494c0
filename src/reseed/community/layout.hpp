// Where a large graph's nodes keep their data, so that neighbours share cache lines and pages. It changes no order
// of visiting or summing, and so no result.
#pragma once

#include "reseed/core/graph.hpp"

namespace reseed {

/// Graphs with fewer nodes fit the caches in any order.
constexpr std::size_t kLeastNodesToLayOut = 100'000;

/// From this size on, not even the nodes' standings stay in cache.
constexpr std::size_t kLeastNodesOutOfCache = 500'000;

/// Each node's slot.
Indices lay_out(const Graph& graph);

}  // namespace reseed
