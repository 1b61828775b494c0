// The undirected graphs that Seurat's optimiser works on: the cells, and the levels above them.
#pragma once

#include <span>
#include <vector>

#include "reseed/core/graph.hpp"
#include "reseed/core/labels.hpp"

namespace reseed {

/// A graph without loops whose weights are positive, and the strength that each node brings to its cluster.
struct Network {
    const Graph& graph;
    std::span<const double> strengths;

    std::size_t nodes() const { return strengths.size(); }
};

/// Calls `visit(neighbour, weight)` along a node's list.
template <class Visit>
void for_each_edge(const Graph& graph, std::size_t node, Visit visit) {
    const std::size_t end = graph.offsets[node + 1];
    const Index* targets = graph.targets.data();
    const double* weights = graph.weights.data();
    if (graph.codes.empty()) {
        for (std::size_t edge = graph.offsets[node]; edge < end; ++edge) visit(targets[edge], weights[edge]);
    } else {
        const std::uint8_t* codes = graph.codes.data();
        for (std::size_t edge = graph.offsets[node]; edge < end; ++edge) visit(targets[edge], weights[codes[edge]]);
    }
}

/// Each list holds the nodes that point to its own, ascending. Weights of zero are dropped.
Graph transposed(const Graph& graph);

/// The simple graph that Seurat makes of the strict lower triangle of a matrix in compressed columns.
Graph mirror_lower_triangle(const Graph& columns);

}  // namespace reseed
