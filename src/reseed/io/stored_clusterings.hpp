// What an AnnData's column names and `uns` tell of the clusterings and graphs that it holds.
#pragma once

#include <vector>

#include "reseed/io/anndata.hpp"

namespace reseed {

/// As `Dataset::graph_settings`. Matrices of distances are no graphs to cluster, and are left out.
std::vector<StoredClustering> find_graph_settings(const AnnDataSource& source);

/// As `Dataset::clusterings`, for a dataset that has its metadata and its graph settings.
std::vector<StoredClustering> find_clusterings(const AnnDataSource& source, const Dataset& dataset);

}  // namespace reseed
