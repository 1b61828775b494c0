// All threading. Loops may nest, poll for cancellation, and pass on the first exception that a body throws.
// A thread that waits inside a loop takes no work from outside it, so `thread_local` scratch is safe.
#pragma once

#include <cstddef>
#include <functional>

#include "reseed/core/progress.hpp"

namespace reseed {

/// Runs `work` with `threads` threads (0: all that the process may use) for the loops inside it.
void with_threads(std::size_t threads, const std::function<void()>& work);

/// The number of threads that a loop started here may use.
std::size_t thread_count();

/// Calls `body(begin, end)` for each block of `block` items. The blocks do not depend on the thread count,
/// so results kept per block (number `begin / block`) and combined in order are reproducible.
void parallel_for(std::size_t count, std::size_t block, const std::function<void(std::size_t, std::size_t)>& body);

/// Calls `body(item)` for each item, started in order, with at most `in_flight` at once (0: one a thread).
/// Threads with no item of their own help with the loops inside the bodies.
void parallel_each(std::size_t count, const std::function<void(std::size_t)>& body, std::size_t in_flight = 0);

}  // namespace reseed
