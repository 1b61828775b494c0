// Upper bounds on the weight between clusters, kept up as single nodes move. Late passes move few nodes and seldom
// merge clusters, and the bounds can show that without building the graph of the clusters.
#pragma once

#include <map>
#include <utility>

#include "reseed/community/network.hpp"

namespace reseed {

class ClusterLinks {
public:
    /// `labels` are the nodes' clusters, which `coarse_labels` made of the nodes of `coarse`.
    ClusterLinks(Labels labels, const Graph& coarse, LabelView coarse_labels);

    /// Catches up with `labels`. Returns false, and does nothing, if so many differ that it would not pay.
    bool follow(const Network& network, LabelView labels);

    /// Whether every cluster would certainly lose by joining another.
    bool none_would_merge(const Network& network, double penalty) const;

    /// The weight of all entries between clusters, up to rounding.
    double cut() const { return cut_; }

private:
    Labels labels_;
    std::map<std::pair<Label, Label>, double> bounds_;  ///< The lower label comes first.
    double cut_ = 0;
};

}  // namespace reseed
