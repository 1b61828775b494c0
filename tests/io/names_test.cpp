#include "reseed/io/names.hpp"

#include "tests/io/helpers.hpp"

namespace reseed {

TEST(Names, RepeatsGetTheLowestUnusedSuffixAsInR) {
    Texts names{"A", "A", "A.1", "A", "B", "A.1"};
    EXPECT_THAT(make_unique(names), ElementsAre(1, 3, 5));
    EXPECT_THAT(names, ElementsAre("A", "A.2", "A.1", "A.3", "B", "A.1.1"));
}

TEST(Names, IndexFindsTheFirstOfEachName) {
    Texts names = numbered("cell", 1000);
    names.emplace_back("cell7");
    const NameIndex index(names);
    for (Index position = 0; position < 1000; ++position) EXPECT_EQ(index.find(names[position]), position);
    EXPECT_EQ(index.find("cell1000"), kNoRow);
    EXPECT_THAT(index.repeats(), ElementsAre(1000));
    EXPECT_EQ(NameIndex({}).find(""), kNoRow);
}

TEST(Names, QuotedTextIsOneValidLine) {
    EXPECT_EQ(in_quotes("a\nb"), "'a b'");
    EXPECT_EQ(in_quotes(std::string(59, 'x') + "é"), "'" + std::string(59, 'x') + "...'");
}

}  // namespace reseed
