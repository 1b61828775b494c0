// What every algorithm here does with a partition of the nodes of one level.
#pragma once

#include <span>
#include <vector>

#include "reseed/core/labels.hpp"
#include "reseed/core/matrix.hpp"

namespace reseed {

/// Each node in a cluster of its own.
Labels singleton_labels(std::size_t nodes);

/// Gives each node the label that its cluster has in `coarse`.
void map_down(Labels& labels, LabelView coarse);

/// Numbers the clusters from 0 by descending size, ties by previous label.
/// Where each node stands for several `cells`, a cluster's cells count first and its nodes second.
void rank_by_size(Labels& labels, std::span<const double> cells = {});

/// The cluster that holds each of the `parts`.
Labels parents_of(LabelView parts, LabelView clusters);

/// The sum of `values` over each of `clusters` clusters, in node order.
std::vector<double> cluster_totals(LabelView labels, std::span<const double> values, std::size_t clusters);

/// The nodes of each cluster, ascending.
class Members {
public:
    explicit Members(LabelView labels);

    Label clusters() const { return static_cast<Label>(starts_.size() - 1); }
    /// Cluster after cluster.
    std::span<const Index> all() const { return nodes_; }
    std::span<const Index> of(Label cluster) const {
        return {nodes_.data() + starts_[cluster], nodes_.data() + starts_[cluster + 1]};
    }

private:
    Indices starts_;
    Indices nodes_;
};

struct ClusterLoad {
    double strength = 0;  ///< Rounding residues included.
    Index size = 0;
};

/// The clusters of a Move, and a stack of the unused labels.
struct Clusters {
    Buffer<ClusterLoad> loads;
    Labels unused;

    Clusters(LabelView labels, std::span<const double> node_strengths);

    void leave(Label cluster, double strength) {
        loads[cluster].strength -= strength;
        if (--loads[cluster].size == 0) unused.push_back(cluster);
    }

    /// An empty cluster must be the top of `unused`.
    void join(Label cluster, double strength) {
        loads[cluster].strength += strength;
        if (loads[cluster].size++ == 0) unused.pop_back();
    }
};

}  // namespace reseed
