// Every analysis of many runs at one setting, as `run`, `audit` and `compare` report them.
#pragma once

#include <functional>

#include "reseed/app/options.hpp"
#include "reseed/app/result.hpp"
#include "reseed/core/dataset.hpp"
#include "reseed/core/labels.hpp"

namespace reseed {

/// The runs, and what is known about their cells. A null or empty member is something that the input lacks.
struct Evidence {
    const Options& options;
    const Dataset& data;  ///< The analysed cells: names, metadata and perhaps expression.
    Texts run_names;
    Partitions runs;
    Partitions clustering_seed_runs;       ///< On one graph, for the part `sources`.
    const Factor* reference = nullptr;     ///< The user's own clusters, which then stand in for the consensus.
    const Embedding* embedding = nullptr;  ///< Only the coordinates that were used.
    std::function<Graph()> graph;          ///< Builds the first run's graph.
};

/// Adds to `result`, whose table `cells` already has a row for each analysed cell (with `n_counts`, `n_genes` and
/// `mito_share` if there are counts), and whose table `runs` has a row for each run. Each part is a progress stage.
void analyse_runs(const Evidence& evidence, Result& result);

}  // namespace reseed
