#include "reseed/community/igraph_leiden.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "reseed/community/aggregate.hpp"
#include "reseed/community/edges.hpp"
#include "reseed/community/node_queue.hpp"
#include "reseed/core/elementary.hpp"

namespace reseed {
namespace {

bool move_as_igraph(const IgraphLeiden::Level& level, double penalty, LeidenRandom& random, Labels& labels) {
    Clusters clusters(labels, level.strengths);
    Tally<double> tally(labels.size());
    const bool moved = move_queued_nodes(level.graph, random, labels, [&](Index node) {
        const double strength = level.strengths[node];
        clusters.leave(labels[node], strength);
        level.graph.for_each_pair(node, [&](Index target, EdgePair pair) {
            if (target != node) tally.add(labels[target], pair);
        });
        const auto score_of = [&](Label label) {
            return tally[label] - strength * clusters.loads[label].strength * penalty;
        };
        Label best = labels[node];
        double best_score = score_of(best);
        const auto consider = [&](Label label) {
            const double score = score_of(label);
            best = score > best_score ? label : best;
            best_score = std::max(best_score, score);
        };
        consider(clusters.unused.back());
        tally.drain([&](Label label, double /*total*/) { consider(label); });
        clusters.join(best, strength);
        return best;
    });
    labels = relabel_by_first_appearance(labels);
    return moved;
}

/// Splits each cluster into well-connected parts, which grow from single nodes by random merges.
class IgraphRefinement {
public:
    IgraphRefinement(const IgraphLeiden::Level& level, LabelView labels, double penalty, LeidenRandom& random)
        : level_(level),
          labels_(labels),
          penalty_(penalty),
          random_(random),
          part_of_(singleton_labels(labels.size())),
          tally_(labels.size()) {
        parts_.reserve(labels.size());
        for (Index node = 0; node < labels.size(); ++node) {
            double outward = 0;
            level.graph.for_each_pair(node, [&](Index target, EdgePair pair) {
                if (labels[target] == labels[node] && target != node) outward += pair;
            });
            parts_.push_back({level.strengths[node], outward});
        }
    }

    /// Parts are numbered cluster by cluster, in order of first appearance.
    Labels run() {
        const Members members(labels_);
        Labels numbers(labels_.size(), kAbsent);
        Label count = 0;
        for (Label cluster = 0; cluster < members.clusters(); ++cluster) {
            refine(members.of(cluster));
            for (const Index node : members.of(cluster)) {
                if (numbers[part_of_[node]] == kAbsent) numbers[part_of_[node]] = count++;
            }
        }
        map_down(part_of_, numbers);
        return std::move(part_of_);
    }

private:
    static constexpr double kRandomness = 0.01;

    struct Part {
        double strength;
        double outward;  ///< Its weight to the rest of its cluster, as igraph keeps it.
        bool joined = false;
    };

    void refine(std::span<const Index> members) {
        cluster_strength_ = 0;
        for (const Index node : members) cluster_strength_ += level_.strengths[node];
        order_.assign(members.begin(), members.end());
        random_.shuffle(order_);
        for (std::size_t place = 0; place < order_.size(); ++place) {
            if (place % 4096 == 0) check_cancelled();
            if (place + 4 < order_.size()) level_.graph.prefetch_list(order_[place + 4]);
            const Part& part = parts_[order_[place]];
            if (!part.joined && well_connected(part)) merge(order_[place]);
        }
    }

    bool well_connected(const Part& part) const {
        return part.outward >= part.strength * (cluster_strength_ - part.strength) * penalty_;
    }

    void merge(Index node) {
        const auto own = static_cast<Label>(node);
        parts_[own].strength = 0;
        level_.graph.for_each_pair(node, [&](Index target, EdgePair pair) {
            if (labels_[target] == labels_[node] && target != node) tally_.add(part_of_[target], pair);
        });
        const Label chosen = choose(own);
        tally_.clear();
        Part& part = parts_[chosen];
        part.strength += level_.strengths[node];
        // igraph does this even for a node that stays, and its labels depend on it.
        double outward = part.outward;
        level_.graph.for_each_pair(node, [&](Index target, EdgePair pair) {
            const int sign = (labels_[target] == labels_[node]) - 2 * (part_of_[target] == chosen);
            outward += EdgePair{sign * pair.first, sign * pair.second};
        });
        part.outward = outward;
        part.joined |= chosen != own;
        part_of_[node] = chosen;
    }

