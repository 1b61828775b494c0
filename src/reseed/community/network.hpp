// One level of Seurat's optimiser: the cells, or the clusters of the level below.
#pragma once

#include <cstdint>
#include <vector>

#include "reseed/community/layout.hpp"
#include "reseed/community/prefetch.hpp"
#include "reseed/core/graph.hpp"
#include "reseed/core/labels.hpp"

namespace reseed {

/// A weight as a whole number of small units. Sums of these are cheap in any order, and bracket the true sums.
using Units = std::int32_t;

/// The most lanes that vector code reads at once.
constexpr std::size_t kMostLanes = 16;

struct Network {
    /// `graph` must outlive it, be symmetric up to rounding, and have positive weights and no loops.
    Network(const Graph& graph, std::vector<double> strengths);

    const Graph& graph;
    Layout layout;
    std::vector<double> strengths;  ///< What each node brings to its cluster; at least the sum of its list.
    double scale = 0;               ///< Units in a weight of 1.
    Buffer<std::uint16_t> units;    ///< Each edge's weight, rounded up by at most one unit.
    Buffer<Units> totals;           ///< The sum of each node's `units`.
    Units lightest = 0;             ///< The least of the `units`.
    std::size_t most_edges = 0;     ///< The length of the longest list.

    std::size_t usual_degree = 0;

    std::size_t nodes() const { return strengths.size(); }
    std::size_t degree(Index node) const { return graph.offsets[node + 1] - graph.offsets[node]; }

    std::span<const Index> ends_of(Index node) const { return {layout.ends() + graph.offsets[node], degree(node)}; }

    /// More than any sum over the node's `units` can be off, with room for the rounding of doubles.
    Units slack(Index node) const { return static_cast<Units>(degree(node)) + 2; }

    /// The `labels` of the nodes, each in its node's slot.
    Buffer<Label> by_slot(LabelView labels) const;

    void prefetch_record(Index node) const {
        prefetch(&graph.offsets[node]);
        prefetch(&totals[node]);
    }
    void prefetch_ends(Index node) const { prefetch(layout.ends() + graph.offsets[node], usual_degree); }
    void prefetch_units(Index node) const { prefetch(units.data() + graph.offsets[node], usual_degree); }
    void prefetch_weights(Index node) const {
        graph.codes.empty() ? prefetch(graph.weights.data() + graph.offsets[node], usual_degree)
                            : prefetch(graph.codes.data() + graph.offsets[node], usual_degree);
    }
};

/// A lead is a lower bound, in units, on a node's weight to its own cluster less the most that it has to another.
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
