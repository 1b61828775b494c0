#pragma once

#include <cstddef>

namespace reseed {

/// Asks for memory ahead of its use. Nodes are visited in an order that the processor cannot guess.
inline void prefetch(const void* place) {
    __builtin_prefetch(place);
    asm volatile("");  // GCC drops loops and calls that do nothing but prefetch.
}

/// For `count` items from `first` on.
template <class T>
void prefetch(const T* first, std::size_t count) {
    constexpr std::size_t kLine = 64;
    if (count == 0) return;
    for (std::size_t byte = 0; byte < count * sizeof(T) + kLine; byte += kLine) {
        prefetch(reinterpret_cast<const char*>(first) + byte);
    }
}

/// How much of each list to ask for. Asking for the same length every time keeps the loop predictable.
inline std::size_t usual_length(std::size_t edges, std::size_t nodes) { return edges * 5 / (4 * nodes); }

}  // namespace reseed
