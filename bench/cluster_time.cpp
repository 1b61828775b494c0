// Writes the seed-0 SNN graph of some counts in Matrix Market format, and prints the seconds that Louvain with ten
// starts takes a seed on one thread. Driven by clustering.py.
#include <fmt/core.h>

#include <chrono>
#include <exception>
#include <iterator>
#include <string>

#include "bench/components.hpp"
#include "reseed/community/cluster.hpp"
#include "reseed/core/files.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/pipeline/cell_graph.hpp"

namespace {

void write_lower_triangle(const std::filesystem::path& path, const reseed::Graph& graph) {
    std::string text =
        fmt::format("%%MatrixMarket matrix coordinate real symmetric\n{0} {0} {1}\n", graph.nodes(), graph.edges() / 2);
    for (std::size_t node = 0; node < graph.nodes(); ++node) {
        for (std::size_t edge = graph.offsets[node]; edge < graph.offsets[node + 1]; ++edge) {
            if (graph.targets[edge] < node) continue;
            fmt::format_to(std::back_inserter(text), "{} {} {}\n", graph.targets[edge] + 1, node + 1,
                           graph.weight(edge));
        }
    }
    reseed::write_file(path, text);
}

/// Each seed prepares the graph anew, as it must when every seed has a graph of its own.
double seconds_a_seed(const reseed::Graph& graph, int seeds) {
    const auto start = std::chrono::steady_clock::now();
    for (int seed = 0; seed < seeds; ++seed) reseed::Clusterer(graph).run({}, seed);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / seeds;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 4 || std::stoi(argv[3]) < 1) throw std::runtime_error("Usage: cluster_time COUNTS GRAPH.mtx SEEDS");
    reseed::Graph graph;
    reseed::with_threads(0, [&] { graph = reseed::GraphBuilder(principal_components(argv[1]), {}).build(0); });
    write_lower_triangle(argv[2], graph);
    reseed::with_threads(1, [&] { fmt::print("{}\n", seconds_a_seed(graph, std::stoi(argv[3]))); });
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
