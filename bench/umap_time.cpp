// Writes an input's 30 PCs and their UMAP as raw floats, and prints the seconds that the UMAP took.
// Driven by umap_speed.py.
#include <fmt/core.h>

#include <chrono>
#include <exception>
#include <vector>

#include "bench/components.hpp"
#include "reseed/core/files.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/pipeline/umap.hpp"

namespace {

void write_floats(const std::filesystem::path& path, const reseed::Embedding& embedding) {
    const auto* bytes = reinterpret_cast<const char*>(embedding.values.data());
    reseed::write_file(path, {bytes, embedding.values.size() * sizeof(float)});
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 4) throw std::runtime_error("Usage: umap_time INPUT PCS_FILE UMAP_FILE");
    reseed::with_threads(0, [&] {
        const reseed::Embedding pcs = principal_components(argv[1]);
        const auto start = std::chrono::steady_clock::now();
        const reseed::Embedding umap = reseed::compute_umap(pcs);
        fmt::print("{}\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        write_floats(argv[2], pcs);
        write_floats(argv[3], umap);
    });
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
