#include "reseed/app/result_folder.hpp"

#include <gmock/gmock.h>

#include "reseed/app/command.hpp"
#include "reseed/core/errors.hpp"
#include "tests/support/scratch_folder.hpp"

namespace reseed {
namespace {

std::vector<Texts> fields_of(const Table& table) {
    std::vector<Texts> fields;
    for (const Column& column : table.columns()) {
        fields.push_back({column.name, column.description, std::to_string(column.values.index())});
        for (std::size_t row = 0; row < table.rows(); ++row) fields.back().push_back(column.text(row));
    }
    return fields;
}

Result compare_awkward_names(const std::filesystem::path& folder) {
    const Texts cells{"=1+1", "007", "a\tb", "\"q\"", "NA", "'-x"};
    const auto labels = [](const Texts& names) { return make_factor(names); };
    return execute(
        {.command = Command::compare,
         .arguments = {{"output", folder.string()}},
         .labels = LabelTable{cells,
                              {"@one", "two"},
                              {labels({"+a", "+a", "+a", "b", "b", ""}), labels({"1", "1", "2", "2", "2", "2"})}}});
}

}  // namespace

TEST(ResultFolder, LoadsWhatWasSaved) {
    const ScratchFolder folder;
    const Result saved = compare_awkward_names(folder.path());
    const Result loaded = load_result(folder.path());
    EXPECT_EQ(loaded.summary.dump(), saved.summary.dump());
    ASSERT_EQ(loaded.tables.size(), saved.tables.size());
    for (const auto& table : saved.tables) EXPECT_EQ(fields_of(loaded.tables.at(table.first)), fields_of(table.second));
}

TEST(ResultFolder, RefusesALaterVersionAndAShortenedTable) {
    const ScratchFolder folder;
    compare_awkward_names(folder.path());
    const std::string cells = read_file(folder.path() / "cells.tsv").value();
    folder.write("cells.tsv", cells.substr(0, cells.rfind('\n', cells.size() - 2) + 1));
    EXPECT_THROW(load_result(folder.path()), InputError);
    folder.write("summary.json", R"({"format_version": 999, "tables": {}})");
    EXPECT_THAT([&] { load_result(folder.path()); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("later release")));
}

}  // namespace reseed
