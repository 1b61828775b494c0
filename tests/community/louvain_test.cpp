#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "reseed/community/java_random.hpp"
#include "reseed/community/layout.hpp"
#include "reseed/community/local_moving.hpp"
#include "reseed/community/singletons.hpp"
#include "reseed/community/survey.hpp"
#include "tests/community/plain_louvain.hpp"
#include "tests/support/processors.hpp"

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

// Contests that rounded weights cannot settle: near ties, and edges far lighter than one unit.
TEST(Louvain, EqualsThePlainVersionWhereRoundingHidesTheWinner) {
    for (std::uint64_t trial = 0; trial < 300; ++trial) {
        SCOPED_TRACE(trial);
        Random random{trial};
        Rows rows = random_rows(random, 20 + random.below(200), Weights::equal);
        for (Index node = 0; node < rows.size(); ++node) {
            for (const auto& edge : rows[node]) {
                join(rows, node, edge.first,
                     trial % 2 == 0 ? 1 + 1e-4 * random.uniform() : std::pow(1e-7, random.uniform()));
            }
        }
        if (trial % 3 == 0) join(rows, 0, 1, 2e4);
        expect_plain_louvain(rows, graph_of(rows), random_louvain_options(random), 0);
    }
}

// With weights that are multiples of one number, many clusters differ only in how their strengths were rounded.
TEST(Louvain, EqualsThePlainVersionWhereRoundingBreaksTies) {
    for (std::uint64_t trial = 0; trial < 300; ++trial) {
        SCOPED_TRACE(trial);
        Random random{trial};
        Rows rows(50 + random.below(200));
        const double weight = random.uniform();
        for (std::size_t node = 0; node < rows.size(); ++node) {
            join(rows, node, (node + 1) % rows.size(), weight * (1 + random.below(2)));
            if (random.below(2) == 0)
                join(rows, node, random.below(2) == 0 ? (node + 2) % rows.size() : (node + 3) % rows.size(), weight);
        }
        expect_plain_louvain(rows, graph_of(rows), random_louvain_options(random), 0);
    }
}

// A light clique makes the lists long on average, so that penalties of many units pass for small. Later Moves
// would join the whole ring, and hide a wrong choice.
TEST(Louvain, EqualsThePlainVersionWherePenaltiesAreTooSmallToRead) {
    for (std::uint64_t trial = 0; trial < 100; ++trial) {
        SCOPED_TRACE(trial);
        Random random{trial};
        Rows rows(300);
        for (std::size_t node = 0; node < 200; ++node) join(rows, node, (node + 1) % 200, 1 + 1e-5 * random.uniform());
        for (std::size_t node = 200; node < rows.size(); ++node) {
            for (std::size_t other = 200; other < node; ++other) join(rows, node, other, 1e-4);
        }
        PlainLouvain plain(rows, {.resolution = 3e-4 * random.uniform()}, 0);
        const Graph graph = graph_of(rows);
        JavaRandom order(0);
        Membership found{counting(rows.size())};
        move_nodes({graph, plain.strengths()}, plain.penalty(), order, found);
        EXPECT_EQ(found.labels, plain.first_move());
    }
}

TEST(Louvain, EqualsThePlainVersionWhereClustersShareTheirRunningTotals) {
    for (std::uint64_t trial = 0; trial < 6; ++trial) {
        SCOPED_TRACE(trial);
        Random random{trial};
        const Rows rows = random_rows(random, 3 * kTotals, static_cast<Weights>(trial % 3));
        expect_plain_louvain(rows, graph_of(rows), {.starts = 1, .iterations = 1}, 0);
    }
}

void expect_plain_louvain_on_a_circle(std::size_t nodes, double other_weight) {
    Random random{5};
    Indices circle = all_indices(nodes);
    random.shuffle(circle);
    Rows rows(circle.size());
    for (std::size_t place = 0; place + 20 < circle.size(); ++place) {
        for (int edge = 0; edge < 2; ++edge)
            join(rows, circle[place], circle[place + 1 + random.below(12)],
                 std::array{1.0, other_weight, 1.7}[random.below(3)]);
    }
    expect_plain_louvain(rows, with_codes(graph_of(rows)), {.resolution = 3, .starts = 1, .iterations = 2}, 1);
}

TEST(Louvain, EqualsThePlainVersionOnAGraphThatIsLaidOutAnewAndWhoseWeightsRoundAlike) {
    expect_plain_louvain_on_a_circle(kLeastNodesToLayOut + 7, 1 + 1e-9);
}

TEST(Louvain, EqualsThePlainVersionOnAGraphBeyondTheCache) {
    expect_plain_louvain_on_a_circle(kLeastNodesOutOfCache + 7, 2);
}

TEST(Louvain, IsTheSameOnAnyProcessor) {
    Random random{2};
    const Graph graph = with_codes(graph_of(random_rows(random, 1500, Weights::jaccard)));
    for (const Algorithm algorithm : kSeuratAlgorithms) {
        expect_same_on_any_processor(
            [&] { return Clusterer(graph).run({.algorithm = algorithm, .starts = 2, .iterations = 3}, 0); });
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
    for (const Index count : {2, 3, 1024, 300'007, 5}) {
        const Indices order = random.permuted(all_indices(count));
        EXPECT_TRUE(
            std::ranges::equal(order, plain.permutation(count), [](Index a, Label b) { return std::cmp_equal(a, b); }));
    }
}

}  // namespace
}  // namespace reseed::testing
