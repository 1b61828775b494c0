#pragma once

#include <cstddef>
#include <cstdint>

namespace reseed {

/// Asks for the memory from `begin` to `end`. Nodes are visited in an order that the processor cannot guess.
template <class T>
[[gnu::always_inline]] inline void prefetch(const T* begin, const T* end) {
    constexpr std::size_t kLine = 64;
    const auto* last = reinterpret_cast<const char*>(end);
    for (const auto* byte = reinterpret_cast<const char*>(begin); byte < last; byte += kLine) __builtin_prefetch(byte);
    __builtin_prefetch(last);
    asm volatile("");  // GCC drops calls to functions that do nothing but prefetch.
}

}  // namespace reseed
