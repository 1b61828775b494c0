// Finds a node's best cluster from rounded weights, a cluster at a time with vector code. It suits a node whose
// neighbours lie in a few clusters, and answers only when rounding cannot have changed the winner.
#pragma once

#include <vector>

#include "reseed/community/network.hpp"

namespace reseed {

struct Choice {
    Label cluster = kAbsent;
    Units lead = kUnknownLead;
};

struct Survey {
    /// The clusters' `strengths` must leave out the node that is being surveyed.
    Survey(const Network& network, LabelView labels, std::span<const double> strengths, double penalty);

    /// `kAbsent` if the contest is too close or too crowded.
    Choice choose(Index node);

    const Network& network;
    LabelView labels;
    std::span<const double> strengths;
    double penalty;
    Buffer<Label> ends;    ///< The cluster at the end of each of the node's edges.
    Buffer<Units> unread;  ///< Each edge's units, until its cluster has been summed.
};

}  // namespace reseed
