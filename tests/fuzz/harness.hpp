#pragma once

#include <tbb/global_control.h>

#include <cstdlib>
#include <fstream>
#include <functional>

#include "reseed/core/errors.hpp"
#include "reseed/io/names.hpp"
#include "tests/support/broken_promise.hpp"
#include "tests/support/scratch_folder.hpp"

namespace reseed {

inline void require(bool holds) {
    if (!holds) std::abort();
}

inline std::filesystem::path put_file(const char* name, std::string_view content) {
    static const ScratchFolder folder;
    std::ofstream(folder.path() / name, std::ios::binary) << content;
    return folder.path() / name;
}

/// A reader may refuse its input with one line of valid text. Anything else that it throws is a finding.
inline void attempt(const std::function<void()>& read) {
    static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    try {
        read();
    } catch (const InputError& error) {
        const std::string_view message = error.what();
        require(valid_text_length(message) == message.size() && !contains(message, "\n"));
    }
}

inline void check_dataset(const Dataset& dataset) { require(broken_promise(dataset).empty()); }

}  // namespace reseed
