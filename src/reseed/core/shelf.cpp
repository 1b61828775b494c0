#include "reseed/core/shelf.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
#include <xxhash.h>
#ifdef __linux__
#include <linux/magic.h>
#include <sys/vfs.h>
#endif

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <stdexcept>
#include <string>
#include <system_error>

#include "reseed/core/round_up.hpp"

namespace reseed {
namespace {

constexpr std::size_t kMemoryShelfBytes = std::size_t{16} << 20;
constexpr std::size_t kFileShelfBytes = std::size_t{512} << 20;
constexpr std::size_t kCheckedBytes = 4096;
/// Left free on a disk, for the result and for others.
constexpr std::size_t kSparedDiskBytes = std::size_t{1} << 30;

std::atomic<std::size_t> bytes_in_memory_shelves = 0;

class MemoryShelf : public Shelf {
public:
    explicit MemoryShelf(std::size_t size) : bytes_(size) { bytes_in_memory_shelves += size; }
    MemoryShelf(const MemoryShelf&) = delete;
    MemoryShelf& operator=(const MemoryShelf&) = delete;
    ~MemoryShelf() override { bytes_in_memory_shelves -= bytes_.size(); }

    void write(std::size_t offset, std::span<const std::byte> bytes) {
        std::ranges::copy(bytes, bytes_.data() + offset);
    }
    const std::byte* read(std::size_t offset, std::size_t /*size*/, Buffer<std::byte>& /*spare*/) const override {
        return bytes_.data() + offset;
    }

private:
    Buffer<std::byte> bytes_;
};

/// Calls `transfer(done)` until all is done, since a call may do a part or be interrupted.
template <class Transfer>
bool transfer_whole(std::size_t size, Transfer transfer) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t more = transfer(done);
        if (more < 0 && errno == EINTR) continue;
        if (more <= 0) return false;
        done += static_cast<std::size_t>(more);
    }
    return true;
}

std::size_t in_checked_blocks(std::size_t bytes) { return round_up(bytes, kCheckedBytes); }

// Read and not mapped, so that its pages are the system's to drop and never count as the process's.
// Each block has a checksum: NFS may accept a write beyond a quota, and later give zeros, which unpack as a valid row.
class FileShelf : public Shelf {
public:
    FileShelf(int descriptor, std::size_t size, std::filesystem::path folder)
        : descriptor_(descriptor), folder_(std::move(folder)), checksums_(size / kCheckedBytes) {}
    FileShelf(const FileShelf&) = delete;
    FileShelf& operator=(const FileShelf&) = delete;
    ~FileShelf() override { close(descriptor_); }

    /// Starts at a block, and fills up the last one.
    bool write(std::size_t offset, std::span<const std::byte> bytes) {
        std::vector<std::byte> blocks(in_checked_blocks(bytes.size()));
        std::ranges::copy(bytes, blocks.begin());
        for (std::size_t at = 0; at < blocks.size(); at += kCheckedBytes)
            checksums_[(offset + at) / kCheckedBytes] = checksum_of(blocks.data() + at);
        return transfer_whole(blocks.size(), [&](std::size_t done) {
            return pwrite(descriptor_, blocks.data() + done, blocks.size() - done, static_cast<off_t>(offset + done));
        });
    }
    const std::byte* read(std::size_t offset, std::size_t size, Buffer<std::byte>& spare) const override {
        const std::size_t first = offset - offset % kCheckedBytes;
        const std::size_t length = in_checked_blocks(offset + size) - first;
        spare.resize(std::max(spare.size(), length));
        bool intact = transfer_whole(length, [&](std::size_t done) {
            return pread(descriptor_, spare.data() + done, length - done, static_cast<off_t>(first + done));
        });
        for (std::size_t at = 0; intact && at < length; at += kCheckedBytes)
            intact = checksums_[(first + at) / kCheckedBytes] == checksum_of(spare.data() + at);
        if (!intact) {
            throw std::runtime_error("The counts that were put on disk in " + folder_.string() +
                                     " did not come back as written. That disk may be full, over its quota or "
                                     "failing; name a folder on another in TMPDIR.");
        }
        return spare.data() + (offset - first);
    }

private:
    static std::uint32_t checksum_of(const std::byte* block) {
        return static_cast<std::uint32_t>(XXH3_64bits(block, kCheckedBytes));
    }

    int descriptor_;
    std::filesystem::path folder_;
    Buffer<std::uint32_t> checksums_;
};

std::size_t room_on_disk(const std::filesystem::path& folder) {
    if (access(folder.c_str(), W_OK | X_OK) != 0) return 0;
#ifdef __linux__
    struct statfs system {};
    if (statfs(folder.c_str(), &system) != 0 || system.f_type == TMPFS_MAGIC) return 0;
#endif
    std::error_code unknown;
    const std::size_t space = std::filesystem::space(folder, unknown).available;
    return unknown || space < kSparedDiskBytes + kFileShelfBytes ? 0 : space - kSparedDiskBytes;
}

