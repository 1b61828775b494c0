// A command running in the background. The calling thread polls it, so that a front end can show progress, notice
// Ctrl-C and talk to a scheduler without ever being called back.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <optional>

#include "reseed/app/command.hpp"
#include "reseed/core/progress.hpp"

namespace reseed {

class Job {
public:
    /// With `remote`, tasks are not run here, but handed out through `next_batch`.
    explicit Job(Request request, bool remote = false);
    /// Other work that a front end follows in the same way, such as copying its data before `execute`.
    explicit Job(std::function<Result()> work);
    /// Cancels the work, and waits for it to stop.
    ~Job();

    /// Whether the work has ended, in any way.
    bool wait(std::chrono::milliseconds longest) const;
    ProgressState progress() const { return progress_.state(); }
    void cancel() { progress_.cancel(); }
    /// Waits for the end, then gives the result or throws what stopped the work. Call it once.
    Result take() { return result_.get(); }

    struct NumberedBatch {
        std::size_t number;
        Batch batch;
    };
    /// Tasks that wait to be run with `execute_packed`, if there are any.
    std::optional<NumberedBatch> next_batch();
    /// Hands back the reply to one task. Replies may come in any order, but only one a task.
    void deliver(std::size_t batch, std::size_t task, std::string reply);

private:
    template <class Work>
    void start(Work work);
    void schedule(Batch batch, const std::function<void(std::size_t, std::string_view)>& accept);

    Progress progress_;
    std::mutex mutex_;
    std::condition_variable replied_;
    std::size_t batches_made_ = 0;
    std::deque<NumberedBatch> batches_;
    std::map<std::size_t, std::deque<std::pair<std::size_t, std::string>>> replies_;
    std::future<Result> result_;
};

}  // namespace reseed
