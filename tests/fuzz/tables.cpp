// Every reader of delimited text. The first byte picks the reader, and the rest is the file.
#include "reseed/io/annotations.hpp"
#include "reseed/io/formats.hpp"
#include "reseed/io/table_file.hpp"
#include "tests/fuzz/harness.hpp"

namespace reseed {
namespace {

/// Whatever was read must come back exactly once it is written.
void check_round_trip(const Table& table) try {
    const auto path = put_file("written.tsv", "");
    write_table(path, table);
    const Table again = read_written_table(path, table.select_rows({}));
    for (const Column& column : table.columns()) require(again.at(column.name).values == column.values);
} catch (const InputError&) {
    require(false);
}

void read_typed_table(const std::filesystem::path& path) {
    Table shape;
    shape.add("i", "", Integers()).add("n", "", Numbers()).add("f", "", Flags()).add("c", "", Factor{{}, {"a", "-"}});
    read_written_table(path, shape);
}

void check_labels(const LabelTable& table) {
    require(table.runs.size() == table.labels.size());
    for (const Factor& run : table.labels)
        require(run.size() == table.cells.size() && label_bound(run.codes) == run.levels.size());
}

void check_embedding(const NamedEmbedding& named) {
    require(named.embedding.values.size() == named.cells.size() * named.embedding.dims);
}

void read_as(char reader, const std::filesystem::path& path) {
    switch (reader) {
        case 't':
            return check_round_trip(read_table(path));
        case 'w':
            return read_typed_table(path);
        case 'l':
            return check_labels(read_labels(path));
        case 'e':
            return check_embedding(read_embedding(path));
        case 'g':
            return require(!read_gene_list(path).empty());
        case 'r':
            return check_dataset(read_text_matrix(path, {.orientation = Orientation::genes_in_rows}).dataset);
        default:
            return check_dataset(read_text_matrix(path, {}).dataset);
    }
}

}  // namespace
}  // namespace reseed

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    if (size > 0) reseed::attempt([&] { reseed::read_as(bytes[0], reseed::put_file("table", {bytes + 1, size - 1})); });
    return 0;
}
