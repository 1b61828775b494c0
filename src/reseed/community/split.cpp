#include "reseed/community/split.hpp"

#include <utility>

#include "reseed/community/local_moving.hpp"
#include "reseed/community/partition.hpp"

namespace reseed {
namespace {

/// Makes `inner` the graph among one cluster's `nodes`, in time that does not depend on the other clusters.
void copy_cluster(const Graph& graph, LabelView labels, std::span<const Index> nodes, Indices& ranks, Graph& inner) {
    std::size_t most = 0;
    for (Index rank = 0; rank < nodes.size(); ++rank) {
        ranks[nodes[rank]] = rank;
        most += graph.offsets[nodes[rank] + 1] - graph.offsets[nodes[rank]];
    }
    const auto copy = [&](const auto& values, auto& kept) {
        inner.offsets.assign(1, 0);
        inner.targets.resize(most);
        kept.resize(most);
        std::size_t count = 0;
        for (const Index node : nodes) {
            for (std::size_t edge = graph.offsets[node]; edge < graph.offsets[node + 1]; ++edge) {
                inner.targets[count] = ranks[graph.targets[edge]];
                kept[count] = values[edge];
                count += labels[graph.targets[edge]] == labels[node];
            }
            inner.offsets.push_back(count);
        }
        inner.targets.resize(count);
        kept.resize(count);
    };
    graph.codes.empty() ? copy(graph.weights, inner.weights) : copy(graph.codes, inner.codes);
}

}  // namespace

Labels split_clusters(const Network& network, double penalty, JavaRandom& random, Membership& membership) {
    const Members members(membership.labels);
    Indices ranks(network.nodes());
    Labels parts(network.nodes());
    Labels parents;
    Graph graph;
    if (!network.graph.codes.empty()) graph.weights = network.graph.weights;
    for (Label cluster = 0; cluster < members.clusters(); ++cluster) {
        const auto nodes = members.of(cluster);
        copy_cluster(network.graph, membership.labels, nodes, ranks, graph);
        std::vector<double> strengths;
        for (const Index node : nodes) strengths.push_back(network.strengths[node]);
        Membership inner{singleton_labels(nodes.size())};
        move_nodes({graph, std::move(strengths)}, penalty, random, inner);
        for (const Index node : nodes) parts[node] = static_cast<Label>(parents.size()) + inner.labels[ranks[node]];
        parents.resize(parents.size() + label_bound(inner.labels), cluster);
    }
    membership = {std::move(parts)};
    return parents;
}

}  // namespace reseed
