#pragma once

#include "reseed/community/partition.hpp"
#include "reseed/community/tally.hpp"
#include "reseed/core/graph.hpp"
#include "reseed/core/progress.hpp"

namespace reseed {

/// The graph in which each cluster is a node. For its ascending members, `add_edges(node, tally)` adds up the
/// weights to other clusters, which its list then holds in order of first encounter.
/// `fetch(node)` is called a few nodes ahead.
template <class AddEdges, class Fetch>
Graph aggregate(LabelView labels, AddEdges add_edges, Fetch fetch) {
    const Members members(labels);
    Tally<double> tally;
    tally.allow(members.clusters());
    Graph coarse;
    std::size_t ahead = 4;
    for (Label cluster = 0; cluster < members.clusters(); ++cluster) {
        check_cancelled();
        for (const Index node : members.of(cluster)) {
            if (ahead < labels.size()) fetch(members.all()[ahead++]);
            add_edges(node, tally);
        }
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
