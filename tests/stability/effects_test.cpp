#include "reseed/stability/effects.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "reseed/core/random.hpp"
#include "reseed/stability/contingency.hpp"

namespace reseed {
namespace {

/// Labels as a clustering gives them: four clusters in a row with borders that wobble, two of which may merge.
struct LabelModel {
    double merge_chance = 0.3;
    std::size_t wobble = 6;
    std::size_t data_shift = 0;  ///< The most that a replicate moves each border, under all its seeds.
    double keep = 1;
    std::size_t added_wobble = 0;  ///< In the replicates alone.
};

class SimulatedDesign {
public:
    SimulatedDesign(const LabelModel& model, std::uint64_t trial, std::size_t replicates = 10)
        : model_(model), random_{trial} {
        original_ = runs(20, {40, 80, 120}, all_indices(kCells));
        model_.wobble += model.added_wobble;
        for (std::size_t replicate = 0; replicate < replicates; ++replicate) {
            Indices borders{40, 80, 120};
            for (Index& border : borders) border += random_.below(model.data_shift + 1);
            replicates_.push_back(runs(5, borders, random_.sample(kCells, model.keep * kCells)));
        }
    }

    const Partitions& original() const { return original_; }
    const std::vector<Partitions>& replicates() const { return replicates_; }
    EffectResult effects() const { return separate_effects(original_, replicates_, {.resamples = 100}); }

private:
    static constexpr std::size_t kCells = 160;

    Partitions runs(std::size_t count, const Indices& borders, const Indices& cells) {
        Partitions views;
        while (views.size() < count) {
            Labels& labels = labels_.emplace_back(kCells, kAbsent);
            for (const Index cell : cells) labels[cell] = 0;
            for (std::size_t border = random_.uniform() < model_.merge_chance ? 1 : 0; border < 3; ++border) {
                const Index from = borders[border] + random_.below(model_.wobble + 1);
                for (const Index cell : cells) labels[cell] += cell >= from ? 1 : 0;
            }
            views.emplace_back(labels);
        }
        return views;
    }

    LabelModel model_;
    Random random_;
    std::vector<Labels> labels_;
    Partitions original_;
    std::vector<Partitions> replicates_;
};

double mean_disagreement(const Partitions& firsts, const Partitions& seconds, LabelView present) {
    Numbers distances;
    for (std::size_t a = 0; a < firsts.size(); ++a) {
        Labels masked(firsts[a].begin(), firsts[a].end());
        for (std::size_t cell = 0; cell < masked.size(); ++cell) {
            if (present[cell] == kAbsent) masked[cell] = kAbsent;
        }
        for (std::size_t b = 0; b < seconds.size(); ++b) {
            if (a != b) distances.push_back(1 - adjusted_rand_index(masked, seconds[b]));
        }
    }
    return mean(distances);
}

TEST(Effects, EqualTheirDefinitionOnSharedCells) {
    const SimulatedDesign design({.data_shift = 15, .keep = 0.5}, 1);
    const EffectResult result = design.effects();
    double data = 0;
    for (std::size_t replicate = 0; replicate < 10; ++replicate) {
        const Partitions& runs = design.replicates()[replicate];
        const double original = mean_disagreement(design.original(), design.original(), runs[0]);
        const double within = mean_disagreement(runs, runs, runs[0]);
        const double together = mean_disagreement(design.original(), runs, runs[0]);
        const Effects& effects = result.replicates[replicate].effects;
        EXPECT_EQ(result.replicates[replicate].shared_cells, 80);
        EXPECT_NEAR(effects.seed_original, original, 1e-12);
        EXPECT_NEAR(effects.together, together, 1e-12);
        EXPECT_NEAR(effects.interaction, within - original, 1e-12);
        data += (together - (original + within) / 2) / 10;
    }
    EXPECT_NEAR(result.effects.data, data, 1e-12);
}

TEST(Effects, IntervalsCoverZeroWhenReplicatesAreOnlyOtherSeeds) {
    constexpr int kTrials = 200;
    // The third has a rare partition, which the original's 20 runs miss in one trial of eight.
    for (const LabelModel model : {LabelModel{0, 6}, LabelModel{0.4, 6}, LabelModel{0.1, 6}, LabelModel{0.05, 0}}) {
        int data_covered = 0;
        int interaction_covered = 0;
        Numbers estimates;
        for (int trial = 0; trial < kTrials; ++trial) {
            const EffectResult result = SimulatedDesign(model, trial).effects();
            data_covered += result.low.data <= 0 && 0 <= result.high.data ? 1 : 0;
            interaction_covered += result.low.interaction <= 0 && 0 <= result.high.interaction ? 1 : 0;
            estimates.push_back(result.effects.data);
        }
        EXPECT_GE(data_covered, 0.95 * kTrials);
        EXPECT_GE(interaction_covered, 0.95 * kTrials);
        EXPECT_LE(std::abs(mean(estimates)), 3 * std::sqrt(variance(estimates) / kTrials));
        EXPECT_LT(value_range(estimates).low, 0);
    }
}

TEST(Effects, FindAChangeThatAllSeedsOfAReplicateShare) {
    for (int trial = 0; trial < 20; ++trial) {
        EXPECT_GT(SimulatedDesign({.merge_chance = 0, .data_shift = 15}, trial).effects().low.data, 0);
    }
}

TEST(Effects, FindThatAChangeMakesTheSeedMatterMore) {
    for (int trial = 0; trial < 20; ++trial) {
        EXPECT_GT(SimulatedDesign({.merge_chance = 0, .added_wobble = 20}, trial).effects().low.interaction, 0);
    }
}

TEST(Effects, OneReplicateHasNoInterval) {
    const EffectResult result = SimulatedDesign({}, 0, 1).effects();
    EXPECT_FALSE(std::isnan(result.effects.data));
    EXPECT_TRUE(std::isnan(result.low.data));
}

TEST(Effects, NameTheCause) {
    const auto cause = [](double seed, double data, double low) {
        return name_cause({{.together = seed + data, .seed = seed, .data = data}, {.data = low}, {}, {}});
    };
    EXPECT_EQ(cause(0.002, 0.003, 0.001), Cause::neither);
    EXPECT_EQ(cause(0.1, 0.01, -0.01), Cause::seed);
    EXPECT_EQ(cause(0.1, 0.08, -0.01), Cause::unclear);
    EXPECT_EQ(cause(0.1, 0.03, 0.01), Cause::mostly_seed);
    EXPECT_EQ(cause(0.1, 0.1, 0.05), Cause::both);
    EXPECT_EQ(cause(0.02, 0.1, kMissingNumber), Cause::mostly_data);
}

}  // namespace
}  // namespace reseed
