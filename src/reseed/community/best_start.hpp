// Keeps the start with the highest modularity, the earliest on ties. Seurat's sum reads every edge in order, so it
// is made only for the winner, and for starts that an estimate cannot tell apart.
#pragma once

#include <optional>

#include "reseed/community/cluster.hpp"
#include "reseed/community/network.hpp"

namespace reseed {

class BestStart {
public:
    /// `total` is the weight of all lists, and `penalty` the resolution over it.
    BestStart(const Network& cells, double total, double penalty) : cells_(cells), total_(total), penalty_(penalty) {}

    /// `cut` is the weight of the entries between clusters, summed in any order, if it is known.
    void offer(Labels labels, bool converged, std::optional<double> cut);

    /// Call once, after at least one offer.
    Clustering take();

private:
    struct Start {
        Clustering result;
        double inner = 0;  ///< The weight within clusters.
        bool exact = false;
    };

    void score(Start& start, double inner, bool exact) const;
    void make_exact(Start& start) const;

    const Network& cells_;
    double total_;
    double penalty_;
    Start best_;
};

}  // namespace reseed
