// One reader a format. Each gives one sample, which `read_inputs` joins with the others.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "reseed/io/hdf5_node.hpp"
#include "reseed/io/input.hpp"
#include "reseed/io/sample_files.hpp"

namespace reseed {

struct Sample {
    Dataset dataset;
    Texts gene_ids;  ///< None if the format has only names.
};

Sample read_matrix_folder(const SampleFiles& files, const ReadOptions& options);
Sample read_text_matrix(const std::filesystem::path& path, const ReadOptions& options);
Dataset read_h5ad(const Hdf5Node& root, const ReadOptions& options);
Dataset read_loom(const Hdf5Node& root, const ReadOptions& options);
Sample read_tenx_hdf5(const Hdf5Node& root, const ReadOptions& options);

/// One dataset of several samples, which have the `names`. Genes are joined by id where all have ids, else by name.
Dataset join_samples(std::vector<Sample> samples, const Texts& names);

}  // namespace reseed
