#include "reseed/community/local_moving.hpp"

#include <algorithm>
#include <limits>

#include "reseed/community/partition.hpp"
#include "reseed/community/tally.hpp"
#include "reseed/core/progress.hpp"

namespace reseed {

bool move_nodes(const Network& network, double penalty, JavaRandom& random, Labels& labels) {
    const auto count = static_cast<Index>(network.nodes());
    if (count == 1) return false;
    Clusters clusters(labels, network.strengths);
    Indices order;
    random.permute(order, count);
    Tally<double> tally;
    tally.allow(count);
    // A lower bound on a node's weight to its own cluster less the most to any other.
    std::vector<double> leads(count, -std::numeric_limits<double>::infinity());
    bool changed = false;
    for (Index position = 0, quiet = 0; quiet < count; position = position + 1 == count ? 0 : position + 1) {
        if (position % 4096 == 0) check_cancelled();
        const Index node = order[position];
        const Label own = labels[node];
        const double strength = network.strengths[node];
        const double rest = clusters.strengths[own] - strength;
        ++quiet;
        if (leads[node] > strength * (rest * penalty + 1e-7)) {
            clusters.strengths[own] = rest + strength;
            continue;
        }
        for_each_edge(network.graph, node, [&](Index target, double weight) { tally.add(labels[target], weight); });
        clusters.leave(own, strength);
        Label best = -1;
        double best_score = 0;
        for (const Label label : tally.labels()) {
            const double score = tally[label] - strength * clusters.strengths[label] * penalty;
            if (score > best_score || (score == best_score && label < best)) {
                best = label;
                best_score = score;
            }
        }
        if (best < 0) best = clusters.unused.back();
        clusters.join(best, strength);
        double rival = 0;
        for (const Label label : tally.labels()) rival = std::max(rival, label == best ? 0 : tally[label]);
        leads[node] = tally[best] - rival;
        tally.clear();
        if (best == own) continue;
        labels[node] = best;
        changed = true;
        quiet = 1;
        for_each_edge(network.graph, node, [&](Index target, double weight) { leads[target] -= 2 * weight; });
    }
    Labels numbers(count);
    for (Index label = 1; label < count; ++label) numbers[label] = numbers[label - 1] + (clusters.sizes[label - 1] > 0);
    map_down(labels, numbers);
    return changed;
}

}  // namespace reseed
