#include "reseed/core/buffer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <span>

#include "reseed/core/round_up.hpp"

namespace reseed {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::align_val_t kCacheLine{64};

std::size_t in_huge_pages(std::size_t bytes) { return round_up(bytes, kHugePage); }

char* map_huge_pages(std::size_t bytes) {
    void* mapped = mmap(nullptr, bytes + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) throw std::bad_alloc();
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(mapped) % kHugePage;
    char* memory = static_cast<char*>(mapped) + lead;
    if (lead > 0) munmap(mapped, lead);
    munmap(memory + bytes, kHugePage - lead);
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

/// Stretches of huge pages that no buffer uses. Neighbours are joined.
class SparePages {
public:
    SparePages() { stretches_.reserve(kMostStretches); }

    /// From the smallest stretch that is long enough. Failing that, gives back as much, and returns null.
    char* take(std::size_t bytes) {
        const std::scoped_lock lock(mutex_);
        std::ranges::sort(stretches_, {}, &std::span<char>::size);
        const auto fit = std::ranges::lower_bound(stretches_, bytes, {}, &std::span<char>::size);
        if (fit == stretches_.end()) {
            unmap(bytes);
            return nullptr;
        }
        char* memory = fit->data();
        *fit = fit->subspan(bytes);
        if (fit->empty()) stretches_.erase(fit);
        return memory;
    }

    bool keep(std::span<char> stretch) noexcept {
        const std::scoped_lock lock(mutex_);
        if (users_ == 0 || stretches_.size() == kMostStretches) return false;
        std::erase_if(stretches_, [&](std::span<char> other) {
            if (other.data() + other.size() != stretch.data() && stretch.data() + stretch.size() != other.data())
                return false;
            stretch = {std::min(other.data(), stretch.data()), other.size() + stretch.size()};
            return true;
        });
        stretches_.push_back(stretch);
        return true;
    }

    void release(int change_in_users) noexcept {
        const std::scoped_lock lock(mutex_);
        users_ += change_in_users;
        unmap(SIZE_MAX);
    }

private:
    static constexpr std::size_t kMostStretches = 1024;

    void unmap(std::size_t bytes) noexcept {
        for (std::span<char>& stretch : stretches_) {
            const std::size_t part = std::min(bytes, stretch.size());
            if (part > 0) munmap(stretch.data(), part);
            stretch = stretch.subspan(part);
            bytes -= part;
        }
        std::erase_if(stretches_, [](std::span<char> stretch) { return stretch.empty(); });
    }

    std::mutex mutex_;
    int users_ = 0;
    std::vector<std::span<char>> stretches_;
};

/// Never destroyed, since a buffer may outlive any static object.
SparePages& spare_pages() {
    static auto* const pages = new SparePages;
    return *pages;
}

}  // namespace

// Large blocks bypass the heap, which would keep them from the system once they are freed.
void* allocate_buffer(std::size_t bytes) {
    if (bytes < kHugePage) return ::operator new(bytes, kCacheLine);
    char* spare = spare_pages().take(in_huge_pages(bytes));
    return spare != nullptr ? spare : map_huge_pages(in_huge_pages(bytes));
}

void release_buffer(void* memory, std::size_t bytes) noexcept {
    if (bytes < kHugePage) {
        ::operator delete(memory, kCacheLine);
    } else if (!spare_pages().keep({static_cast<char*>(memory), in_huge_pages(bytes)})) {
        munmap(memory, in_huge_pages(bytes));
    }
}

BufferReuse::BufferReuse() { spare_pages().release(1); }

BufferReuse::~BufferReuse() { spare_pages().release(-1); }

void release_spare_buffers() noexcept { spare_pages().release(0); }

}  // namespace reseed
