// The fuzzy neighbour graph of UMAP, which scanpy stores as `connectivities` and clusters.
#pragma once

#include "reseed/core/graph.hpp"
#include "reseed/pipeline/neighbors.hpp"

namespace reseed {

/// A `simple` graph, whose weights are single-precision values in (0, 1].
Graph build_connectivities(const Neighbors& neighbors);

}  // namespace reseed
