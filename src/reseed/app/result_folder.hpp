// A Result on disk: summary.json, a file a table, and the report.
#pragma once

#include <filesystem>
#include <vector>

#include "reseed/app/result.hpp"

namespace reseed {

/// Replaces the result in `folder`, if there is one. No file under a final name is ever half written.
void save_result(const Result& result, const std::filesystem::path& folder);

/// The files that `save_result` would write or remove.
std::vector<std::filesystem::path> files_replaced(const Result& result, const std::filesystem::path& folder);

/// `save_result` for a folder that the user names later, which is guarded like a command's output folder.
void save_result_as(const Result& result, const std::filesystem::path& folder, bool force);

/// Throws `InputError` if `folder` holds no result, a damaged one, or one from a later release.
Result load_result(const std::filesystem::path& folder, bool with_labels = true);

}  // namespace reseed
