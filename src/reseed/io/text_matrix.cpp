// Counts as a table of text: genes by cells, cells by genes, or a row for each gene in each cell (UMI-tools).
#include <algorithm>
#include <unordered_map>

#include "reseed/core/errors.hpp"
#include "reseed/core/words.hpp"
#include "reseed/io/counts.hpp"
#include "reseed/io/formats.hpp"
#include "reseed/io/names.hpp"
#include "reseed/io/sparse_rows.hpp"
#include "reseed/io/table_layout.hpp"

namespace reseed {
namespace {

struct NamedMatrix {
    Texts rows;
    Texts columns;
    SparseMatrix matrix;
};

bool looks_like_cell(std::string_view name) {
    for (std::string_view rest = name; !rest.empty(); rest.remove_prefix(1)) {
        if (barcode_length(rest) > 0) return true;
    }
    return bare_word(name).starts_with("cell");
}

/// Identifiers, and some genes that nearly every matrix or panel has.
bool looks_like_gene(std::string_view name) {
    const std::string word = bare_word(name);
    return word.starts_with("gene") || word.starts_with("wbgene") || word.starts_with("fbgn") ||
           (word.starts_with("ens") && contains(word, "g000")) ||
           is_one_of(word, {"actb", "gapdh", "b2m", "malat1", "eef1a1", "rpl13", "rps6", "mtco1", "vim", "mki67",
                            "cd14", "cd3e", "cd74"});
}

/// Cells may be named by numbers, but not twice by the same.
bool looks_like_counts(const Texts& header) {
    return std::all_of(header.begin() + 1, header.end(), [](const std::string& name) { return parse_number(name); }) &&
           !NameIndex(header).repeats().empty();
}

/// Positive if the names seem to be of cells, negative if of genes, and 0 if nothing tells.
int likeness_to_cells(const Texts& names) {
    if (2 * static_cast<std::size_t>(std::ranges::count_if(names, looks_like_cell)) > names.size()) return 1;
    return std::ranges::any_of(names, looks_like_gene) ? -1 : 0;
}

bool rows_are_cells(const NamedMatrix& table, std::string_view corner, Orientation orientation,
                    std::string_view source) {
    if (orientation != Orientation::detect) return orientation == Orientation::cells_in_rows;
    // The corner may as well be a heading for the names to its right, so the names themselves come first.
    int evidence = likeness_to_cells(table.rows) - likeness_to_cells(table.columns);
    if (evidence == 0) evidence = static_cast<int>(is_cell_heading(corner)) - static_cast<int>(is_gene_heading(corner));
    if (evidence == 0) {
        throw InputError(
            "{} does not show whether its rows (such as {}) or its columns (such as {}) are the genes; give --rows "
            "genes or --rows cells.",
            source, in_quotes(table.rows.front()), in_quotes(table.columns.front()));
    }
    return evidence > 0;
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
    return number_in(record, layout, column);
}

/// Where genes have several columns, such as their ids and their symbols, the last gives the names.
NamedMatrix read_wide(TextFile& file, const TableLayout& layout, Index name_column) {
    struct Part {
        Texts names;
        SparseMatrix rows;
    };
    Indices value_columns = all_indices(layout.header.size());
    std::erase_if(value_columns, [&](Index column) {
        return column == name_column || is_gene_heading(layout.header[column]) ||
               (column == 0 && !looks_like_cell(layout.header[0]));
    });
    NamedMatrix table{.columns = select(layout.header, value_columns)};
    std::vector<SparseMatrix> pieces;
    const auto visit = [&](const RecordReader& record, Part& part) {
        layout.check_width(record);
        part.names.emplace_back(unguarded(record.fields()[name_column]));
        for (Index column = 0; column < value_columns.size(); ++column) {
            if (record.fields()[value_columns[column]] == "0") continue;
            const float value = count_in(record, layout, value_columns[column]);
            if (value == 0) continue;
            part.rows.columns.push_back(column);
            part.rows.values.push_back(value);
        }
        part.rows.offsets.push_back(part.rows.values.size());
    };
    parse_records<Part>(file, layout.dialect, visit, [&](Part part) {
        move_append(table.rows, std::move(part.names));
        pieces.push_back(std::move(part.rows));
    });
    table.matrix = stack_rows(std::move(pieces), table.columns.size());
    return table;
}

/// The first field names the row, and the second the column; both are numbered as they appear.
NamedMatrix read_long(TextFile& file, const TableLayout& layout) {
    using Part = std::vector<std::tuple<std::string, std::string, float>>;
    NamedMatrix table;
    Buffer<Index> rows;
    std::unordered_map<std::string, Index> row_numbers;
    std::unordered_map<std::string, Index> column_numbers;
    const auto number = [](const std::string& name, std::unordered_map<std::string, Index>& numbers, Texts& names) {
        const auto [entry, is_new] = numbers.try_emplace(name, names.size());
        if (is_new) names.push_back(name);
        return entry->second;
    };
    const auto visit = [&](const RecordReader& record, Part& part) {
        layout.check_width(record);
        part.emplace_back(record.fields()[0], record.fields()[1], count_in(record, layout, 2));
    };
    parse_records<Part>(file, layout.dialect, visit, [&](const Part& part) {
        for (const auto& [row, column, value] : part) {
            rows.push_back(number(row, row_numbers, table.rows));
            table.matrix.columns.push_back(number(column, column_numbers, table.columns));
            table.matrix.values.push_back(value);
        }
    });
    table.matrix.genes = table.columns.size();
    sort_into_rows(table.matrix, rows, table.rows.size());
    return table;
}

/// BD Rhapsody marks antibodies in their names.
Features features_named(Texts names) {
    Features features{.names = std::move(names)};
    for (const std::string& name : features.names) {
        features.types.emplace_back(name.ends_with("|pAbO") ? "Antibody Capture" : "Gene Expression");
    }
    return features;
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

    const bool is_long = header.size() == 3 && ((is_gene_heading(header[0]) && is_cell_heading(header[1])) ||
                                                (is_cell_heading(header[0]) && is_gene_heading(header[1])));
    const auto headed = std::find_if(header.rbegin(), header.rend() - 1, is_gene_heading);
    const Index name_column = header.rend() - headed - 1;
    NamedMatrix table = is_long ? read_long(file, layout) : read_wide(file, layout, name_column);
    if (table.rows.empty() || table.columns.empty()) throw InputError("{} has a header, but no counts.", source);
    for (const Texts* names : {&table.rows, &table.columns}) refuse_totals(*names, source);
    const bool by_cell =
        is_long ? is_cell_heading(header[0]) : rows_are_cells(table, header[name_column], options.orientation, source);
    if (!by_cell) std::swap(table.rows, table.columns);

    Sample sample;
    set_cells(sample.dataset, std::move(table.rows), source);
    if (!options.expression) return sample;
    Genes genes = choose_genes(features_named(std::move(table.columns)), "", source, sample.dataset.notices);
    if (!by_cell) table.matrix = to_sparse(transposed_view(table.matrix), source);
    restrict_to(table.matrix, all_indices(table.matrix.cells()), genes.columns);
    set_counts(sample.dataset, std::move(table.matrix), std::move(genes.names), source);
    return sample;
}

}  // namespace reseed
