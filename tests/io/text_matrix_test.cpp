#include "reseed/io/gzip.hpp"
#include "tests/io/helpers.hpp"

namespace reseed {

using TextMatrix = FileTest;

TEST_F(TextMatrix, EveryLayoutGivesTheSameCounts) {
    for (const std::string& text : Texts{
             "gene,007,c2\nNA,1,0\nnan,0,70000\n1-Mar,2,3\n",
             "## BD, version 1\n####\nCell_Index,NA,CD19|pAbO,nan,1-Mar\n007,1,9,0,2\nc2,0,9,70000,3\n",
             gzip("Gene\t007\tc2\r\nNA\t1.0\t0.0\r\nnan\t0\t7e+04\r\n1-Mar\t2\t3\r\n"),
             "ensembl;symbol;007;c2\ni;NA;1,0;0\nj;nan;0;70000\nk;1-Mar;2;3\n",
             "gene\tcell\tcount\nNA\t007\t1\nnan\tc2\t70000\n1-Mar\tc2\t3\n1-Mar\t007\t2\n",
         }) {
        const Dataset dataset = read({write("m", text)});
        EXPECT_THAT(dataset.cells, ElementsAre("007", "c2")) << text;
        EXPECT_THAT(dataset.expression->genes, ElementsAre("NA", "nan", "1-Mar")) << text;
        EXPECT_EQ(dataset.expression->matrix, sparse_of({{1, 0, 2}, {0, 70'000, 3}})) << text;
    }
}

TEST_F(TextMatrix, OrientationComesFromTheNamesOrTheOption) {
    EXPECT_THAT(read({write("m", "\"AAACCTG-1\" \"AAACGGG-1\"\n\"x\" 1 2\n")}).expression->genes, ElementsAre("x"));
    EXPECT_THAT(read({write("m", ",Actb,y\nw,1,2\n")}).cells, ElementsAre("w"));
    const auto unclear = write("m", ",a,b\nx,1,2\n");
    EXPECT_THAT(refused({unclear}), HasSubstr("--rows genes or --rows cells"));
    EXPECT_THAT(read({unclear}, {.orientation = Orientation::genes_in_rows}).cells, ElementsAre("a", "b"));
    EXPECT_THAT(read({unclear}, {.orientation = Orientation::cells_in_rows}).cells, ElementsAre("x"));
}

TEST_F(TextMatrix, RepeatedGenesAreKeptApart) {
    const Dataset dataset = read({write("m", "gene,c\nA,1\nA,2\nA.1,3\n")});
    EXPECT_THAT(dataset.expression->genes, ElementsAre("A", "A.2", "A.1"));
    EXPECT_EQ(dataset.expression->matrix, sparse_of({{1, 2, 3}}));
    EXPECT_THAT(dataset.notices, Contains(HasSubstr("1 repeated gene name")));
}

TEST_F(TextMatrix, WhatIsNoCountIsRefused) {
    EXPECT_THAT(refused({write("m", "gene,c,d\nA,1,2\nB,1,-2\n")}), HasSubstr("-2 for gene 'B' in cell 'd'"));
    EXPECT_THAT(refused({write("m", "gene,c,d\nA,1,2\nB,NA,2\n")}), HasSubstr("line 3: column 2 ('c') holds 'NA'"));
    EXPECT_THAT(refused({write("m", "gene,c,d\nA,1,2\nB,1,2\nC,1")}), HasSubstr("line 4"));
    EXPECT_THAT(refused({write("m", "gene,c,d\n,1,2\n")}), HasSubstr("no name for gene 1"));
    EXPECT_THAT(refused({write("m", "1,0,2\n0,3,1\n")}), HasSubstr("needs a header"));
    EXPECT_THAT(refused({write("m", "LYZ,0,0,2\nACTB,0,3,1\n")}), HasSubstr("needs a header"));
    EXPECT_THAT(refused({write("m", "gene,c,d\n")}), HasSubstr("no counts"));
    EXPECT_THAT(refused({write("m", "gene,c\nA,1\nTotal,1\n")}), HasSubstr("totals; remove them"));
    EXPECT_THAT(refused({write("m", "gene;c\nA;1.234\n")}), HasSubstr("'1.234' may mark thousands"));
    EXPECT_THAT(read({write("m", "gene,c\nA,0.69\nB,1.39\n")}).why_no_counts, HasSubstr("log-normalised"));
}

}  // namespace reseed
