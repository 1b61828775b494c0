#pragma once

#include "reseed/community/partition.hpp"
#include "reseed/community/tally.hpp"
#include "reseed/core/graph.hpp"
#include "reseed/core/progress.hpp"

namespace reseed {

/// The graph in which each cluster is a node. For its ascending members, `add_edges(node, tally)` adds up the
/// weights to other clusters, which its list then holds in order of first encounter.
template <class AddEdges>
Graph aggregate(LabelView labels, AddEdges add_edges) {
    const Members members(labels);
    Tally<double> tally;
    tally.allow(members.clusters());
    Graph coarse;
    for (Label cluster = 0; cluster < members.clusters(); ++cluster) {
        check_cancelled();
        for (const Index node : members.of(cluster)) add_edges(node, tally);
        for (const Label other : tally.labels()) {
            coarse.targets.push_back(other);
            coarse.weights.push_back(tally[other]);
        }
        coarse.offsets.push_back(coarse.edges());
        tally.clear();
    }
    return coarse;
}

}  // namespace reseed
