#include "reseed/core/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>

#include "reseed/core/errors.hpp"

namespace reseed {
namespace {

constexpr std::string_view kTemporaryExtension = ".reseed-partial";

}  // namespace

std::optional<std::string> read_file(const std::filesystem::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) return std::nullopt;
    std::ostringstream content;
    content << file.rdbuf();
    return std::move(content).str();
}

void write_atomically(const std::filesystem::path& path,
                      const std::function<void(const std::filesystem::path&)>& write) {
    // Random, since shards on several machines may write the same entry at once.
    const auto temporary = path.parent_path() / fmt::format(".{}.{:x}{}", path.filename().string(),
                                                            std::random_device()(), kTemporaryExtension);
    try {
        write(temporary);
        std::filesystem::rename(temporary, path);
    } catch (...) {
        std::error_code ignored;
        std::filesystem::remove(temporary, ignored);
        throw;
    }
}

void write_file(const std::filesystem::path& path, std::string_view content) {
    write_atomically(path, [&](const std::filesystem::path& temporary) {
        std::ofstream file(temporary, std::ios::binary);
        file.write(content.data(), static_cast<std::streamsize>(content.size()));
        file.close();
        if (!file) throw std::system_error(errno, std::generic_category(), "Cannot write " + path.string());
    });
}

void make_writable_folder(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (!error && access(folder.c_str(), R_OK | W_OK | X_OK) != 0) error.assign(errno, std::generic_category());
    if (error) throw InputError("Cannot write in the folder {}: {}.", folder.string(), error.message());
}

bool is_temporary_file(const std::filesystem::path& path) { return path.extension() == kTemporaryExtension; }

}  // namespace reseed
