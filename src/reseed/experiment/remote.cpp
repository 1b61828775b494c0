#include "reseed/experiment/remote.hpp"

#include "reseed/core/errors.hpp"
#include "reseed/core/hash.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/core/version.hpp"
#include "reseed/experiment/packing.hpp"
#include "reseed/io/gzip.hpp"

namespace reseed {
namespace {

template <class Stage>
Batch pack_batch(const Stage& stage, std::span<const Task> tasks) {
    Batch batch{.stage = pack(version(), std::is_same_v<Stage, Graph>, stage)};
    for (const Task& task : tasks) batch.tasks.push_back(pack(task));
    return batch;
}

Graph graph_of_stage(std::string_view stage, const Run& run) {
    std::string sender;
    take_packed(stage, sender);
    if (sender != version()) {
        throw InputError("A worker has reseed {}, but the job comes from {}: install the same on both.", version(),
                         sender);
    }
    bool is_graph = false;
    take_packed(stage, is_graph);
    if (is_graph) return unpack<Graph>(stage);
    const auto embedding = unpack<Embedding>(stage);
    return GraphBuilder(embedding, run.graph).build(run.graph_seed);
}

}  // namespace

Batch make_batch(const Embedding& embedding, std::span<const Task> tasks) { return pack_batch(embedding, tasks); }
Batch make_batch(const Graph& graph, std::span<const Task> tasks) { return pack_batch(graph, tasks); }

std::string execute_packed(std::string_view stage, std::string_view task) {
    const auto runs = unpack<Task>(task);
    const Graph graph = graph_of_stage(stage, runs.at(0));
    const Clusterer clusterer(graph);
    std::vector<Outcome> outcomes(runs.size(), {.graph_hash = hash_of(graph)});
    parallel_each(runs.size(), [&](std::size_t run) {
        outcomes[run].clustering = clusterer.run(runs[run].cluster, runs[run].cluster_seed);
    });
    return gzip(pack(outcomes), 1);
}

std::vector<Outcome> unpack_reply(std::string_view reply) {
    return unpack<std::vector<Outcome>>(gunzip(reply, "A worker's reply"));
}

}  // namespace reseed
