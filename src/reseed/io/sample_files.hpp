// From the paths that the user gave to the files of each sample, by their names and first bytes alone.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "reseed/io/input.hpp"

namespace reseed {

enum class Container : std::uint8_t { hdf5, matrix_market, text };

struct SampleFiles {
    std::string name;
    Container container = Container::text;
    std::filesystem::path matrix;
    std::filesystem::path barcodes;  ///< Like `features`, only beside a Matrix Market file.
    std::filesystem::path features;
};

/// At least one sample, each with a name of its own. A notice says what was taken from a folder that left a choice.
std::vector<SampleFiles> find_samples(std::span<const std::filesystem::path> paths, const ReadOptions& options,
                                      Notices& notices);

}  // namespace reseed
