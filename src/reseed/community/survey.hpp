// Reads one node's list with vector code, from rounded weights.
#pragma once

#include <span>

#include "reseed/community/network.hpp"

namespace reseed {

struct Choice {
    Label cluster = kAbsent;
    Units lead = kUnknownLead;
};

/// The edges that leave a node's cluster.
struct Border {
    std::span<const Units> edges;  ///< Their ascending positions in its list.
    Units units = 0;
};

struct Survey {
    Survey(const Network& network, LabelView labels)
        : network(network), labels(labels), ends(network.most_edges + kMostLanes, 0), spare(ends.size()) {}

    /// The cluster with the highest positive `units − cost × strength`, found by summing one cluster at a time.
    /// `kAbsent` if rounding could have changed the winner, or if the neighbours lie in too many clusters.
    Choice choose(Index node, Label own, std::span<const double> strengths, double cost);

    /// Valid until the next call.
    Border border(Index node, Label own);

    const Network& network;
    LabelView labels;    ///< By slot.
    Buffer<Label> ends;  ///< The cluster at the end of each edge of the node that was read last.
    Buffer<Units> spare;
};

}  // namespace reseed
