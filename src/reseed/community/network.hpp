// One level of Seurat's optimiser: the cells, or the clusters of the level below.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "reseed/community/layout.hpp"
#include "reseed/community/prefetch.hpp"
#include "reseed/core/graph.hpp"
#include "reseed/core/labels.hpp"
#include "reseed/core/round_up.hpp"

namespace reseed {

/// A weight as a whole number of small units. Sums of these are cheap in any order, and bracket the true sums.
using Units = std::int32_t;

/// A penalty, rounded down. One that is cut off still exceeds any sum of units.
inline Units penalty_in_units(double penalty) { return static_cast<Units>(std::max(0.0, std::min(0x1p26, penalty))); }

/// A list is filled up to whole blocks, of one cache line each, with edges of 0 units to the node itself.
constexpr std::size_t kEdgeBlock = 16;

constexpr std::size_t in_whole_blocks(std::size_t edges) { return round_up(edges, kEdgeBlock); }

/// All that a visit needs to know of a node, within one cache line.
struct alignas(32) NodeRecord {
    const Index* edges;
    double strength;
    Index degree;
    Units total;  ///< The sum of its edges' units.
    Index node;

    /// More than any sum of its units can be off, with room for the rounding of scores.
    Units slack() const { return static_cast<Units>(degree) + 3; }
};

/// Calls `visit(edge)` for all of a list's blocks, which spares a loop whose length is harder to predict.
template <class Visit>
[[gnu::always_inline]] inline void for_whole_blocks(const NodeRecord& record, Visit visit) {
    for (std::size_t block = 0, degree = record.degree; block < degree; block += kEdgeBlock) {
#pragma GCC unroll 16
        for (std::size_t at = 0; at < kEdgeBlock; ++at) visit(block + at);
    }
}

struct Network {
    /// `graph` must outlive it, be symmetric up to rounding, and have positive weights and no loops.
    Network(const Graph& graph, std::vector<double> strengths);
    Network(const Network&) = delete;

    const Graph& graph;
    std::vector<double> strengths;  ///< What each node brings to its cluster; at least the sum of its list.
    Indices slots;                  ///< Of each node (layout.hpp).
    int unit_bits;
    double scale;  ///< Units in a weight of 1.
    /// The slot at each edge's end and, in the low `unit_bits`, its weight rounded up by at most one unit.
    Buffer<Index> edges;
    Buffer<NodeRecord> records;  ///< By slot.
    Units lightest = 0;          ///< The least units of any edge.
    std::size_t most_edges = 0;  ///< The length of the longest list.
    std::size_t usual_degree = 0;
    double mean_strength = 0;
    bool whole_strengths = true;  ///< Then their sums never round.

    /// The true weight for each number of units, if these tell it. That spares reading the graph.
    std::vector<double> weight_of_units;

    std::size_t nodes() const { return strengths.size(); }
    const NodeRecord& record_of(Index node) const { return records[slots[node]]; }

    /// The `labels` of the nodes, each in its node's slot.
    Buffer<Label> by_slot(LabelView labels) const;

    /// Calls `visit(position, weight)` with the true weights at some `positions` in a node's list.
    template <class Visit>
    void for_each_weight(const NodeRecord& record, std::span<const Units> positions, Visit visit) const {
        if (weight_of_units.empty()) {
            const std::size_t first = graph.offsets[record.node];
            for (const Units position : positions) visit(position, graph.weight(first + position));
        } else {
            const Index mask = (Index{1} << unit_bits) - 1;
            for (const Units position : positions) visit(position, weight_of_units[record.edges[position] & mask]);
        }
    }

    void prefetch_edges(const NodeRecord& record) const {
        const std::size_t length = nodes() < kLeastNodesOutOfCache ? usual_degree : record.degree;
        for (std::size_t edge = 0; edge < length; edge += kEdgeBlock) prefetch(record.edges + edge);
    }
};

/// Leads are defined in local_moving.cpp.
constexpr Units kUnknownLead = -(1 << 30);

/// The clusters of a network.
struct Membership {
    Labels labels;
    Buffer<Units> leads;  ///< By slot. Empty if none is known.
};

/// The graph of the clusters, without their inner edges. Replaces the leads by ones that hold however the clusters
/// are merged afterwards.
Graph collapse_clusters(const Network& network, Membership& membership);

}  // namespace reseed
