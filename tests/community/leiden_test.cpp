#include <gtest/gtest.h>

#include <array>

#include "tests/community/plain_leiden.hpp"

namespace reseed::testing {
namespace {

std::string leiden_digits(const Rows& rows, LeidenFlavor flavor, double resolution, int iterations, std::int64_t seed) {
    const Graph graph = graph_of(rows);
    return digits(Clusterer(graph).run({Algorithm::leiden, flavor, resolution, 1, iterations}, seed).labels);
}

Rows ring_with_chords() {
    Rows rows(24);
    for (int node = 0; node < 24; ++node) {
        join(rows, node, (node + 1) % 24, (1 + node % 5) / 256.0);
        join(rows, node, (node + 3) % 24, (1 + node % 3) / 256.0);
    }
    return rows;
}

/// scanpy does not sort the entries of a row.
Graph with_shuffled_lists(Random& random, const Graph& graph) {
    Indices order = all_indices(graph.edges());
    for (std::size_t node = 0; node < graph.nodes(); ++node) {
        random.shuffle({order.data() + graph.offsets[node], order.data() + graph.offsets[node + 1]});
    }
    Graph shuffled = graph;
    for (std::size_t edge = 0; edge < order.size(); ++edge) {
        shuffled.targets[edge] = graph.targets[order[edge]];
        shuffled.weights[edge] = graph.weights[order[edge]];
    }
    return shuffled;
}

TEST(Leiden, GivesTheLabelsOfScanpysIgraphFlavor) {
    EXPECT_EQ(leiden_digits(ring(24), LeidenFlavor::igraph, 1, 2, 0), "000111122223333444455550");
    EXPECT_EQ(leiden_digits(ring(24), LeidenFlavor::igraph, 1, -1, 0), "000111122223333444455550");
    EXPECT_EQ(leiden_digits(ring_with_chords(), LeidenFlavor::igraph, 3, 2, 42), "012222333445665567777110");
    EXPECT_EQ(leiden_digits(ring_with_chords(), LeidenFlavor::igraph, 1, 2, 112), "011111222222222233333000");
    EXPECT_EQ(leiden_digits(ring(24), LeidenFlavor::igraph_legacy, 1, 1, 0), "000111111222222333333000");
}

TEST(Leiden, GivesTheLabelsOfScanpysLeidenalgFlavor) {
    EXPECT_EQ(leiden_digits(ring(24), LeidenFlavor::leidenalg, 1, -1, 0), "444411111333332222200000");
    EXPECT_EQ(leiden_digits(ring_with_chords(), LeidenFlavor::leidenalg, 1, -1, 1), "400000111112222233333444");
    EXPECT_EQ(leiden_digits(ring(24), LeidenFlavor::leidenalg_legacy, 1, -1, 0), "000011111444433332222200");
    EXPECT_EQ(leiden_digits(ring_with_chords(), LeidenFlavor::leidenalg_legacy, 1, -1, 1), "400000333331111122222444");
}

TEST(Leiden, EqualsThePlainVersionOnRandomGraphs) {
    for (std::uint64_t trial = 0; trial < 900; ++trial) {
        SCOPED_TRACE(trial);
        Random random{trial};
        const Rows rows =
            random_rows(random, 2 + random.below(trial % 100 < 3 ? 600 : 100), static_cast<Weights>(random.below(3)));
        Graph graph =
            trial % 2 == 0 ? graph_of(rows) : with_shuffled_lists(random, graph_of(lopsided(random, rows), false));
        if (random.below(2) == 0) {  // Light edges make the refinement's draws matter.
            for (double& weight : graph.weights) weight /= 100;
        }
        const ClusterOptions options{.algorithm = Algorithm::leiden,
                                     .flavor = static_cast<LeidenFlavor>(random.below(4)),
                                     .resolution = std::array{0.1, 0.5, 1.0, 2.0, 7.0}[random.below(5)],
                                     .iterations = std::array{1, 2, 3, -1}[random.below(4)]};
        const Index seed = random.below(50);
        EXPECT_EQ(Clusterer(graph).run(options, seed).labels, PlainLeiden(graph, options, seed).run());
    }
}

}  // namespace
}  // namespace reseed::testing
