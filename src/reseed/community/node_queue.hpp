// The order in which both flavours of Leiden move nodes.
#pragma once

#include <vector>

#include "reseed/community/leiden_random.hpp"
#include "reseed/community/paired_graph.hpp"
#include "reseed/core/progress.hpp"

namespace reseed {

/// Queues all nodes in random order, and gives each the label `choose(node)` until the queue is empty. A node that
/// moves sends its neighbours in other clusters back into the queue. Returns whether any moved.
template <class Choose>
bool move_queued_nodes(const PairedGraph& graph, LeidenRandom& random, Labels& labels, Choose choose) {
    constexpr std::size_t kAhead = 4;
    Indices round = all_indices(labels.size());
    random.shuffle(round);
    std::vector<std::uint8_t> queued(labels.size(), 1);
    bool moved = false;
    for (Indices next(labels.size() + 1); !round.empty();) {
        std::size_t waiting = 0;
        for (std::size_t place = 0; place < round.size(); ++place) {
            if (place % 4096 == 0) check_cancelled();
            if (place + 2 * kAhead < round.size()) {
                prefetch(&graph.offsets[round[place + 2 * kAhead]]);
                graph.prefetch_list(round[place + kAhead]);
            }
            const Index node = round[place];
            queued[node] = 0;
            const Label label = choose(node);
            if (label == labels[node]) continue;
            labels[node] = label;
            moved = true;
            for (const Index neighbor : graph.neighbors(node)) {
                const bool left_behind = labels[neighbor] != label;
                const bool returns = queued[neighbor] == 0 && left_behind;
                next[waiting] = neighbor;
                waiting += returns;
                queued[neighbor] |= static_cast<std::uint8_t>(returns);
            }
        }
        round.assign(next.data(), next.data() + waiting);
    }
    return moved;
}

}  // namespace reseed
