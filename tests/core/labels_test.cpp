#include "reseed/core/labels.hpp"

#include <gmock/gmock.h>

namespace reseed {

TEST(Labels, FirstAppearanceKeepsAbsentCells) {
    EXPECT_THAT(relabel_by_first_appearance(Labels{7, kAbsent, 2, 7}), testing::ElementsAre(0, kAbsent, 1, 0));
    EXPECT_EQ(count_clusters(Labels{7, kAbsent, 2, 7}), 2);
    EXPECT_EQ(count_clusters(Labels{kAbsent}), 0);
}

TEST(Labels, FactorLevelsAreInNaturalOrder) {
    const Factor factor = make_factor(std::vector<std::string>{"10", "T2", "", "9", "T10", "9"});
    EXPECT_THAT(factor.levels, testing::ElementsAre("9", "10", "T2", "T10"));
    EXPECT_THAT(factor.codes, testing::ElementsAre(1, 2, kAbsent, 0, 3, 0));
}

}  // namespace reseed
