#include "reseed/app/job.hpp"

namespace reseed {

template <class Work>
void Job::start(Work work) {
    result_ = std::async(std::launch::async, [this, work = std::move(work)]() mutable {
        const ProgressScope scope(&progress_);
        return work();
    });
}

Job::Job(Request request, bool remote) {
    if (remote) request.scheduler = std::bind_front(&Job::schedule, this);
    start([request = std::move(request)]() mutable { return execute(std::move(request)); });
}

Job::Job(std::function<Result()> work) { start(std::move(work)); }

Job::~Job() {
    cancel();
    if (result_.valid()) result_.wait();
}

bool Job::wait(std::chrono::milliseconds longest) const {
    return result_.wait_for(longest) == std::future_status::ready;
}

std::optional<Job::NumberedBatch> Job::next_batch() {
    const std::lock_guard lock(mutex_);
    if (batches_.empty()) return std::nullopt;
    NumberedBatch next = std::move(batches_.front());
    batches_.pop_front();
    return next;
}

void Job::deliver(std::size_t batch, std::size_t task, std::string reply) {
    const std::lock_guard lock(mutex_);
    replies_[batch].emplace_back(task, std::move(reply));
    replied_.notify_all();
}

void Job::schedule(Batch batch, const std::function<void(std::size_t, std::string_view)>& accept) {
    std::size_t awaited = batch.tasks.size();
    std::unique_lock lock(mutex_);
    const std::size_t number = batches_made_++;
    batches_.push_back({number, std::move(batch)});
    auto& replies = replies_[number];
    while (awaited > 0) {
        if (!replied_.wait_for(lock, std::chrono::milliseconds(100), [&] { return !replies.empty(); })) {
            check_cancelled();
            continue;
        }
        const auto reply = std::move(replies.front());
        replies.pop_front();
        lock.unlock();
        accept(reply.first, reply.second);
        lock.lock();
        --awaited;
    }
}

}  // namespace reseed
