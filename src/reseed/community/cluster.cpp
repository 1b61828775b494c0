#include "reseed/community/cluster.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <optional>

#include "reseed/community/edges.hpp"
#include "reseed/community/igraph_leiden.hpp"
#include "reseed/community/leidenalg.hpp"
#include "reseed/community/louvain.hpp"
#include "reseed/community/partition.hpp"
#include "reseed/core/errors.hpp"

namespace reseed {
namespace {

bool joins_two_nodes(const Graph& graph) {
    bool joins = false;
    for (Index node = 0; node < graph.nodes() && !joins; ++node) {
        for_each_edge(graph, node, [&](Index target, double weight) { joins |= target != node && weight > 0; });
    }
    return joins;
}

void check_clusterable(const Graph& graph) {
    const auto unfit =
        std::ranges::find_if(graph.weights, [](double weight) { return !std::isfinite(weight) || weight < 0; });
    if (unfit != graph.weights.end()) {
        throw InputError(
            "The graph has an edge of weight {}, but clustering needs finite weights that are not negative.", *unfit);
    }
    if (!joins_two_nodes(graph)) {
        throw InputError("The graph joins no two cells, so it cannot be clustered; use more neighbours (--k).");
    }
}

template <class Leiden>
Clustering run_leiden(const Leiden& leiden, const ClusterOptions& options, std::int64_t seed) {
    LeidenRandom random(options.flavor, seed);
    Clustering result{singleton_labels(leiden.graph().nodes())};
    for (int pass = 0; pass < options.iterations; ++pass)
        result.converged = !leiden.pass(options, random, result.labels);
    // On some graphs every pass of igraph's counts a move yet changes no label.
    constexpr int kMostFutilePasses = 100;
    for (int futile = 0; options.iterations < 0 && !result.converged && futile < kMostFutilePasses;) {
        const Labels before = result.labels;
        result.converged = !leiden.pass(options, random, result.labels);
        futile += result.labels == before;
    }
    result.modularity = paired_modularity(leiden.graph(), result.labels, options.resolution);
    return result;
}

}  // namespace

/// Each algorithm reads the graph in its own way, which is worked out when it is first asked for.
struct Clusterer::Prepared {
    const Graph& graph;
    std::mutex mutex;
    std::optional<Louvain> louvain;
    std::optional<IgraphLeiden> igraph;
    std::optional<Leidenalg> leidenalg;

    template <class Method>
    const Method& ready(std::optional<Method>& method) {
        const std::lock_guard lock(mutex);
        return method ? *method : method.emplace(graph);
    }
};

Clusterer::Clusterer(const Graph& graph) : prepared_(new Prepared{graph}) { check_clusterable(graph); }

Clusterer::~Clusterer() = default;

Clustering Clusterer::run(const ClusterOptions& options, std::int64_t seed) const {
    if (!std::isfinite(options.resolution) || options.resolution < 0 || options.starts < 1) {
        throw InputError("Clustering needs a resolution of at least 0 and at least one start, not {} and {}.",
                         options.resolution, options.starts);
    }
    Prepared& prepared = *prepared_;
    if (options.algorithm != Algorithm::leiden) return prepared.ready(prepared.louvain).run(options, seed);
    if (is_leidenalg(options.flavor)) return run_leiden(prepared.ready(prepared.leidenalg), options, seed);
    return run_leiden(prepared.ready(prepared.igraph), options, seed);
}

}  // namespace reseed
