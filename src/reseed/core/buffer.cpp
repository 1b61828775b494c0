#include "reseed/core/buffer.hpp"

#include <sys/mman.h>

namespace reseed {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::align_val_t kCacheLine{64};

}  // namespace

// Large blocks bypass the heap, which would keep them from the system once they are freed.
void* allocate_buffer(std::size_t bytes) {
    if (bytes < kHugePage) return ::operator new(bytes, kCacheLine);
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

void release_buffer(void* memory, std::size_t bytes) noexcept {
    if (bytes < kHugePage) {
        ::operator delete(memory, kCacheLine);
    } else {
        munmap(memory, bytes);
    }
}

}  // namespace reseed
