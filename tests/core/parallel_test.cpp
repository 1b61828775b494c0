#include "reseed/core/parallel.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <thread>
#include <vector>

#include "reseed/core/errors.hpp"

namespace reseed {

TEST(Parallel, NestedLoopsVisitEveryItemOnce) {
    for (const std::size_t threads : {1, 2, 7}) {
        std::vector<int> visits(9000);
        with_threads(threads, [&] {
            EXPECT_EQ(thread_count(), threads);
            parallel_each(9, [&](std::size_t outer) {
                parallel_for(1000, 64, [&](std::size_t begin, std::size_t end) {
                    for (std::size_t inner = begin; inner < end; ++inner) ++visits[outer * 1000 + inner];
                });
            });
        });
        EXPECT_THAT(visits, testing::Each(1));
    }
}

TEST(Parallel, KeepsToTheLimitInFlight) {
    std::atomic<int> running = 0;
    const auto body = [&](std::size_t /*item*/) {
        EXPECT_LE(++running, 2);
        std::this_thread::yield();
        --running;
    };
    with_threads(7, [&] { parallel_each(200, body, 2); });
}

TEST(Parallel, PassesOnAnException) {
    const auto body = [](std::size_t item) {
        if (item == 40) throw InputError("Item {} is bad.", item);
    };
    EXPECT_THROW(with_threads(3, [&] { parallel_each(100, body); }), InputError);
}

TEST(Parallel, StopsWhenCancelled) {
    Progress progress;
    const ProgressScope scope(&progress);
    std::atomic<int> started = 0;
    const auto body = [&](std::size_t /*item*/) {
        ++started;
        progress.cancel();
    };
    EXPECT_THROW(with_threads(3, [&] { parallel_each(100, body); }), Cancelled);
    EXPECT_LE(started, 3);
}

}  // namespace reseed
