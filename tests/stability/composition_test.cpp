#include "reseed/stability/composition.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "reseed/stability/verdict.hpp"
#include "tests/stability/runs.hpp"

namespace reseed {
namespace {

struct CountedStudy {
    Labels clusters;
    SampleDesign design{{}, {true, true, true, false, false, false}};

    CountedStudy() {
        const std::vector<Indices> counts{{30, 42, 35, 10, 14, 8}, {50, 40, 61, 70, 66, 90}, {20, 18, 24, 20, 0, 22}};
        for (Label cluster = 0; cluster < 3; ++cluster) {
            for (Label sample = 0; sample < 6; ++sample) {
                clusters.insert(clusters.end(), counts[cluster][sample], cluster);
                design.sample_of_cell.resize(clusters.size(), sample);
            }
        }
    }

    std::vector<CompositionShift> shifts(const std::vector<Labels>& runs) const {
        const Assessment found = assess_runs(views_of(runs), clusters);
        return compare_composition(found.histories, found.consensus, design);
    }
};

TEST(Composition, AgreesWithR) {
    const CountedStudy study;
    const auto shifts = study.shifts({study.clusters, study.clusters});
    // With p = (count + 0.5) / (total + 1): log2(mean(a) / mean(b)), t.test(qlogis(a), qlogis(b)) and p.adjust(, "BH").
    EXPECT_NEAR(shifts[0].ratio, 1.524486885994193, 1e-12);
    EXPECT_NEAR(shifts[1].ratio, -0.685814822812693, 1e-12);
    EXPECT_NEAR(shifts[0].p_value, 0.025356339155162, 1e-12);
    EXPECT_NEAR(shifts[0].p_adjusted, 0.038034508732743, 1e-12);
    EXPECT_NEAR(shifts[2].p_adjusted, 0.419352567362133, 1e-12);
    EXPECT_NEAR(shifts[0].leave_one_out.low, 1.25943109079511, 1e-12);
    EXPECT_NEAR(shifts[0].leave_one_out.high, 1.95928056888039, 1e-12);
    // The ratio ± qt(0.975, Welch's degrees) * sqrt(var(a) / 3 / mean(a)^2 + var(b) / 3 / mean(b)^2) / log(2).
    EXPECT_NEAR(shifts[0].sample_interval.low, 0.082971086973482, 1e-10);
    EXPECT_NEAR(shifts[0].sample_interval.high, 2.966002685014905, 1e-10);
    EXPECT_EQ(shifts[0].significant, 1);
    EXPECT_EQ(shifts[2].significant, 0);
}

TEST(Composition, RunsThatLackTheClusterAreCountedApart) {
    const CountedStudy study;
    Labels merged = study.clusters;
    std::ranges::replace(merged, 0, 1);
    const auto shifts = study.shifts({study.clusters, merged, study.clusters, study.clusters});
    EXPECT_EQ(shifts[0].runs, 3);
    EXPECT_EQ(shifts[0].seed_range.low, shifts[0].ratio);
    EXPECT_EQ(shifts[1].runs, 4);
    EXPECT_EQ(shifts[1].significant, 0.75);
    EXPECT_GT(shifts[1].seed_range.high, -0.2);
}

TEST(Composition, WithoutReplicatesThereIsARatioAndNoTest) {
    CountedStudy study;
    for (Label& sample : study.design.sample_of_cell) sample /= 3;
    study.design.in_first = {true, false};
    const CompositionShift shift = study.shifts({study.clusters, study.clusters})[0];
    EXPECT_DOUBLE_EQ(shift.ratio, std::log2((107.5 / 321) / (32.5 / 301)));
    EXPECT_THAT((Numbers{shift.p_value, shift.significant, shift.sample_interval.low, shift.leave_one_out.low}),
                testing::Each(testing::IsNan()));
}

}  // namespace
}  // namespace reseed
