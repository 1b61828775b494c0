#include "reseed/stability/matching.hpp"

#include <gtest/gtest.h>

#include <set>

#include "tests/stability/runs.hpp"

namespace reseed {
namespace {

std::size_t best_of_all_matchings(const Contingency& table) {
    Indices partner = all_indices(std::max(table.first_sizes.size(), table.second_sizes.size()));
    std::size_t best = 0;
    do {
        std::size_t total = 0;
        for (const Overlap& overlap : table.overlaps) {
            if (static_cast<Label>(partner[overlap.first]) == overlap.second) total += overlap.cells;
        }
        best = std::max(best, total);
    } while (std::next_permutation(partner.begin(), partner.end()));
    return best;
}

TEST(Matching, IsTheBestOfAllPermutations) {
    for (std::uint64_t seed = 0; seed < 500; ++seed) {
        Random random{seed};
        const std::size_t cells = 1 + random.below(80);
        const Labels first = random_labels(cells, 1 + random.below(7), random);
        const Contingency table = tabulate(first, random_labels(cells, 1 + random.below(7), random));
        Matching matching = match_clusters(table);
        ASSERT_EQ(matching.cells, best_of_all_matchings(table)) << seed;
        std::erase(matching.partner, kAbsent);
        ASSERT_EQ(std::set(matching.partner.begin(), matching.partner.end()).size(), matching.partner.size());
    }
}

TEST(Matching, CopesWithAHundredThousandClusters) {
    Labels pairs(200'000);
    Labels shifted(pairs.size());
    for (Label cell = 0; cell < std::ssize(pairs); ++cell) {
        pairs[cell] = cell / 2;
        shifted[cell] = (cell + 1) / 2;
    }
    EXPECT_EQ(match_clusters(tabulate(pairs, shifted)).cells, 100'000);
    EXPECT_EQ(match_clusters(tabulate(pairs, Labels(pairs.size(), 0))).cells, 2);
}

}  // namespace
}  // namespace reseed
