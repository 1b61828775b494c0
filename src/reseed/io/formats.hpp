// One reader a format. Each gives one sample, which `read_inputs` joins with the others.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "reseed/io/hdf5_node.hpp"
#include "reseed/io/input.hpp"

namespace reseed {

struct Sample {
    Dataset dataset;
    Texts gene_ids;  ///< None if the format has only names.
};

Sample read_tenx_hdf5(const Hdf5Node& root, const ReadOptions& options);

}  // namespace reseed
