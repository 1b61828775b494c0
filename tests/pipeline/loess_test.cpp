#include "reseed/pipeline/loess.hpp"

#include <gmock/gmock.h>

#include <fstream>

namespace reseed {
namespace {

class LoessCase : public testing::TestWithParam<std::string> {};

TEST_P(LoessCase, MatchesR) {
    std::ifstream file(RESEED_TEST_DATA "/loess.tsv");
    std::string name;
    std::getline(file, name);
    Numbers xs;
    Numbers ys;
    Numbers expected;
    for (double x = 0, y = 0, fitted = 0; file >> name >> x >> y >> fitted;) {
        if (name != GetParam()) continue;
        xs.push_back(x);
        ys.push_back(y);
        expected.push_back(fitted);
    }
    ASSERT_FALSE(expected.empty());
    EXPECT_THAT(fit_loess(xs, ys, 0.3), testing::Pointwise(testing::DoubleNear(1e-11), expected));
}

INSTANTIATE_TEST_SUITE_P(Loess, LoessCase, testing::Values("smooth", "tied", "singular", "small"));

TEST(Loess, OneDistinctValueGivesTheMean) {
    EXPECT_THAT(fit_loess(Numbers(4, 2.5), Numbers{1, 2, 3, 6}, 0.3), testing::Each(testing::DoubleNear(3, 1e-12)));
    EXPECT_THAT(fit_loess(Numbers{0}, Numbers{7}, 0.3), testing::ElementsAre(testing::DoubleNear(7, 1e-12)));
    EXPECT_TRUE(fit_loess({}, {}, 0.3).empty());
}

}  // namespace
}  // namespace reseed
