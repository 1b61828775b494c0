#include "reseed/io/input.hpp"

#include "reseed/core/errors.hpp"
#include "reseed/core/hash.hpp"
#include "reseed/io/formats.hpp"

namespace reseed {

Dataset read_inputs(std::span<const std::filesystem::path> paths, const ReadOptions& options) {
    if (paths.size() != 1) throw InputError("Give one input.");
    const SourceFile source{paths.front().string(), hash_file(paths.front())};
    Dataset dataset = read_tenx_hdf5(Hdf5Node(paths.front()), options).dataset;
    dataset.sources.push_back(source);
    return dataset;
}

}  // namespace reseed
