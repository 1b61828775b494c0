#include "reseed/core/hash.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <fstream>
#include <memory>

#include "reseed/core/errors.hpp"
#include "reseed/core/progress.hpp"

namespace reseed {
namespace {

std::string hexadecimal(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

}  // namespace

std::string hash_bytes(std::span<const std::byte> bytes) {
    return hexadecimal(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string hash_of(const SparseMatrix& matrix) {
    return hash_values(std::to_string(matrix.genes) + hash_values(matrix.offsets) + hash_values(matrix.columns) +
                       hash_values(matrix.values));
}

std::string hash_of(const Embedding& embedding) {
    return hash_values(std::to_string(embedding.dims) + hash_values(embedding.values));
}

std::string hash_of(const Graph& graph) {
    return hash_values(hash_values(graph.offsets) + hash_values(graph.targets) + hash_values(graph.weights) +
                       hash_values(graph.codes));
}

std::string hash_of(const std::vector<std::string>& names) {
    std::string joined;
    for (const std::string& name : names) joined.append(name).push_back('\0');
    return hash_values(joined);
}

std::string hash_file(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw InputError("{} cannot be opened for reading.", path.string());
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
    XXH3_128bits_reset(state.get());
    std::vector<char> block(std::size_t{1} << 18);
    while (file) {
        check_cancelled();
        file.read(block.data(), static_cast<std::streamsize>(block.size()));
        XXH3_128bits_update(state.get(), block.data(), static_cast<std::size_t>(file.gcount()));
    }
    return hexadecimal(XXH3_128bits_digest(state.get()));
}

}  // namespace reseed
