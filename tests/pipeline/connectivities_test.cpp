#include "reseed/pipeline/connectivities.hpp"

#include <fstream>
#include <map>
#include <string>

#include "tests/pipeline/neighbor_cases.hpp"

namespace reseed {
namespace {

using WeightsByPair = std::map<std::pair<Index, Index>, double>;

WeightsByPair exact_connectivities(const Embedding& embedding, int k) {
    const Graph graph = build_connectivities(find_neighbors(embedding, {.k = k, .method = NeighborMethod::exact}));
    WeightsByPair weights;
    for (Index cell = 0; cell < graph.nodes(); ++cell) {
        for (std::size_t edge = graph.offsets[cell]; edge < graph.offsets[cell + 1]; ++edge) {
            EXPECT_TRUE(edge == graph.offsets[cell] || graph.targets[edge - 1] < graph.targets[edge]);
            weights[{cell, graph.targets[edge]}] = graph.weight(edge);
        }
    }
    return weights;
}

TEST(Connectivities, AreScanpys) {
    const WeightsByPair weights = exact_connectivities(reference_embedding(30, 8), 6);
    std::ifstream file(RESEED_TEST_DATA "/graphs/connectivities.tsv");
    std::string header;
    std::getline(file, header);
    std::size_t edges = 0;
    Index cell = 0, other = 0;
    for (double weight = 0; file >> cell >> other >> weight; edges += 2)
        EXPECT_NEAR(weights.at({cell, other}), weight, 1e-5);
    EXPECT_EQ(weights.size(), edges);
}

TEST(Connectivities, AreSymmetricSinglePrecisionChancesEvenAmongIdenticalCells) {
    for (const Embedding& embedding :
         {blob_embedding(700, 10), blob_embedding(700, 2, 1), Embedding(20, 2), blob_embedding(3, 1)}) {
        const WeightsByPair weights = exact_connectivities(embedding, embedding.cells == 3 ? 2 : 15);
        EXPECT_GE(weights.size(), embedding.cells);
        for (const auto& [ends, weight] : weights) {
            ASSERT_NE(ends.first, ends.second);
            ASSERT_TRUE(weight > 0 && weight <= 1 && static_cast<float>(weight) == weight) << weight;
            ASSERT_EQ(weights.at({ends.second, ends.first}), weight);
        }
    }
}

}  // namespace
}  // namespace reseed