/// A write beyond `ulimit -f` would end the process.
bool may_write_large_files() {
    rlimit limit{};
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= 4 * kFileShelfBytes;
}

/// The shelf of one kind that is being filled.
template <class Kind>
struct OpenShelf {
    std::weak_ptr<Kind> shelf;
    std::size_t used = 0;
    std::size_t size = 0;

    std::shared_ptr<Kind> with_room(std::size_t bytes) const { return used + bytes <= size ? shelf.lock() : nullptr; }
    std::uint32_t take(std::size_t bytes) { return static_cast<std::uint32_t>((used += bytes) - bytes); }
};

// Only the taking of room is locked, and not the writing.
class ShelfKeeper {
public:
    Shelved put(std::span<const std::byte> bytes) {
        std::unique_lock lock(mutex_);
        const bool fits = memory_.with_room(bytes.size()) || bytes_in_memory_shelves + kMemoryShelfBytes <= allowance_;
        const std::size_t on_disk = in_checked_blocks(bytes.size());
        if (const auto file = fits ? nullptr : file_with_room(on_disk)) {
            const std::uint32_t offset = file_.take(on_disk);
            lock.unlock();
            if (file->write(offset, bytes)) return {file, offset};
            lock.lock();
            file_ = {};  // Its disk has filled up.
        }
        auto memory = memory_.with_room(bytes.size());
        if (!memory) {
            const std::size_t size = std::max(kMemoryShelfBytes, bytes.size());
            memory = std::make_shared<MemoryShelf>(size);
            memory_ = {memory, 0, size};
        }
        const std::uint32_t offset = memory_.take(bytes.size());
        lock.unlock();
        memory->write(offset, bytes);
        return {memory, offset};
    }

    std::size_t disk_room() {
        const std::scoped_lock lock(mutex_);
        std::size_t most = 0;
        for (const auto& folder : folders()) most = std::max(most, room_on_disk(folder));
        return most;
    }

    void set_output(std::filesystem::path output) {
        const std::scoped_lock lock(mutex_);
        output_ = std::move(output);
    }

    void set_allowance(std::size_t bytes) {
        const std::scoped_lock lock(mutex_);
        allowance_ = bytes;
        memory_ = {};
    }

private:
    std::vector<std::filesystem::path> folders() const {
        if (!may_write_large_files()) return {};
        const char* chosen = std::getenv("TMPDIR");
        // Not in the output folder, where other jobs would see it: NFS gives an open file a new name as it is removed.
        std::filesystem::path existing = (output_ / "").lexically_normal().parent_path().parent_path();
        std::error_code absent;
        while (existing.has_relative_path() && !std::filesystem::is_directory(existing, absent))
            existing = existing.parent_path();
        return {chosen == nullptr ? "" : chosen, existing, "/var/tmp"};
    }

    std::shared_ptr<FileShelf> file_with_room(std::size_t bytes) {
        // After a fork, the file is the parent's to fill.
        if (auto file = file_.with_room(bytes); file && writer_ == getpid()) return file;
        for (const auto& folder : folders()) {
            std::string name = folder / ".reseed-counts-XXXXXX";
            const int descriptor = room_on_disk(folder) > 0 ? mkostemp(name.data(), O_CLOEXEC) : -1;
            if (descriptor < 0) continue;
            unlink(name.c_str());
            const std::size_t size = std::max(kFileShelfBytes, bytes);
            auto file = std::make_shared<FileShelf>(descriptor, size, folder);
            file_ = {file, 0, size};
            writer_ = getpid();
            return file;
        }
        return nullptr;
    }

    std::mutex mutex_;
    std::size_t allowance_ = kShelfAllowance;
    std::filesystem::path output_;
    OpenShelf<MemoryShelf> memory_;
    OpenShelf<FileShelf> file_;
    pid_t writer_ = 0;
};

ShelfKeeper& shelf_keeper() {
    static ShelfKeeper keeper;
    return keeper;
}

}  // namespace

Shelved shelve(std::span<const std::byte> bytes) { return shelf_keeper().put(bytes); }

void shelve_beside(const std::filesystem::path& output) {
    std::error_code unknown;
    shelf_keeper().set_output(output.empty() ? output : std::filesystem::absolute(output, unknown));
}

std::size_t shelf_disk_room() { return shelf_keeper().disk_room(); }

std::size_t shelf_memory() { return bytes_in_memory_shelves; }

void set_shelf_allowance(std::size_t bytes) { shelf_keeper().set_allowance(bytes); }

}  // namespace reseed
