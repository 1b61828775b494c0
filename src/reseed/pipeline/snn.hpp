// Seurat's shared-nearest-neighbour graph: an edge's weight is the Jaccard index of two cells' neighbour lists.
#pragma once

#include <span>

#include "reseed/core/graph.hpp"
#include "reseed/pipeline/search/points.hpp"

namespace reseed {

/// A `simple` graph of the `cells` at the points, without edges lighter than `prune`. It has `codes` whenever at
/// most 256 weights are possible.
Graph build_snn(const NearestPoints& nearest, std::span<const Index> cells, double prune);

}  // namespace reseed
