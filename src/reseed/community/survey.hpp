// Reads one node's list with vector code, from rounded weights.
#pragma once

#include <span>

#include "reseed/community/network.hpp"
#include "reseed/community/partition.hpp"
#include "reseed/community/tally.hpp"

namespace reseed {

struct Choice {
    Label cluster = kAbsent;
    Units lead = kUnknownLead;
};

/// The edges that leave a node's cluster.
struct NodeBorder {
    std::span<const Units> edges;  ///< Their ascending positions in its list.
    Units units = 0;
};

struct Contenders {
    Label winner = kAbsent;
    std::span<const Units> edges;  ///< Their ascending positions in the node's list; none if there is a winner.
};

/// A node's state in a Move (local_moving.cpp).
struct NodeStanding {
    Units surplus;
    Index place;
    Label cluster;
};

/// A node's score for a cluster is its units to it, less `rate` times both their strengths.
struct Scoring {
    const ClusterLoad* loads;
    double rate;
    double low_ceiling = 0;  ///< Unless 0, no cluster is stronger, and penalties are taken for 0 without being read.

    Units penalty(const NodeRecord& record, Label cluster) const {
        return low_ceiling > 0 ? 0 : penalty_in_units(record.strength * rate * loads[cluster].strength);
    }

    /// More than any score can be off.
    Units slack(const NodeRecord& record) const {
        return record.slack() + (low_ceiling > 0 ? penalty_in_units(record.strength * rate * low_ceiling) + 1 : 0);
    }
};

/// How many running totals a survey keeps: few enough to stay in the first cache.
constexpr std::size_t kTotals = 4096;

struct Survey {
    Survey(const Network& network, LabelView labels)
        : network(network),
          labels(labels),
          ends(in_whole_blocks(network.most_edges)),
          units(ends.size()),
          spare(ends.size() + kEdgeBlock),
          unread(ends.size() / kEdgeBlock) {}

    /// The cluster with the highest positive score, found by summing one cluster at a time.
    /// `kAbsent` if rounding could have changed the winner, or if the neighbours lie in too many clusters.
    Choice choose(const NodeRecord& record, Label own, const Scoring& scoring);

    /// Sums all clusters at once, which takes longer and gives no lead. Finds the same winner or, in case of doubt,
    /// the edges to the clusters that might win.
    Contenders narrow_down(const NodeRecord& record, const Scoring& scoring);

    /// Corrects the standings of the neighbours of the node that was read last, which changes clusters.
    /// Returns the slots of those whose surplus has just turned negative.
    std::span<const Units> move(const NodeRecord& record, Label from, Label to, NodeStanding* standings);

    NodeBorder border(const NodeRecord& record, Label own);

    /// Calls `visit(edge, address)` with the address of the cluster at the end of each edge.
    template <class Visit>
    [[gnu::always_inline]] void for_each_end(const NodeRecord& record, Visit visit) const {
        const auto read = [&, edges = record.edges, bits = network.unit_bits](auto address) {
            for_whole_blocks(record, [=](std::size_t edge) { visit(edge, address(edges[edge] >> bits)); });
        };
        copies == nullptr ? read([first = labels.data()](Index slot) { return first + slot; })
                          : read([first = copies](Index slot) { return &first[slot].cluster; });
    }

    /// Adds the true weights of some `edges` of the node that was read last, each to its cluster.
    void tally_exactly(const NodeRecord& record, std::span<const Units> edges, Tally<double>& tally) const {
        network.for_each_weight(record, edges, [&](Units edge, double weight) { tally.add(ends[edge], weight); });
    }

    const Network& network;
    LabelView labels;  ///< By slot.
    /// If set, the labels are read here. Out of cache, that brings in the surpluses that a move will correct.
    const NodeStanding* copies = nullptr;
    Buffer<Label> ends;            ///< The cluster at the end of each edge of the node that was read last.
    Buffer<Units> units;           ///< Scratch.
    Buffer<Units> spare;           ///< Holds what is returned, until the next call.
    Buffer<std::uint32_t> unread;  ///< A bit for each edge whose cluster has not been summed.
    Buffer<Units> totals;          ///< By a cluster's low bits, and 0 between calls. Made when first needed.
};

}  // namespace reseed
