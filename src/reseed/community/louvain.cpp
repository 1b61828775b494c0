#include "reseed/community/louvain.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "reseed/community/best_start.hpp"
#include "reseed/community/edges.hpp"
#include "reseed/community/local_moving.hpp"
#include "reseed/community/partition.hpp"
#include "reseed/community/seed_range.hpp"
#include "reseed/community/singletons.hpp"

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

/// One level's clusters, from pass to pass.
struct Progression {
    Membership membership;
    /// The weight between the clusters, if the level above has been given them and has merged none.
    std::optional<double> settled_cut;
};

class Passes {
public:
    Passes(Algorithm algorithm, double penalty, std::int32_t seed)
        : algorithm_(algorithm), penalty_(penalty), random_(seed) {}

    /// Moves the nodes of this level, then its clusters, and so on up. Returns whether anything moved.
    bool pass(const Network& network, Progression& state) {
        Membership& membership = state.membership;
        const bool moved = move_nodes(network, penalty_, random_, membership);
        const auto clusters = static_cast<Index>(label_bound(membership.labels));
        if (moved) state.settled_cut.reset();
        if (clusters == network.nodes()) return moved;
        if (state.settled_cut) {  // The level above would be the same again, and would leave each node alone in any
                                  // order.
            if (clusters > 1) random_.skip_permutation(clusters);
            return false;
        }

        Progression upper{
            {algorithm_ == Algorithm::slm ? split_clusters(network, membership) : singleton_labels(clusters)}};
        const Graph graph = collapse_clusters(network, membership);
        const bool merged = pass({graph, cluster_totals(membership.labels, network.strengths, graph.nodes())}, upper);
        map_down(membership.labels, upper.membership.labels);
        if (merged && algorithm_ == Algorithm::louvain_refined) move_nodes(network, penalty_, random_, membership);
        if (!merged && algorithm_ != Algorithm::slm) {
            state.settled_cut = std::accumulate(graph.weights.begin(), graph.weights.end(), 0.0);
        }
        return moved || merged;
    }

private:
    /// Splits each cluster by a Move inside it. Returns the cluster that each new one came from.
    Labels split_clusters(const Network& network, Membership& membership) {
        const Members members(membership.labels);
        Indices ranks(network.nodes());
        Labels parts(network.nodes());
        Labels parents;
        Graph graph;
        if (!network.graph.codes.empty()) graph.weights = network.graph.weights;
        for (Label cluster = 0; cluster < members.clusters(); ++cluster) {
            const auto nodes = members.of(cluster);
            copy_cluster(network.graph, membership.labels, nodes, ranks, graph);
            std::vector<double> strengths;
            for (const Index node : nodes) strengths.push_back(network.strengths[node]);
            Membership inner{singleton_labels(nodes.size())};
            move_nodes({graph, std::move(strengths)}, penalty_, random_, inner);
            for (const Index node : nodes) parts[node] = static_cast<Label>(parents.size()) + inner.labels[ranks[node]];
            parents.resize(parents.size() + label_bound(inner.labels), cluster);
        }
        membership = {std::move(parts)};
        return parents;
    }

    /// Makes `inner` the graph among one cluster's `nodes`, in time that does not depend on the other clusters.
    static void copy_cluster(const Graph& graph, LabelView labels, std::span<const Index> nodes, Indices& ranks,
                             Graph& inner) {
        std::size_t most = 0;
        for (Index rank = 0; rank < nodes.size(); ++rank) {
            ranks[nodes[rank]] = rank;
            most += graph.offsets[nodes[rank] + 1] - graph.offsets[nodes[rank]];
        }
        const auto copy = [&](const auto& values, auto& kept) {
            inner.offsets.assign(1, 0);
            inner.targets.resize(most);
            kept.resize(most);
            std::size_t count = 0;
            for (const Index node : nodes) {
                for (std::size_t edge = graph.offsets[node]; edge < graph.offsets[node + 1]; ++edge) {
                    inner.targets[count] = ranks[graph.targets[edge]];
                    kept[count] = values[edge];
                    count += labels[graph.targets[edge]] == labels[node];
                }
                inner.offsets.push_back(count);
            }
            inner.targets.resize(count);
            kept.resize(count);
        };
        graph.codes.empty() ? copy(graph.weights, inner.weights) : copy(graph.codes, inner.codes);
    }

    Algorithm algorithm_;
    double penalty_;
    JavaRandom random_;
};

}  // namespace

Louvain::Louvain(const Graph& graph)
    : cells_(read_cells(usable_as_it_is(graph) ? graph : mirrored_ = mirror_lower_triangle(graph))) {}

Network Louvain::read_cells(const Graph& graph) {
    if (graph.edges() == 0) {
        throw InputError(
            "The graph has no edge below its diagonal, which is all that Louvain reads; use --algorithm leiden.");
    }
    std::vector<double> strengths(graph.nodes());
    double total = 0;
    for (std::size_t node = 0; node < graph.nodes(); ++node) {
        double strength = 0;
        for_each_edge(graph, node, [&](Index /*target*/, double weight) {
            strength += weight;
            total += weight;
        });
        strengths[node] = strength;
    }
    total_ = total;
    return {graph, std::move(strengths)};
}

Clustering Louvain::run(const ClusterOptions& options, std::int64_t seed) const {
    const double penalty = options.resolution / total_;
    Passes passes(options.algorithm, penalty, narrow_seed<std::int32_t>(seed, "Seurat"));
    BestStart best(cells_, total_, penalty);
    for (int start = 0; start < options.starts; ++start) {
        Progression state{{singleton_labels(cells_.nodes())}};
        bool changed = true;
        for (int pass = 0; pass < options.iterations && (changed || options.algorithm == Algorithm::slm); ++pass) {
            changed = passes.pass(cells_, state);
        }
        best.offer(std::move(state.membership.labels), !changed, state.settled_cut);
    }
    Clustering result = best.take();
    rank_by_size(result.labels);
    if (options.group_singletons) {
        group_singletons(cells_.graph, result.labels);
    } else {
        pool_singletons(result.labels);
    }
    return result;
}

}  // namespace reseed
