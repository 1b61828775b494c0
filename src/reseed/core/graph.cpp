#include "reseed/core/graph.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace reseed {
namespace {

using WeightedTargets = std::vector<std::pair<Index, double>>;

void list_sorted_edges(const Graph& graph, std::size_t node, WeightedTargets& edges) {
    edges.clear();
    for (std::size_t edge = graph.offsets[node]; edge < graph.offsets[node + 1]; ++edge) {
        if (graph.targets[edge] != node) edges.emplace_back(graph.targets[edge], graph.weight(edge));
    }
    std::ranges::sort(edges);
}

}  // namespace

Graph induced_subgraph(const Graph& graph, std::span<const Index> nodes) {
    constexpr Index kOutside = std::numeric_limits<Index>::max();
    Indices position(graph.nodes(), kOutside);
    for (Index rank = 0; rank < nodes.size(); ++rank) position[nodes[rank]] = rank;

    Graph subgraph;
    subgraph.simple = graph.simple && std::ranges::is_sorted(nodes);
    for (const Index node : nodes) {
        for (std::size_t edge = graph.offsets[node]; edge < graph.offsets[node + 1]; ++edge) {
            if (position[graph.targets[edge]] == kOutside) continue;
            subgraph.targets.push_back(position[graph.targets[edge]]);
            subgraph.weights.push_back(graph.weight(edge));
        }
        subgraph.offsets.push_back(subgraph.edges());
    }
    return subgraph;
}

bool same_edges(const Graph& first, const Graph& second, double tolerance) {
    if (first.nodes() != second.nodes()) return false;
    const auto alike = [&](const auto& a, const auto& b) {
        return a.first == b.first && std::abs(a.second - b.second) <= tolerance;
    };
    WeightedTargets in_first;
    WeightedTargets in_second;
    for (std::size_t node = 0; node < first.nodes(); ++node) {
        list_sorted_edges(first, node, in_first);
        list_sorted_edges(second, node, in_second);
        if (!std::ranges::equal(in_first, in_second, alike)) return false;
    }
    return true;
}

}  // namespace reseed
