#include <gtest/gtest.h>

#include <array>

#include "reseed/community/java_random.hpp"
#include "reseed/community/singletons.hpp"
#include "tests/community/plain_louvain.hpp"

namespace reseed::testing {
namespace {

constexpr std::array kSeuratAlgorithms{Algorithm::louvain, Algorithm::louvain_refined, Algorithm::slm};

void expect_plain_louvain(const Rows& rows, const Graph& graph, ClusterOptions options, std::int64_t seed) {
    options.group_singletons = false;
    Clustering expected = PlainLouvain(rows, options, seed).run();
    pool_singletons(expected.labels);
    const Clustering found = Clusterer(graph).run(options, seed);
    EXPECT_EQ(found.labels, expected.labels);
    EXPECT_EQ(found.modularity, expected.modularity);
    EXPECT_EQ(found.converged, expected.converged);
}

ClusterOptions random_louvain_options(Random& random) {
    return {.algorithm = kSeuratAlgorithms[random.below(3)],
            .resolution = std::array{0.0, 0.1, 0.8, 1.0, 2.0, 7.0, 40.0}[random.below(7)],
            .starts = static_cast<int>(1 + random.below(4)),
            .iterations = static_cast<int>(1 + random.below(5))};
}

TEST(Louvain, GivesSeuratsLabelsOnARing) {
    const Graph graph = graph_of(ring(24));
    const Clusterer clusterer(graph);
    EXPECT_EQ(digits(clusterer.run({}, 0).labels), "000001111112222223333330");
    EXPECT_EQ(digits(clusterer.run({}, 1).labels), "000001111122222333334444");
    EXPECT_EQ(digits(clusterer.run({.algorithm = Algorithm::louvain_refined}, 0).labels), "333000000111111222222333");
    EXPECT_EQ(digits(clusterer.run({.algorithm = Algorithm::slm}, 0).labels), "330000001111112222223333");
}

TEST(Louvain, EqualsThePlainVersionOnRandomGraphs) {
    for (std::uint64_t trial = 0; trial < 900; ++trial) {
        SCOPED_TRACE(trial);
        Random random{trial};
        const auto weights = static_cast<Weights>(trial % 3);
        const Rows rows = random_rows(random, 2 + random.below(trial % 50 == 0 ? 2500 : 150), weights);
        const Graph graph =
            weights != Weights::continuous && trial % 2 == 0 ? with_codes(graph_of(rows)) : graph_of(rows);
        expect_plain_louvain(rows, graph, random_louvain_options(random), static_cast<std::int32_t>(random.next()));
    }
}

TEST(Louvain, ReadsOnlyTheStrictLowerTriangleOfAStoredGraph) {
    for (std::uint64_t trial = 0; trial < 60; ++trial) {
        SCOPED_TRACE(trial);
        Random random{trial};
        const Rows rows =
            lopsided(random, random_rows(random, 20 + random.below(150), static_cast<Weights>(trial % 3)));
        expect_plain_louvain(rows, graph_of(rows, false), random_louvain_options(random), 0);
    }
}

TEST(JavaRandom, EqualsThePlainVersionWhereDrawsAreRejected) {
    JavaRandom random(-7);
    PlainJavaRandom plain(-7);
    Indices order;
    for (const Index count : {2, 3, 1024, 300'007, 5}) {
        random.permute(order, count);
        EXPECT_TRUE(
            std::ranges::equal(order, plain.permutation(count), [](Index a, Label b) { return std::cmp_equal(a, b); }));
    }
}

}  // namespace
}  // namespace reseed::testing
