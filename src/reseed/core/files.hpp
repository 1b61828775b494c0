#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace reseed {

/// Nothing if the file cannot be opened.
std::optional<std::string> read_file(const std::filesystem::path& path);

/// Has `write` fill a temporary file, then renames it, so that `path` is never seen half written.
void write_atomically(const std::filesystem::path& path,
                      const std::function<void(const std::filesystem::path&)>& write);
void write_file(const std::filesystem::path& path, std::string_view content);

/// Creates it if need be. Throws `InputError` if that fails, or if no file can be written in it.
void make_writable_folder(const std::filesystem::path& folder);

/// Whether this is what `write_atomically` leaves behind when its process is killed.
bool is_temporary_file(const std::filesystem::path& path);

}  // namespace reseed
