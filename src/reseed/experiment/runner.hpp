// Carries out tasks. Each stage is computed once for all the runs that share it, and what the store holds is not
// computed at all. No outcome depends on threads, order, shards or where it was computed.
#pragma once

#include <map>
#include <mutex>
#include <span>
#include <string>

#include "reseed/experiment/origin.hpp"
#include "reseed/experiment/plan.hpp"
#include "reseed/experiment/remote.hpp"
#include "reseed/experiment/store.hpp"

namespace reseed {

struct RunnerOptions {
    std::size_t most_in_flight = 0;  ///< Graphs held at once; 0 is one a thread. Raising it costs memory.
    Scheduler scheduler;             ///< If set, graphs are built and clustered there.
};

class Runner {
public:
    /// The origin and the store must outlive it.
    Runner(const Origin& origin, const Store& store, RunnerOptions options = {});

    /// `tasks` are in the order of `plan_tasks`. Each run is kept as soon as it is finished.
    void execute(std::span<const Task> tasks);

    /// Every run of `plan` must have been executed.
    RunSet collect(const Plan& plan) const;

    std::size_t runs_computed() const { return computed_; }
    std::size_t runs_reused() const { return outcomes_.size() - computed_; }

private:
    using Tasks = std::span<const Task>;

    std::vector<Task> load_finished(Tasks tasks);
    void execute_condition(Tasks tasks);
    void execute_on_embedding(const Embedding& embedding, const Indices& cells, Tasks tasks);
    void cluster_graph(const Graph& graph, const Indices& cells, Tasks tasks);
    void send(Batch batch, const Indices& cells, Tasks tasks);
    void finish(const Run& run, const Indices& cells, Outcome outcome);
    std::string key_of(const Run& run) const;
    std::size_t lanes_for_stages() const;

    const Origin& origin_;
    const Store& store_;
    RunnerOptions options_;
    std::string origin_hash_;

    std::mutex mutex_;
    std::map<Run, Outcome> outcomes_;
    std::size_t computed_ = 0;
};

}  // namespace reseed
