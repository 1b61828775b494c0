#include "reseed/experiment/store.hpp"

#include <fmt/core.h>

#include "reseed/core/files.hpp"
#include "reseed/core/hash.hpp"

namespace reseed {
namespace {

std::string entry_key(std::string_view description) {
    return hash_values(fmt::format("version {}; {}", kAlgorithmVersion, description));
}

/// Covers the key too, so that an entry under the wrong name counts as damaged.
std::string entry_checksum(const std::string& key, std::string_view content) {
    return hash_values(key + hash_values(content));
}

}  // namespace

std::optional<std::string> Store::find(std::string_view description) const {
    if (!enabled()) return std::nullopt;
    const std::string key = entry_key(description);
    auto entry = read_file(folder_ / key);
    if (!entry) return std::nullopt;
    const std::string checksum = entry->substr(0, key.size());
    entry->erase(0, checksum.size());
    if (checksum == entry_checksum(key, *entry)) return entry;
    ++damaged_;
    return std::nullopt;
}

void Store::keep(std::string_view description, std::string_view content) const {
    if (!enabled()) return;
    const std::string key = entry_key(description);
    write_file(folder_ / key, entry_checksum(key, content).append(content));
}

}  // namespace reseed
