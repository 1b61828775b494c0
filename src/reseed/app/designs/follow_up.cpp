#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "reseed/app/designs/grid.hpp"

namespace reseed {
namespace {

std::string shell_word(const std::string& text) {
    constexpr const char* kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    if (!text.empty() && text.find_first_not_of(kPlain) == std::string::npos) return text;
    std::string quoted = "'";
    for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    return quoted + "'";
}

/// Those that choose the data and the pipeline, as opposed to the extent of the job and where it runs.
Arguments options_to_carry(const Setup& setup) {
    constexpr std::array<std::string_view, 10> kOfTheJob{"output", "force", "threads",    "memory", "shard",
                                                         "only",   "seeds", "resolution", "dims",   "k"};
    Arguments carried;
    for (const OptionSpec& spec : option_specs(Command::run)) {
        const auto given = setup.options.given.find(spec.name);
        if (given != setup.options.given.end() && std::ranges::count(kOfTheJob, spec.name) == 0) carried.insert(*given);
    }
    if (setup.stored_labels) carried["key"] = setup.options.key;
    return carried;
}

}  // namespace

std::string follow_up_command(const Setup& setup, const Run& run) {
    if (setup.inputs.empty()) return "";
    std::string command = "reseed run";
    for (const std::string& input : setup.inputs)
        command += " " + shell_word(input.starts_with('-') ? "./" + input : input);
    for (const auto& [name, value] : options_to_carry(setup)) {
        command += fmt::format(" --{}{}{}", name, value.starts_with('-') ? '=' : ' ', shell_word(value));
    }
    if (setup.origin.graph == nullptr) {
        command += fmt::format(" --dims {}", run.graph.dims);
        if (setup.options.was_given("k")) command += fmt::format(" --k {}", run.graph.k);
    }
    return fmt::format("{0} --resolution {1} -o run_res{1}", command, run.cluster.resolution);
}

}  // namespace reseed
