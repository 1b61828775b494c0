// Counts as a table of text: genes by cells, cells by genes, or a row for each gene in each cell (UMI-tools).
#include <algorithm>
#include <unordered_map>

#include "reseed/core/errors.hpp"
#include "reseed/io/count_table.hpp"
#include "reseed/io/formats.hpp"
#include "reseed/io/names.hpp"
#include "reseed/io/packed_arrays.hpp"
#include "reseed/io/sparse_rows.hpp"
#include "reseed/io/table_layout.hpp"

namespace reseed {
namespace {

struct ParsedCounts {
    std::vector<Column> sides;
    Texts headings;
    CountMatrix rows;
};

/// Cells may be named by numbers, but not twice by the same.
bool looks_like_counts(const Texts& header) {
    return std::all_of(header.begin() + 1, header.end(), [](const std::string& name) { return parse_number(name); }) &&
           !NameIndex(header).repeats().empty();
}

/// Numbers that name the rows are whole and do not repeat, and their heading is unlike the next.
bool starts_with_counts(const TextFile& file, const TableLayout& layout) {
    const Texts& header = layout.header;
    if (header[0].empty() || header[0] == "X") return false;
    Texts values;
    visit_first_rows(file, layout, [&](const RecordReader& record) { values.emplace_back(record.fields()[0]); });
    const auto is_number = [](const std::string& value) { return parse_number(value, ';').has_value(); };
    const auto is_whole = [](const std::string& value) { return pattern_of(value) == "0"; };
    return std::ranges::all_of(values, is_number) &&
           (pattern_of(header[0]) == pattern_of(header[1]) || looks_like_gene(header[0]) ||
            !std::ranges::all_of(values, is_whole) || !NameIndex(values).repeats().empty());
}

/// Between semicolons, "1.234" may be a thousand and more.
float count_in(const RecordReader& record, const TableLayout& layout, std::size_t column) {
    const std::string_view field = record.fields()[column];
    if (layout.dialect.separator == ';' && field.size() > 4 && field[field.size() - 4] == '.' && field.front() != '0') {
        throw TextFault(record.start(),
                        fmt::format("the point in {} may mark thousands or decimals; save the numbers without "
                                    "separators of thousands, and with commas between them",
                                    in_quotes(field)));
    }
    return static_cast<float>(number_in(record, layout, column));
}

ParsedCounts read_wide(TextFile& file, const TableLayout& layout) {
    struct Part {
        SideColumns sides;
        SparseMatrix rows;
    };
    const auto words = columns_of_words(file, layout);
    const auto headings = classify_headings(layout.header);
    Indices side_columns;
    Indices value_columns;
    for (Index column = 0; column < words.size(); ++column) {
        const bool beside =
            words[column] || !may_head_numbers(headings[column]) || (column == 0 && !starts_with_counts(file, layout));
        (beside ? side_columns : value_columns).push_back(column);
    }
    const auto visit = [&](const RecordReader& record, Part& part) {
        layout.check_width(record);
        part.sides.add(record, side_columns);
        // A row of annotations, which is left out later, may hold words.
        const bool counts = side_columns != Indices{0} || classify_heading(record.fields()[0]) == Heading::data;
        for (Index column = 0; column < value_columns.size(); ++column) {
            const std::string_view field = record.fields()[value_columns[column]];
            if (field == "0" || (!counts && !parse_number(field, layout.dialect.separator))) continue;
            const float value = count_in(record, layout, value_columns[column]);
            if (value == 0) continue;
            part.rows.columns.push_back(column);
            part.rows.values.push_back(value);
        }
        part.rows.offsets.push_back(part.rows.values.size());
    };
    SideColumns sides;
    auto rows = CountMatrix::of_genes(value_columns.size());
    parse_records<Part>(file, layout.dialect, visit, [&](Part part) {
        sides.append(std::move(part.sides));
        part.rows.genes = rows.genes();
        rows.append(part.rows);
    });
    return {sides.finish(layout, side_columns), select(layout.header, value_columns), std::move(rows)};
}

/// From the field `first` on: the row's name, the column's name, and the count. Both are numbered as they appear.
ParsedCounts read_long(TextFile& file, const TableLayout& layout, std::size_t first) {
    using Part = std::vector<std::tuple<std::string, std::string, float>>;
    ParsedCounts table;
    Texts row_names;
    Buffer<Index> rows;
    SparseMatrix entries;
    std::unordered_map<std::string, Index> row_numbers;
    std::unordered_map<std::string, Index> column_numbers;
    const auto number = [](const std::string& name, std::unordered_map<std::string, Index>& numbers, Texts& names) {
        const auto [entry, is_new] = numbers.try_emplace(name, names.size());
        if (is_new) names.push_back(name);
        return entry->second;
    };
    const auto visit = [&](const RecordReader& record, Part& part) {
        layout.check_width(record);
        part.emplace_back(record.fields()[first], record.fields()[first + 1], count_in(record, layout, first + 2));
    };
    parse_records<Part>(file, layout.dialect, visit, [&](const Part& part) {
        for (const auto& [row, column, value] : part) {
            rows.push_back(number(row, row_numbers, row_names));
            entries.columns.push_back(number(column, column_numbers, table.headings));
            entries.values.push_back(value);
        }
    });
    entries.genes = table.headings.size();
    sort_into_rows(entries, rows, row_names.size());
    table.rows = entries;
    table.sides.push_back({layout.header[first], "", std::move(row_names)});
    return table;
}

}  // namespace

Sample read_text_matrix(const std::filesystem::path& path, const ReadOptions& options) {
    TextFile file(path);
    const std::string& source = file.name();
    const TableLayout layout = read_layout(file);
    const Texts& header = layout.header;
    if (header.size() < 2) throw InputError("{} is no matrix of counts: it has a single column.", source);
    if (!layout.has_header || looks_like_counts(header))
        file.refuse(
            {file.head().data(), "a matrix needs a header that names its columns, but this looks like a row of it"});

    const std::size_t first = header[0].empty() || classify_heading(header[0]) == Heading::row_names ? 1 : 0;
    const bool is_long =
        header.size() == first + 3 && ((is_gene_heading(header[first]) && is_cell_heading(header[first + 1])) ||
                                       (is_cell_heading(header[first]) && is_gene_heading(header[first + 1])));
    ParsedCounts parsed = is_long ? read_long(file, layout, first) : read_wide(file, layout);
    if (parsed.rows.cells() == 0 || parsed.rows.genes() == 0)
        throw InputError("{} has a header, but no counts.", source);

    ReadOptions settled = options;
    if (is_long)
        settled.orientation = is_cell_heading(header[first]) ? Orientation::cells_in_rows : Orientation::genes_in_rows;
    NumberTable table{std::move(parsed.sides), std::move(parsed.headings), as_stored(std::move(parsed.rows))};
    return {read_count_table(std::move(table), source, settled)};
}

}  // namespace reseed
