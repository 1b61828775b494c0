#include "reseed/experiment/runner.hpp"

#include <fmt/core.h>

#include <tuple>

#include "reseed/core/hash.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/experiment/packing.hpp"
#include "reseed/experiment/perturb.hpp"
#include "reseed/io/gzip.hpp"

namespace reseed {
namespace {

using TaskSpan = std::span<const Task>;

/// The stretches of tasks whose runs have the same `stage`.
template <class Stage>
std::vector<TaskSpan> split_by(TaskSpan tasks, Stage stage) {
    std::vector<TaskSpan> stretches;
    for (std::size_t begin = 0, end = 1; begin < tasks.size(); ++end) {
        if (end < tasks.size() && stage(tasks[end].front()) == stage(tasks[begin].front())) continue;
        stretches.push_back(tasks.subspan(begin, end - begin));
        begin = end;
    }
    return stretches;
}

std::vector<Run> runs_of(TaskSpan tasks) {
    std::vector<Run> runs;
    for (const Task& task : tasks) runs.insert(runs.end(), task.begin(), task.end());
    return runs;
}

std::string hash_of_origin(const Origin& origin) {
    if (origin.graph != nullptr) return "graph " + hash_of(*origin.graph);
    if (!origin.counts_hash.empty()) return "counts " + origin.counts_hash;
    std::string hashes = "embedding";
    for (const Embedding& embedding : origin.embeddings) hashes += " " + hash_of(embedding);
    return hashes;
}

}  // namespace

Runner::Runner(const Origin& origin, const Store& store, RunnerOptions options)
    : origin_(origin), store_(store), options_(std::move(options)), origin_hash_(hash_of_origin(origin)) {}

void Runner::execute(Tasks tasks) {
    const std::vector<Task> missing = load_finished(tasks);
    begin_stage("Clustering", runs_of(missing).size());
    const auto conditions = split_by(missing, [](const Run& run) { return run.condition; });
    parallel_each(
        conditions.size(), [&](std::size_t condition) { execute_condition(conditions[condition]); },
        lanes_for_stages());
}

RunSet Runner::collect(const Plan& plan) const {
    RunSet set{.runs = plan};
    for (const auto& run : plan) set.outcomes.push_back(outcomes_.at(run.value));
    return set;
}

std::vector<Task> Runner::load_finished(Tasks tasks) {
    std::vector<Task> missing;
    for (const Task& task : tasks) {
        check_cancelled();
        Task rest;
        for (const Run& run : task) {
            if (outcomes_.contains(run)) continue;
            if (const auto entry = store_.find(key_of(run))) {
                outcomes_.emplace(run, unpack<Outcome>(gunzip(*entry, "The store")));
            } else {
                rest.push_back(run);
            }
        }
        if (!rest.empty()) missing.push_back(std::move(rest));
    }
    return missing;
}

void Runner::execute_condition(Tasks tasks) {
    const Condition& condition = tasks.front().front().condition;
    const Indices cells = cells_under(condition, origin_.cells);
    const bool original = condition.kind == Perturbation::none;  // Then nothing is copied.
    if (origin_.graph != nullptr) {
        const Graph part = original ? Graph() : induced_subgraph(*origin_.graph, cells);
        const Graph& graph = original ? *origin_.graph : part;
        if (options_.scheduler) return send(make_batch(graph, tasks), cells, tasks);
        return cluster_graph(graph, cells, tasks);
    }
    const Embedding changed = original ? Embedding() : embedding_under(condition, origin_);
    const Embedding& embedding = original ? origin_.embeddings.front() : changed;
    if (options_.scheduler) return send(make_batch(embedding, tasks), cells, tasks);
    const auto settings = split_by(tasks, [](const Run& run) { return run.graph; });
    parallel_each(
        settings.size(), [&](std::size_t setting) { execute_on_embedding(embedding, cells, settings[setting]); },
        lanes_for_stages());
}

void Runner::execute_on_embedding(const Embedding& embedding, const Indices& cells, Tasks tasks) {
    const auto graphs = split_by(tasks, [](const Run& run) { return std::tuple(run.graph_seed, run.repeat); });
    const GraphBuilder builder(embedding, tasks.front().front().graph, graphs.size());
    const auto execute_graph = [&](std::size_t graph) {
        cluster_graph(builder.build(graphs[graph].front().front().graph_seed), cells, graphs[graph]);
    };
    parallel_each(graphs.size(), execute_graph, options_.most_in_flight);
}

void Runner::cluster_graph(const Graph& graph, const Indices& cells, Tasks tasks) {
    const std::vector<Run> runs = runs_of(tasks);
    const std::string graph_hash = hash_of(graph);
    const Clusterer clusterer(graph);
    const auto execute_run = [&](std::size_t run) {
        finish(runs[run], cells, {clusterer.run(runs[run].cluster, runs[run].cluster_seed), graph_hash});
    };
    parallel_each(runs.size(), execute_run, options_.most_in_flight);
}

void Runner::send(Batch batch, const Indices& cells, Tasks tasks) {
    options_.scheduler(std::move(batch), [&](std::size_t task, std::string_view reply) {
        std::vector<Outcome> outcomes = unpack_reply(reply);
        for (std::size_t run = 0; run < tasks[task].size(); ++run) {
            finish(tasks[task][run], cells, std::move(outcomes.at(run)));
        }
    });
}

void Runner::finish(const Run& run, const Indices& cells, Outcome outcome) {
    Labels labels(origin_.cells, kAbsent);
    for (std::size_t row = 0; row < cells.size(); ++row) labels[cells[row]] = outcome.clustering.labels.at(row);
    outcome.clustering.labels = std::move(labels);
    if (store_.enabled()) store_.keep(key_of(run), gzip(pack(outcome), 1));
    advance_stage();
    const std::lock_guard lock(mutex_);
    outcomes_.emplace(run, std::move(outcome));
    ++computed_;
}

std::string Runner::key_of(const Run& run) const { return fmt::format("run; {}; {}", origin_hash_, describe(run)); }

// Under a cap, the stages above the graphs go one at a time, so that the cap holds for the whole job.
std::size_t Runner::lanes_for_stages() const { return options_.most_in_flight == 0 ? 0 : 1; }

}  // namespace reseed
