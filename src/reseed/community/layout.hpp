// Where a large graph's nodes keep their data, so that neighbours share cache lines and pages. It changes no order
// of visiting or summing, and so no result.
#pragma once

#include "reseed/core/graph.hpp"

namespace reseed {

/// Graphs with fewer nodes fit the caches in any order.
constexpr std::size_t kLeastNodesToLayOut = 100'000;

class Layout {
public:
    /// `graph` must outlive it.
    explicit Layout(const Graph& graph);

    bool large() const { return !slots_.empty(); }

    Index slot(Index node) const { return large() ? slots_[node] : node; }
    Index node(Index slot) const { return large() ? nodes_[slot] : slot; }

    /// The slot at the end of each edge.
    const Index* ends() const { return large() ? ends_.data() : targets_; }

private:
    const Index* targets_;
    Indices nodes_;
    Indices slots_;
    Buffer<Index> ends_;
};

}  // namespace reseed
