#include "reseed/community/leidenalg.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "reseed/community/aggregate.hpp"
#include "reseed/community/edges.hpp"
#include "reseed/community/node_queue.hpp"

namespace reseed {
namespace {

/// Each cluster's weight out and in, summed edge by edge.
std::vector<EdgePair> directed_strengths(const Graph& edges, LabelView labels) {
    std::vector<EdgePair> strengths(labels.size());
    for (Index node = 0; node < labels.size(); ++node) {
        double out = strengths[labels[node]].first;
        for_each_edge(edges, node, [&](Index target, double weight) {
            out += weight;
            strengths[labels[target]].second += weight;
        });
        strengths[labels[node]].first = out;
    }
    return strengths;
}

/// The strengths of the clusters, and what a node would gain by changing its own.
class DirectedClusters {
public:
    DirectedClusters(const Leidenalg::Level& level, double resolution, std::vector<EdgePair> strengths)
        : tally(strengths.size()), level_(level), resolution_(resolution), strengths_(std::move(strengths)) {}

    /// A function that gives the gain in each cluster, once `tally` holds the node's weights to them.
    auto gains(Index node, Label own) const {
        const EdgePair strength = level_.strengths[node];
        const auto value = [this, out = resolution_ * strength.first, in = resolution_ * strength.second](
                               Label label, double loop, EdgePair cluster) {
            return ((tally[label].first + loop) - out * cluster.second / level_.total) +
                   ((tally[label].second + loop) - in * cluster.first / level_.total);
        };
        return [=, this, staying = value(own, 0, strengths_[own]), loop = level_.loops[node]](Label label) {
            EdgePair grown = strengths_[label];
            grown += strength;
            return label == own ? 0 : value(label, loop, grown) - staying;
        };
    }

    void transfer(Index node, Label from, Label to) {
        EdgePair left = strengths_[from];
        EdgePair joined = strengths_[to];
        level_.graph.for_each_pair(node, [&](Index /*target*/, EdgePair pair) {
            left += {-pair.first, -pair.second};
            joined += pair;
        });
        strengths_[from] = left;
        strengths_[to] = joined;
    }

    Tally<EdgePair> tally;

private:
    const Leidenalg::Level& level_;
    double resolution_;
    std::vector<EdgePair> strengths_;
};

bool move_as_leidenalg(const Leidenalg::Level& level, double resolution, LeidenRandom& random, Labels& labels) {
    DirectedClusters clusters(level, resolution, directed_strengths(level.edges, labels));
    Clusters occupancy(labels, level.cells);
    std::ranges::reverse(occupancy.unused);  // leidenalg opens the lowest new label first.
    const bool moved = move_queued_nodes(level.graph, random, labels, [&](Index node) {
        const Label own = labels[node];
        level.graph.for_each_pair(node, [&](Index target, EdgePair pair) { clusters.tally.add(labels[target], pair); });
        const auto gain_in = clusters.gains(node, own);
        Label best = own;
        double best_gain = 10 * std::numeric_limits<double>::epsilon();
        const auto consider = [&](Label label) {
            const double gain = gain_in(label);
            best = gain > best_gain ? label : best;
            best_gain = std::max(best_gain, gain);
        };
        for (const Label label : clusters.tally.labels()) consider(label);
        if (occupancy.loads[own].size > 1) consider(occupancy.unused.back());
        clusters.tally.clear();
        if (best == own) return own;
        clusters.transfer(node, own, best);
        occupancy.join(best, level.cells[node]);
        occupancy.leave(own, level.cells[node]);
        return best;
    });
    rank_by_size(labels, level.cells);
    return moved;
}

/// The part at the end of one of `edges` edges or, as likely as each of them, none.
LabelView draw_at_most_one(const Labels& ends, Index edges, LeidenRandom& random) {
    return random.below(edges + 1) == 0 ? LabelView{} : LabelView(&ends[random.below(edges)], 1);
}

/// Each node that is still alone joins an adjacent part of its cluster, unless it loses by that: a random part or,
/// in the older versions, the best.
Labels refine_as_leidenalg(const Leidenalg::Level& level, const ClusterOptions& options, LeidenRandom& random,
                           LabelView labels) {
    DirectedClusters clusters(level, options.resolution, level.strengths);
    const bool greedy = options.flavor != LeidenFlavor::leidenalg;
    Labels parts = singleton_labels(labels.size());
    std::vector<bool> joined(labels.size());
    Labels ends(2 * labels.size());
    Indices order = all_indices(labels.size());
    random.shuffle(order);
    for (std::size_t place = 0; place < order.size(); ++place) {
        if (place % 4096 == 0) check_cancelled();
        if (place + 4 < order.size()) level.graph.prefetch_list(order[place + 4]);
        const Index node = order[place];
        if (joined[node]) continue;
        Index edges = 0;
        level.graph.for_each_pair(node, [&](Index target, EdgePair pair) {
            if (labels[target] != labels[node]) return;
            clusters.tally.add(parts[target], pair);
            ends[edges] = ends[edges + 1] = parts[target];
            edges += (pair.first != 0) + (pair.second != 0);
        });
        const auto gain_in = clusters.gains(node, parts[node]);
        Label best = parts[node];
        double best_gain = 0;
        for (const Label part : greedy ? clusters.tally.labels() : draw_at_most_one(ends, edges, random)) {
            const double gain = gain_in(part);
            best = gain >= best_gain ? part : best;
            best_gain = std::max(best_gain, gain);
        }
        clusters.tally.clear();
        if (best == parts[node]) continue;
        clusters.transfer(node, parts[node], best);
        parts[node] = best;
        joined[best] = true;
    }
    rank_by_size(parts, level.cells);
    return parts;
}

Graph collapse_as_leidenalg(const PairedGraph& graph, LabelView parts) {
    return aggregate(
        parts,
        [&](Index node, Label /*part*/, Tally<double>& tally) {
            graph.for_each_pair(node, [&](Index target, EdgePair pair) {
                if (pair.first != 0) tally.add(parts[target], pair.first);
            });
        },
        [&](Index /*last*/, Index later, Index soon) { graph.prefetch_lists(later, soon); });
}

}  // namespace

Leidenalg::Level::Level(const Graph& edges, std::vector<double> cells)
    : edges(edges),
      graph(pair_edges(edges)),
      cells(std::move(cells)),
      strengths(directed_strengths(edges, singleton_labels(edges.nodes()))),
      loops(edges.nodes()) {
    for (Index node = 0; node < edges.nodes(); ++node) {
        for_each_edge(edges, node, [&](Index target, double weight) {
            total += weight;
            if (target == node) loops[node] += weight;
        });
    }
}

bool Leidenalg::pass(const ClusterOptions& options, LeidenRandom& random, Labels& labels) const {
    Labels node_of_cell = singleton_labels(labels.size());
    Labels clusters = labels;
    Graph coarse_edges;
    std::optional<Level> coarse;
    bool moved = false;
    for (const Level* level = &cells_;; level = &*coarse) {
        moved |= move_as_leidenalg(*level, options.resolution, random, clusters);
        const Labels parts = refine_as_leidenalg(*level, options, random, clusters);
        if (label_bound(parts) == parts.size()) break;
        map_down(node_of_cell, parts);
        clusters = parents_of(parts, clusters);
        coarse_edges = collapse_as_leidenalg(level->graph, parts);
        coarse.emplace(coarse_edges, cluster_totals(parts, level->cells, clusters.size()));
    }
    labels = std::move(node_of_cell);
    map_down(labels, clusters);
    rank_by_size(labels);
    return moved;
}

}  // namespace reseed