    /// Draws a part with odds of exp(gain / randomness), or takes the best one if the odds overflow.
    Label choose(Label own) {
        options_.clear();
        Label best = own;
        double best_gain = 0;
        double total = 0;
        const auto consider = [&](Label label) {
            const double gain = tally_[label] - level_.strengths[own] * parts_[label].strength * penalty_;
            if (gain < 0 || !well_connected(parts_[label])) return;
            best = gain > best_gain ? label : best;
            best_gain = std::max(best_gain, gain);
            total += portable::exp(gain / kRandomness);
            options_.emplace_back(total, label);
        };
        consider(own);
        for (const Label label : tally_.labels()) consider(label);
        if (std::isinf(total)) return best;
        double drawn = total;
        while (drawn == total) drawn = random_.real() * total;
        return std::ranges::find_if(options_, [&](const auto& option) { return option.first >= drawn; })->second;
    }

    const IgraphLeiden::Level& level_;
    LabelView labels_;
    double penalty_;
    LeidenRandom& random_;
    Labels part_of_;  ///< A part is named after the node that it began as.
    std::vector<Part> parts_;
    double cluster_strength_ = 0;
    Indices order_;
    Tally<double> tally_;
    std::vector<std::pair<double, Label>> options_;  ///< With cumulative odds.
};

IgraphLeiden::Level collapse_as_igraph(const IgraphLeiden::Level& level, LabelView parts) {
    const Graph upper = aggregate(
        parts,
        [&](Index node, Label part, Tally<double>& tally) {
            level.graph.for_each_pair(node, [&](Index target, EdgePair pair) {
                if (parts[target] > part) tally.add(parts[target], pair);
            });
        },
        [&](Index /*last*/, Index later, Index soon) { level.graph.prefetch_lists(later, soon); });
    return {pair_edges(upper), cluster_totals(parts, level.strengths, upper.nodes())};
}

}  // namespace

IgraphLeiden::IgraphLeiden(const Graph& graph) : cells_{pair_edges(graph), std::vector<double>(graph.nodes())} {
    PairedGraph& paired = cells_.graph;
    for (Index node = 0; node < graph.nodes(); ++node) {
        // igraph lists the later of two parallel edges first.
        for (std::size_t edge = paired.offsets[node]; edge < paired.offsets[node + 1]; ++edge) {
            if (paired.targets[edge] > node) std::swap(paired.weights[edge].first, paired.weights[edge].second);
        }
    }
    for (const bool larger_end : {true, false}) {
        for (Index node = 0; node < graph.nodes(); ++node) {
            for_each_edge(graph, node, [&](Index target, double weight) {
                if (target != node) cells_.strengths[(node > target) == larger_end ? node : target] += weight;
            });
        }
    }
    total_ = std::accumulate(cells_.strengths.begin(), cells_.strengths.end(), 0.0);
}

bool IgraphLeiden::pass(const ClusterOptions& options, LeidenRandom& random, Labels& labels) const {
    const double penalty = options.resolution / total_;
    labels = relabel_by_first_appearance(labels);
    bool moved = move_as_igraph(cells_, penalty, random, labels);
    Labels node_of_cell = singleton_labels(labels.size());
    Labels clusters = labels;
    Level coarse;
    // A Move that leaves every node alone ends the pass, and its labels are dropped.
    for (const Level* level = &cells_; label_bound(clusters) < clusters.size(); level = &coarse) {
        labels = node_of_cell;
        map_down(labels, clusters);
        Labels parts = IgraphRefinement(*level, clusters, penalty, random).run();
        if (label_bound(parts) == parts.size()) parts = clusters;
        map_down(node_of_cell, parts);
        clusters = parents_of(parts, clusters);
        coarse = collapse_as_igraph(*level, parts);
        moved |= move_as_igraph(coarse, penalty, random, clusters);
    }
    return moved;
}

}  // namespace reseed
