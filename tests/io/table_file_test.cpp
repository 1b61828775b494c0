#include "reseed/io/table_file.hpp"

#include "reseed/core/parallel.hpp"
#include "reseed/io/gzip.hpp"
#include "tests/io/helpers.hpp"

namespace reseed {

using TableFile = FileTest;

TEST_F(TableFile, TextIsQuotedAndGuarded) {
    Table table;
    table.add("=name", "", Texts{"-x", "'=y", "'z", "a\tb", "say \"hi\"", ""});
    table.add("n", "", Numbers{-1.5, 1e-7, 0.1, kMissingNumber, 3, 4});
    write_table(path() / "t.tsv", table);
    EXPECT_EQ(read_file(path() / "t.tsv"),
              "'=name\tn\n'-x\t-1.5\n''=y\t1e-07\n'z\t0.1\n\"a\tb\"\t\n\"say \"\"hi\"\"\"\t3\n\t4\n");
    EXPECT_EQ(read_table(path() / "t.tsv").at("=name").values, table.at("=name").values);
}

TEST_F(TableFile, EveryTypeComesBackExactlyAndBytesIgnoreThreads) {
    const Texts awkward{"", "NA", "007", " pad ", "=1+1", "'@", "\"", "line\nbreak\r\n", "é<b>", "#", "\t"};
    const Indices rows = all_indices(120'000);
    Random random{3};
    Table table;
    table.add("text", "Words.", rows, [&](Index) { return awkward[random.below(awkward.size())]; });
    table.add("integer", "", rows,
              [&](Index row) { return row % 9 == 0 ? kMissingInteger : static_cast<int>(random.next()); });
    table.add("number", "", rows,
              [&](Index) { return std::ldexp(random.uniform() - 0.5, static_cast<int>(random.below(200)) - 100); });
    table.add("flag", "", rows, [](Index row) { return row % 3 == 0 ? std::nullopt : std::optional(row % 2 == 0); });
    Factor factor{.levels = {"z", "-1", "unused", "a\tb"}};
    for (const Index row : rows)
        factor.codes.push_back(row % 5 == 2 || row % 5 == 4 ? kAbsent : static_cast<Label>(row % 5));
    table.add("factor", "", factor);

    with_threads(1, [&] { write_table(path() / "1.tsv.gz", table); });
    with_threads(3, [&] { write_table(path() / "3.tsv.gz", table); });
    EXPECT_TRUE(is_gzip(*read_file(path() / "1.tsv.gz")));
    EXPECT_TRUE(read_file(path() / "1.tsv.gz") == read_file(path() / "3.tsv.gz"));
    const Table again = read_written_table(path() / "3.tsv.gz", table.select_rows({}));
    for (const Column& column : table.columns())
        EXPECT_TRUE(again.at(column.name).values == column.values) << column.name;
    EXPECT_EQ(again.at("text").description, "Words.");
}

TEST_F(TableFile, StrictReaderKeepsEmptyRowsAndRefusesEdits) {
    Table shape;
    shape.add("n", "", Integers());
    EXPECT_EQ(read_written_table(write("t", "n\n\n2\n"), shape).at("n").values,
              Column::Values(Integers{kMissingInteger, 2}));
    EXPECT_THAT(refusal([&] { read_written_table(write("t", "n\n1\n2.5\n"), shape); }),
                HasSubstr("line 3: column 'n' cannot hold '2.5'"));
    EXPECT_THAT(refusal([&] { read_written_table(write("t", "m\n1\n"), shape); }),
                HasSubstr("does not start with the columns n"));
}

TEST_F(TableFile, AFirstNameMayStartLikeAByteOrderMark) {
    Table table;
    table.add("\uFEFFname", "", Texts());
    write_table(path() / "t.tsv", table);
    EXPECT_EQ(read_written_table(path() / "t.tsv", table).names(), table.names());
}

TEST_F(TableFile, FailedWriteLeavesNothing) {
    EXPECT_THROW(write_table(path() / "missing" / "t.tsv", Table()), std::system_error);
    EXPECT_TRUE(std::filesystem::is_empty(path()));
}

TEST_F(TableFile, ReadsTablesAsPeopleSaveThem) {
    for (const std::string& text : Texts{
             "cell,type\n007,T cell\nc2,\"1,5\"\n",
             "cell\ttype\n007\tT cell\nc2\t1,5",
             "\uFEFFcell;type\r\n007;T cell\r\n;\r\n\r\nc2;1,5\r\n",
             "cell|type\r007|T cell\rc2|1,5\r",
             "sep=;\ncell;type\n007;T cell\nc2;1,5\n",
             "My cells,,\n,,\ncell,type,\n007,T cell,\nc2,\"1,5\",\n",
             "Annotations\ncell\ttype\n007\tT cell\nc2\t1,5\n",
             "# made by me, today\n## twice\ncell , type\n 007 ,T cell\nc2, \"1,5\" \n",
             "\"cell\" \"type\"\n\"007\" \"T cell\"\n\"c2\" \"1,5\"\n",
             gzip("cell\ttype\n007\tT c") + gzip("ell\nc2\t1,5\n"),
         }) {
        const Table table = read_table(write("t", text));
        ASSERT_THAT(table.names(), ElementsAre("cell", "type")) << text;
        EXPECT_THAT(table.at("cell").as_texts(), ElementsAre("007", "c2")) << text;
        EXPECT_THAT(table.at("type").as_texts(), ElementsAre("T cell", "1,5")) << text;
    }
}

TEST_F(TableFile, DecimalCommasBecomePoints) {
    EXPECT_THAT(read_table(write("t", "cell;share\nx;0,25\ny;NA\n")).at("share").as_texts(), ElementsAre("0.25", "NA"));
}

TEST_F(TableFile, NoRowIsLostToAShortOrMissingHeader) {
    const Table short_header = read_table(write("t", "type\nc1\tT\nc2\tB\n"));
    EXPECT_THAT(short_header.names(), ElementsAre("column_1", "type"));
    EXPECT_THAT(short_header.at("type").as_texts(), ElementsAre("T", "B"));
    EXPECT_THAT(read_table(write("t", "AAACCTG-1,T\nAAACGGG-1,B\n")).at("column_2").as_texts(), ElementsAre("T", "B"));
    EXPECT_THAT(read_table(write("t", "cell,a,a\nc1,1,2\n")).names(), ElementsAre("cell", "a", "a.1"));
}

TEST_F(TableFile, FaultsNameTheirLine) {
    const auto fault = [&](std::string_view text) { return refusal([&] { read_table(write("t", text)); }); };
    EXPECT_THAT(fault("\n\n"), HasSubstr("is empty"));
    EXPECT_THAT(fault("a,b\nx,1\ny,2\n\nz,3,4\n"),
                HasSubstr("line 5: the row 'z' has 3 fields, but the table has 2 columns"));
    EXPECT_THAT(fault("a,b\nx,1\ny,\"2\nz,3\n"), HasSubstr("line 3: a quote"));
    EXPECT_THAT(fault("a,b\nx,caf\xE9\n"), HasSubstr("line 2: this is not UTF-8"));
    EXPECT_THAT(fault("PK\x03\x04\xFF"), HasSubstr("save the sheet as CSV"));
    std::string many = "a,b\r\n";
    for (int row = 0; row < 300'000; ++row) many += "x,\"1\r\n2\"\r\n";
    EXPECT_THAT(fault(many + "y\r\n" + many + "z\r\n"), HasSubstr("line 600,002: the row 'y'"));
}

}  // namespace reseed
