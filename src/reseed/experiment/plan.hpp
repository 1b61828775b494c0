// What to compute. A run is described in full here, so that its result depends on nothing else but the input.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reseed/community/cluster.hpp"
#include "reseed/core/dataset.hpp"
#include "reseed/core/labels.hpp"
#include "reseed/pipeline/cell_graph.hpp"

namespace reseed {

enum class Perturbation : std::uint8_t {
    none,
    cells,           ///< A share of the cells, with the pipeline redone from its start.
    genes,           ///< A share of the genes.
    counts,          ///< A share of the molecules.
    order,           ///< The same cells, shuffled.
    embedded_cells,  ///< A share of the rows of the original embedding.
    embedding,       ///< Another supplied embedding of the same cells.
};

/// The data that a run sees.
struct Condition {
    Perturbation kind = Perturbation::none;
    int replicate = 0;
    double keep = 1;

    auto operator<=>(const Condition&) const = default;
};

/// Members stand in pipeline order, so sorted runs that share a stage are adjacent.
struct Run {
    Condition condition;
    GraphOptions graph;
    std::int64_t graph_seed = 0;
    bool repeat = false;  ///< Computed afresh from the embedding on, to check its twin.
    ClusterOptions cluster;
    std::int64_t cluster_seed = 0;

    auto operator<=>(const Run&) const = default;
};

/// The stages that a seed reaches.
enum class Vary : std::uint8_t { all, clustering, graph };

Run with_seed(Run run, std::int64_t seed, Vary vary);

/// Runs with their column names. The same run may stand under several names, and is computed once.
using Plan = std::vector<Named<Run>>;

struct Outcome {
    Clustering clustering;  ///< Labels are over all analysed cells in input order, `kAbsent` for those left out.
    std::string graph_hash;

    bool operator==(const Outcome&) const = default;
};

struct RunSet {
    Plan runs;
    std::vector<Outcome> outcomes;

    Partitions partitions() const;
};

/// One graph with a batch of its clusterings: the unit that shards and remote workers take.
using Task = std::vector<Run>;

/// The distinct runs of a plan, in tasks. Tasks that share a stage are adjacent.
std::vector<Task> plan_tasks(const Plan& plan);

/// One of `count` shares. Shares may be numbered from 0 or from 1, as `index` counts modulo `count`.
struct Shard {
    std::size_t index = 0;
    std::size_t count = 1;
};

std::vector<Task> tasks_of_shard(std::span<const Task> tasks, Shard shard);

/// Every member of a run as text, for the key under which it is stored.
std::string describe(const Run& run);

}  // namespace reseed
