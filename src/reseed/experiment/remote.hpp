// Tasks as bytes, so that any scheduler can run them in other processes. Both sides must be the same release.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reseed/experiment/plan.hpp"

namespace reseed {

/// Tasks that share one stage: an embedding or a graph, which each worker needs once.
struct Batch {
    std::string stage;
    std::vector<std::string> tasks;
};

/// Has `execute_packed` called for each task of a batch, passes each reply to `deliver` with its task's position,
/// and returns when all are in. May be called from several threads at once.
using Scheduler = std::function<void(Batch batch, const std::function<void(std::size_t, std::string_view)>& deliver)>;

Batch make_batch(const Embedding& embedding, std::span<const Task> tasks);
Batch make_batch(const Graph& graph, std::span<const Task> tasks);

/// The worker's side. Throws `InputError` if the stage comes from another release.
std::string execute_packed(std::string_view stage, std::string_view task);

/// An outcome for each run of the task that `reply` answers.
std::vector<Outcome> unpack_reply(std::string_view reply);

}  // namespace reseed
