// A vector for large arrays: `resize` leaves new elements unset, so that threads are the first to touch the pages.
#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace reseed {

/// Aligned for any vector unit, and on huge pages where the system has them.
void* allocate_buffer(std::size_t bytes);
void release_buffer(void* memory, std::size_t bytes) noexcept;

template <class T>
struct BufferAllocator {
    using value_type = T;

    BufferAllocator() = default;
    template <class U>
    explicit BufferAllocator(const BufferAllocator<U>& /*other*/) {}

    T* allocate(std::size_t count) { return static_cast<T*>(allocate_buffer(count * sizeof(T))); }
    void deallocate(T* memory, std::size_t count) noexcept { release_buffer(memory, count * sizeof(T)); }

    template <class U>
    void construct(U* place) {
        ::new (static_cast<void*>(place)) U;
    }
    bool operator==(const BufferAllocator&) const = default;
};

template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

}  // namespace reseed
