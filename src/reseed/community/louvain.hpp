// Seurat's modularity optimiser: Louvain, Louvain with multilevel refinement, and smart local moving.
#pragma once

#include <vector>

#include "reseed/community/cluster.hpp"

namespace reseed {

/// The cells' graph as Seurat reads it, and what all runs on it share.
class Louvain {
public:
    explicit Louvain(const Graph& graph);

    Clustering run(const ClusterOptions& options, std::int64_t seed) const;

private:
    double modularity(LabelView labels, double penalty) const;

    Graph mirrored_;
    const Graph& graph_;
    std::vector<double> strengths_;
    double total_ = 0;
};

}  // namespace reseed
