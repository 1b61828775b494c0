#pragma once

#include "reseed/community/partition.hpp"
#include "reseed/community/tally.hpp"
#include "reseed/core/graph.hpp"
#include "reseed/core/progress.hpp"

namespace reseed {

/// The graph in which each cluster is a node. For its ascending members, `add_edges(node, cluster, tally)` adds up
/// the weights to other clusters, which its list then holds in order of first encounter.
/// `fetch(last, later, soon)` names three nodes to come, and can ask for the next step on the way to each one's list.
template <class AddEdges, class Fetch>
Graph aggregate(LabelView labels, AddEdges add_edges, Fetch fetch) {
    const Members members(labels);
    Tally<double> tally(members.clusters());
    Graph coarse;
    constexpr std::size_t kAhead = 5;
    std::size_t done = 0;
    for (Label cluster = 0; cluster < members.clusters(); ++cluster) {
        check_cancelled();
        for (const Index node : members.of(cluster)) {
            const auto coming = members.all().subspan(++done);
            if (3 * kAhead < coming.size()) fetch(coming[3 * kAhead], coming[2 * kAhead], coming[kAhead]);
            add_edges(node, cluster, tally);
        }
        tally.drain([&](Label other, double weight) {
            coarse.targets.push_back(other);
            coarse.weights.push_back(weight);
        });
        coarse.offsets.push_back(coarse.edges());
    }
    return coarse;
}

}  // namespace reseed
