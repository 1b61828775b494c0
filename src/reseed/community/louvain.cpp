#include "reseed/community/louvain.hpp"

#include <algorithm>
#include <utility>

#include "reseed/community/aggregate.hpp"
#include "reseed/community/local_moving.hpp"
#include "reseed/community/partition.hpp"
#include "reseed/community/seed_range.hpp"
#include "reseed/community/singletons.hpp"
#include "reseed/core/errors.hpp"

namespace reseed {
namespace {

bool usable_as_it_is(const Graph& graph) {
    if (!graph.simple) return false;
    if (graph.codes.empty()) return std::ranges::find(graph.weights, 0.0) == graph.weights.end();
    for (std::size_t code = 0; code < graph.weights.size(); ++code) {
        if (graph.weights[code] == 0 && std::ranges::find(graph.codes, code) != graph.codes.end()) return false;
    }
    return true;
}

struct LouvainRun {
    Algorithm algorithm;
    double penalty;
    JavaRandom random;

    /// Splits each cluster by a Move inside it. Returns the cluster that each of the new `labels` came from.
    Labels split_clusters(const Network& network, Labels& labels) {
        const Members members(labels);
        Labels parents;
        for (Label cluster = 0; cluster < members.clusters(); ++cluster) {
            const auto nodes = members.of(cluster);
            const Graph graph = induced_subgraph(network.graph, nodes);
            std::vector<double> strengths;
            for (const Index node : nodes) strengths.push_back(network.strengths[node]);
            Labels parts = singleton_labels(nodes.size());
            move_nodes({graph, strengths}, penalty, random, parts);
            for (std::size_t i = 0; i < nodes.size(); ++i)
                labels[nodes[i]] = static_cast<Label>(parents.size()) + parts[i];
            parents.resize(parents.size() + label_bound(parts), cluster);
        }
        return parents;
    }

    bool pass(const Network& network, Labels& labels) {
        const bool moved = move_nodes(network, penalty, random, labels);
        const std::size_t clusters = label_bound(labels);
        if (clusters == network.nodes()) return moved;
        Labels upper = algorithm == Algorithm::slm ? split_clusters(network, labels) : singleton_labels(clusters);
        const Graph graph = aggregate(labels, [&](Index node, Tally<double>& tally) {
            for_each_edge(network.graph, node, [&](Index target, double weight) {
                if (labels[target] != labels[node]) tally.add(labels[target], weight);
            });
        });
        const std::vector<double> strengths = cluster_totals(labels, network.strengths, upper.size());
        const bool merged = pass({graph, strengths}, upper);
        map_down(labels, upper);
        if (merged && algorithm == Algorithm::louvain_refined) move_nodes(network, penalty, random, labels);
        return moved || merged;
    }
};

}  // namespace

Louvain::Louvain(const Graph& graph)
    : mirrored_(usable_as_it_is(graph) ? Graph{} : mirror_lower_triangle(graph)),
      graph_(mirrored_.nodes() == 0 ? graph : mirrored_),
      strengths_(graph.nodes()) {
    for (std::size_t node = 0; node < graph_.nodes(); ++node) {
        for_each_edge(graph_, node, [&](Index /*target*/, double weight) {
            strengths_[node] += weight;
            total_ += weight;
        });
    }
    if (total_ == 0)
        throw InputError(
            "The graph has no edge below its diagonal, which is all that Louvain reads; use --algorithm leiden.");
}

double Louvain::modularity(LabelView labels, double penalty) const {
    double sum = 0;
    for (std::size_t node = 0; node < graph_.nodes(); ++node) {
        for_each_edge(graph_, node,
                      [&](Index target, double weight) { sum += labels[target] == labels[node] ? weight : 0; });
    }
    for (const double total : cluster_totals(labels, strengths_, label_bound(labels))) sum -= total * total * penalty;
    return sum / total_;
}

Clustering Louvain::run(const ClusterOptions& options, std::int64_t seed) const {
    LouvainRun run{options.algorithm, options.resolution / total_,
                   JavaRandom(narrow_seed<std::int32_t>(seed, "Seurat"))};
    Clustering best;
    for (int start = 0; start < options.starts; ++start) {
        Labels labels = singleton_labels(graph_.nodes());
        bool changed = true;
        for (int pass = 0; pass < options.iterations && (changed || options.algorithm == Algorithm::slm); ++pass) {
            changed = run.pass({graph_, strengths_}, labels);
        }
        const double quality = modularity(labels, run.penalty);
        if (start == 0 || quality > best.modularity) best = {std::move(labels), quality, !changed};
    }
    rank_by_size(best.labels);
    if (options.group_singletons) {
        group_singletons(graph_, best.labels);
    } else {
        pool_singletons(best.labels);
    }
    return best;
}

}  // namespace reseed
