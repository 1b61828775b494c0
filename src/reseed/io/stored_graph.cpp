#include <algorithm>

#include "reseed/core/errors.hpp"
#include "reseed/core/words.hpp"
#include "reseed/io/checked_matrix.hpp"
#include "reseed/io/sparse_rows.hpp"
#include "reseed/io/stored_matrix.hpp"

namespace reseed {
namespace {

void drop_zero_weights(Graph& graph) {
    std::size_t kept = 0;
    for (std::size_t node = 0, edge = 0; node < graph.nodes(); ++node) {
        for (; edge < graph.offsets[node + 1]; ++edge) {
            graph.targets[kept] = graph.targets[edge];
            graph.weights[kept] = graph.weights[edge];
            kept += graph.weights[edge] != 0 ? 1 : 0;
        }
        graph.offsets[node + 1] = kept;
    }
    graph.targets.resize(kept);
    graph.weights.resize(kept);
}

/// In a symmetric graph whose lists ascend, the edges into a node arrive in the order of its own list.
bool is_simple(const Graph& graph) {
    Offsets next = graph.offsets;
    for (Index node = 0; node < graph.nodes(); ++node) {
        for (std::size_t edge = graph.offsets[node]; edge < graph.offsets[node + 1]; ++edge) {
            const Index target = graph.targets[edge];
            const std::size_t back = next[target]++;
            if (target == node || (edge > graph.offsets[node] && target <= graph.targets[edge - 1])) return false;
            if (back >= graph.offsets[target + 1] || graph.targets[back] != node) return false;
            if (graph.weights[back] != graph.weights[edge]) return false;
        }
    }
    return true;
}

Graph stored_edges(const CheckedMatrix& input) {
    Graph graph;
    const std::size_t nodes = input.stored().cells;
    input.require_memory(input.stored().values->size(), sizeof(Index) + sizeof(double));
    graph.targets.resize(input.stored().values->size());
    graph.weights.resize(graph.targets.size());
    if (input.stored().indices) {
        graph.offsets = input.offsets();
        input.read_indices(0, graph.targets);
    } else {
        for (std::size_t node = 1; node <= nodes; ++node) graph.offsets.push_back(node * nodes);
        for (std::size_t edge = 0; edge < graph.edges(); ++edge) graph.targets[edge] = edge % nodes;
    }
    input.read_values(0, std::span(graph.weights));
    return graph;
}

}  // namespace

Graph to_graph(const StoredMatrix& stored, std::string_view source) {
    if (stored.cells != stored.columns) {
        throw InputError("{} is no graph of cells: it has {} and {}.", source, counted(stored.cells, "row"),
                         counted(stored.columns, "column"));
    }
    Graph graph = stored_edges(CheckedMatrix(stored, source));
    drop_zero_weights(graph);
    if (const auto lightest = std::ranges::min_element(graph.weights); graph.edges() > 0 && *lightest < 0) {
        throw InputError("{} has the negative weight {} at cell {}, but weights must be similarities.", source,
                         *lightest, with_commas(graph.targets[lightest - graph.weights.begin()] + 1));
    }
    graph.simple = is_simple(graph);
    if (!stored.by_cell && !graph.simple) {
        const Buffer<Index> rows = std::move(graph.targets);
        const Buffer<Index> columns = expand_offsets(graph.offsets);
        graph.offsets = offsets_by_row(rows, stored.cells);
        graph.targets = group_by_row(columns, rows, graph.offsets);
        graph.weights = group_by_row(graph.weights, rows, graph.offsets);
        graph.simple = is_simple(graph);
    }
    return graph;
}

}  // namespace reseed
