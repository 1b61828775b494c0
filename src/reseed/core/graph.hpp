#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reseed/core/matrix.hpp"

namespace reseed {

/// A weighted graph of cells in compressed rows, with its entries as their maker stored them.
struct Graph {
    std::vector<std::size_t> offsets{0};
    Buffer<Index> targets;
    /// One weight an edge or, where there are `codes`, the few distinct weights that the codes point to.
    Buffer<double> weights;
    Buffer<std::uint8_t> codes;
    /// The maker's promise that it is symmetric, has no loops, and that every list ascends.
    bool simple = false;

    std::size_t nodes() const { return offsets.size() - 1; }
    std::size_t edges() const { return targets.size(); }
    double weight(std::size_t edge) const { return weights[codes.empty() ? edge : codes[edge]]; }
    bool operator==(const Graph&) const = default;
};

/// The graph among `nodes`, in that order.
Graph induced_subgraph(const Graph& graph, std::span<const Index> nodes);

/// Whether two graphs join the same cells with the same weights, to within `tolerance`. Loops are ignored.
bool same_edges(const Graph& first, const Graph& second, double tolerance);

}  // namespace reseed
