#include "reseed/stability/variance.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "reseed/core/random.hpp"
#include "reseed/stability/contingency.hpp"

namespace reseed {
namespace {

/// `settings` × `seeds` runs: a setting has its own cluster count, and a seed moves a tenth of the cells.
struct SimulatedGrid {
    std::vector<Labels> runs;
    std::vector<RunGroup> groups;

    SimulatedGrid(std::size_t settings, std::size_t seeds) : runs(settings * seeds, Labels(300)), groups(settings) {
        for (std::size_t run = 0; run < runs.size(); ++run) {
            Random random{run};
            const std::size_t clusters = 3 + run / seeds;
            for (std::size_t cell = 0; cell < 300; ++cell) {
                runs[run][cell] = random.uniform() < 0.1 ? random.below(clusters) : cell * clusters / 300;
            }
            groups[run / seeds].runs.emplace_back(runs[run]);
        }
        for (RunGroup& group : groups) group.disagreement = 2 * sum_of_squares(group.runs) / (seeds - 1);
    }

    static double sum_of_squares(const Partitions& set) {
        double sum = 0;
        for (const LabelView first : set) {
            for (const LabelView second : set) sum += 1 - adjusted_rand_index(first, second);
        }
        return sum / 2 / set.size();
    }

    double between_share() const {
        double within = 0;
        for (const RunGroup& group : groups) within += sum_of_squares(group.runs);
        return 1 - within / sum_of_squares({runs.begin(), runs.end()});
    }
};

TEST(SplitDisagreement, EqualsTheSumsOfSquaresOverAllPairs) {
    const SimulatedGrid grid(3, 5);
    const DisagreementSplit split = split_disagreement(grid.groups);
    EXPECT_FALSE(split.sampled);
    EXPECT_EQ(split.pairs_across, 75);
    EXPECT_NEAR(split.between_share, grid.between_share(), 1e-12);
    EXPECT_GT(split.across, split.within);
}

TEST(SplitDisagreement, ASampleOfPairsComesClose) {
    const SimulatedGrid grid(8, 10);
    const DisagreementSplit split = split_disagreement(grid.groups, {.most_pairs = 1000});
    EXPECT_TRUE(split.sampled);
    EXPECT_NEAR(split.between_share, grid.between_share(), 0.01);
}

TEST(SplitDisagreement, HasNoShareWhenAllRunsAgree) {
    const Labels labels{0, 0, 1, 1};
    const std::vector<RunGroup> groups(2, {{labels, labels}, 0});
    EXPECT_TRUE(std::isnan(split_disagreement(groups).between_share));
}

// summary(aov(y ~ a + b, data.frame(y, a = gl(3, 4), b = gl(4, 1, 12))))
TEST(TwoWayAnova, AgreesWithAov) {
    const std::vector<Numbers> y{{.61, .58, .66, .63}, {.93, .99, .90, .97}, {.74, .70, .81, .69}};
    const TwoWayAnova anova = two_way_anova(y);
    EXPECT_NEAR(anova.rows.sum_of_squares, 0.22085, 1e-14);
    EXPECT_NEAR(anova.columns.sum_of_squares, 0.00209166666666667, 1e-14);
    EXPECT_NEAR(anova.interaction.sum_of_squares, 0.01508333333333334, 1e-14);
    EXPECT_NEAR(anova.rows.eta_squared, 0.22085 / 0.238025, 1e-13);
    EXPECT_EQ(anova.interaction.degrees, 6);
}

TEST(TwoWayAnova, SharesOutNothingWhenValuesAreEqual) {
    const std::vector<Numbers> y(3, Numbers(7, 0.1));
    EXPECT_TRUE(std::isnan(two_way_anova(y).rows.eta_squared));
}

}  // namespace
}  // namespace reseed
