// Community detection that gives the very labels of Seurat's `FindClusters` and of scanpy's `tl.leiden`.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>

#include "reseed/core/graph.hpp"
#include "reseed/core/labels.hpp"

namespace reseed {

enum class Algorithm : std::uint8_t { louvain, louvain_refined, slm, leiden };

/// Whose Leiden to match. `igraph_legacy` is the igraph flavour as scanpy 1.10.0 to 1.11.3 seeded it.
/// `leidenalg` is version 0.12, and `leidenalg_legacy` is 0.10 and 0.11, which refine clusters differently.
/// A stored clustering does not say which version made it, so a replay has to try both.
enum class LeidenFlavor : std::uint8_t { igraph, leidenalg, igraph_legacy, leidenalg_legacy };

constexpr bool is_leidenalg(LeidenFlavor flavor) {
    return flavor == LeidenFlavor::leidenalg || flavor == LeidenFlavor::leidenalg_legacy;
}

struct ClusterOptions {
    Algorithm algorithm = Algorithm::louvain;
    LeidenFlavor flavor = LeidenFlavor::igraph;
    double resolution = 0.8;       ///< Raising it gives more, smaller clusters.
    int starts = 10;               ///< The best of this many is kept. Leiden, as in scanpy, makes one.
    int iterations = 10;           ///< Passes a start. For Leiden, a negative number means until nothing moves.
    bool group_singletons = true;  ///< A cell left alone joins its best-connected cluster. Not for Leiden.

    auto operator<=>(const ClusterOptions&) const = default;
};

struct Clustering {
    Labels labels;
    double modularity = 0;   ///< At the resolution used, before singletons are grouped.
    bool converged = false;  ///< The last pass of the start that was kept changed nothing.

    bool operator==(const Clustering&) const = default;
};

/// Clusters one graph many times, sharing what can be prepared once. The graph must outlive it.
class Clusterer {
public:
    explicit Clusterer(const Graph& graph);
    ~Clusterer();

    /// Uses one thread, and may be called from several at once.
    Clustering run(const ClusterOptions& options, std::int64_t seed) const;

private:
    struct Prepared;
    std::unique_ptr<Prepared> prepared_;
};

}  // namespace reseed
