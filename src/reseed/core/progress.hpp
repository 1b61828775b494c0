// The one channel between running work and whoever waits for it. Work reports and polls through the free
// functions, which reach the `Progress` of the enclosing `with_threads` and do nothing outside one.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace reseed {

struct ProgressState {
    std::string stage;
    std::size_t done = 0;
    std::size_t total = 0;  ///< 0 for a stage whose steps are not counted.
    std::optional<double> seconds_left;
};

/// Safe to use from any thread.
class Progress {
public:
    void begin(std::string stage, std::size_t total);
    void advance(std::size_t steps);
    ProgressState state() const;
    /// The time spent so far in each stage.
    std::map<std::string, double> seconds() const;

    void cancel() { cancelled_ = true; }
    bool cancelled() const { return cancelled_.load(std::memory_order_relaxed); }

private:
    using Clock = std::chrono::steady_clock;
    using Seconds = std::chrono::duration<double>;

    mutable std::mutex mutex_;
    ProgressState state_;
    std::map<std::string, double> seconds_;
    Clock::time_point began_;
    Clock::time_point advanced_;
    std::atomic<bool> cancelled_ = false;
};

/// Makes `progress` the one that this thread's work reports to, while it lives.
class ProgressScope {
public:
    explicit ProgressScope(Progress* progress);
    ProgressScope(const ProgressScope&) = delete;
    ProgressScope& operator=(const ProgressScope&) = delete;
    ~ProgressScope();

    static Progress* current();

private:
    Progress* outer_;
};

void begin_stage(std::string stage, std::size_t total = 0);
void advance_stage(std::size_t steps = 1);

/// Throws `Cancelled` once the user has asked to stop. Long loops call it several times a second.
void check_cancelled();

}  // namespace reseed
