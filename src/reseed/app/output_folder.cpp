#include "reseed/app/output_folder.hpp"

#include <algorithm>

#include "reseed/app/result.hpp"
#include "reseed/app/spelling.hpp"
#include "reseed/core/errors.hpp"
#include "reseed/core/files.hpp"

namespace reseed {
namespace {

constexpr const char* kStoreName = "store";
constexpr const char* kOwnerName = "owner.json";

/// The command and input of the finished result and of the stored work, each if it is there.
std::vector<Json> owners_of(const std::filesystem::path& folder) {
    std::vector<Json> owners;
    for (const auto& path : {folder / "summary.json", folder / kStoreName / kOwnerName}) {
        const Json record = Json::parse(read_file(path).value_or(""), nullptr, false);
        if (record.is_object() && record.contains("format_version") && record.contains("input_id")) {
            if (record["format_version"] > kFormatVersion) {
                throw InputError("{} was written by a later release of reseed; choose another folder.",
                                 folder.string());
            }
            owners.push_back(record);
        }
    }
    return owners;
}

/// Another shard may be part of the way through claiming the folder.
bool is_unused(const std::filesystem::path& folder) {
    const auto harmless = [](const std::filesystem::directory_entry& entry) {
        return is_temporary_file(entry.path()) ||
               (entry.path().filename() == kStoreName && entry.is_directory() && is_unused(entry.path()));
    };
    return std::all_of(std::filesystem::directory_iterator(folder), std::filesystem::directory_iterator(), harmless);
}

/// Not even a broken link is there.
bool is_vacant(const std::filesystem::path& path) {
    std::error_code ignored;
    return !path.empty() &&
           std::filesystem::symlink_status(path, ignored).type() == std::filesystem::file_type::not_found;
}

}  // namespace

OutputFolder::OutputFolder(const Options& options)
    : path_(options.output), command_(name_of(options.command)), force_(options.force) {
    std::error_code unreachable;  // Reported by `claim`.
    if (path_.empty() || !std::filesystem::exists(path_, unreachable)) return;
    if (!std::filesystem::is_directory(path_))
        throw InputError("{} is a file, but the output is a folder.", path_.string());
    make_writable_folder(path_);
    if (force_ || is_unused(path_)) return;
    if (owners_of(path_).empty() && !std::filesystem::exists(store() / kOwnerName)) {
        throw InputError("{} holds other files; choose a new folder, or pass --force to write there.", path_.string());
    }
    require_owner("command", command_, "another command");
}

void OutputFolder::claim(const std::string& input_id) {
    input_id_ = input_id;
    if (path_.empty()) return;
    if (!force_) require_owner("input_id", input_id, "another input");
    for (auto folder = store(); is_vacant(folder); folder = folder.parent_path()) created_.push_back(folder);
    make_writable_folder(path_);
    make_writable_folder(store());
    const Json owner{{"format_version", kFormatVersion}, {"command", command_}, {"input_id", input_id}};
    write_file(store() / kOwnerName, owner.dump() + "\n");
}

void OutputFolder::release() const {
    if (created_.empty()) return;
    std::error_code ignored;
    std::filesystem::remove_all(store(), ignored);
    for (const auto& folder : created_) std::filesystem::remove(folder, ignored);
}

std::filesystem::path OutputFolder::store() const { return path_.empty() ? path_ : path_ / kStoreName; }

void OutputFolder::require_owner(const char* field, const std::string& value, std::string_view otherwise) const {
    for (const Json& owner : owners_of(path_)) {
        if (owner.value(field, Json()) == value) continue;
        throw InputError("{} holds the result of {}; choose a new folder, or pass --force to replace it.",
                         path_.string(), otherwise);
    }
}

}  // namespace reseed
