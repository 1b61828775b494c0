#pragma once

#include <filesystem>

#include "reseed/core/dataset.hpp"

namespace reseed {

/// Writes whole counts atomically as a compressed Cell Ranger v3 HDF5 file. A gene's id is its name.
void write_tenx_hdf5(const std::filesystem::path& path, const Expression& counts, const Texts& cells);

}  // namespace reseed
