#include "reseed/app/options.hpp"

#include <gmock/gmock.h>

#include "reseed/app/option_values.hpp"

namespace reseed {

TEST(Options, SeedsAreACountOrRanges) {
    EXPECT_THAT(parse_seeds("3"), testing::ElementsAre(0, 1, 2));
    EXPECT_THAT(parse_seeds("4-6"), testing::ElementsAre(4, 5, 6));
    EXPECT_THAT(parse_seeds("9, 2-3,9"), testing::ElementsAre(9, 2, 3));
    for (const char* bad : {"0", "-1", "3-1", "1.5", "1-", "1,,2", "5001", "0-4294967296"}) {
        EXPECT_THROW(parse_seeds(bad), InputError) << bad;
    }
}

TEST(Options, SizesHaveUnits) {
    EXPECT_EQ(parse_bytes("500M"), 500'000'000);
    EXPECT_EQ(parse_bytes("1.5 gb"), 1'500'000'000);
    EXPECT_EQ(parse_bytes("2GiB"), std::size_t{2} << 30);
    EXPECT_THROW(parse_bytes("8 bananas"), InputError);
}

TEST(Options, DefaultsAreSeuratsAndDependOnTheCommand) {
    const Options run = parse_options(Command::run, {});
    EXPECT_EQ(run.seeds.size(), 100);
    EXPECT_THAT(run.resolution, testing::ElementsAre(0.8));
    EXPECT_THAT(run.dims, testing::ElementsAre(30));
    EXPECT_EQ(run.cluster, ClusterOptions());
    EXPECT_EQ(run.graph_options, GraphOptions());
    EXPECT_EQ(run.parts.size(), spellings(Part()).size());

    const Options sweep = parse_options(Command::sweep, {{"k", "30,10,30"}});
    EXPECT_EQ(sweep.seeds.size(), 20);
    EXPECT_THAT(sweep.k, testing::ElementsAre(10, 30));
    EXPECT_THROW(parse_options(Command::audit, {{"qc", "paper"}}), InputError);
}

}  // namespace reseed
