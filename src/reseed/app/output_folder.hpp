// Guards the output folder, so that nothing else there is overwritten or mixed in without `--force`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "reseed/app/options.hpp"

namespace reseed {

/// Does nothing if the options name no folder.
class OutputFolder {
public:
    /// Throws `InputError` if the folder holds anything but this command's work. Changes nothing.
    explicit OutputFolder(const Options& options);

    /// Throws `InputError` if the work there is of another input. Otherwise creates the folder and marks it.
    void claim(const std::string& input_id);
    const std::string& claimed_input() const { return input_id_; }
    /// Removes what `claim` created, for an input that proved unusable.
    void release() const;

    /// The folder of finished work; empty if there is no output folder.
    std::filesystem::path store() const;

private:
    void require_owner(const char* field, const std::string& value, std::string_view otherwise) const;

    std::filesystem::path path_;
    std::string command_;
    std::string input_id_;
    bool force_;
    std::vector<std::filesystem::path> created_;  ///< Innermost first.
};

}  // namespace reseed
