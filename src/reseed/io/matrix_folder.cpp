// A Matrix Market file with its lists of barcodes and features, as Cell Ranger, STARsolo and kallisto write them.
#include "reseed/core/errors.hpp"
#include "reseed/core/words.hpp"
#include "reseed/io/counts.hpp"
#include "reseed/io/formats.hpp"
#include "reseed/io/matrix_market.hpp"
#include "reseed/io/names.hpp"
#include "reseed/io/table_layout.hpp"

namespace reseed {
namespace {

/// Up to the first `wanted` columns of a list. These have no header, unless a spreadsheet or R gave them one.
std::vector<Texts> read_list(const std::filesystem::path& path, std::size_t wanted) {
    TextFile file(path);
    const Dialect dialect{find_separator(file.head(), "\t;,")};
    using Columns = std::vector<Texts>;
    Columns columns(wanted);
    const auto visit = [&](const RecordReader& record, Columns& part) {
        part.resize(wanted);
        for (std::size_t column = 0; column < std::min(wanted, record.filled()); ++column) {
            part[column].resize(part.front().size() - (column == 0 ? 0 : 1));
            part[column].emplace_back(record.fields()[column]);
        }
    };
    parse_records<Columns>(file, dialect, visit, [&](Columns part) {
        const std::size_t before = columns.front().size();
        for (std::size_t column = 0; column < part.size(); ++column) {
            if (part[column].empty()) continue;
            columns[column].resize(before);
            move_append(columns[column], std::move(part[column]));
        }
    });
    if (columns.front().empty()) throw InputError("{} is empty.", file.name());
    const std::string& first = columns.front().front();
    const bool has_header = is_cell_heading(first) || is_gene_heading(first) || is_one_of(first, {"x", "id"});
    const std::size_t rows = columns.front().size();
    for (Texts& column : columns) {
        if (column.empty()) continue;
        column.resize(rows);
        if (has_header) column.erase(column.begin());
    }
    return columns;
}

Features read_features(const std::filesystem::path& path) {
    auto columns = read_list(path, 3);
    if (columns[1].empty()) return {.names = std::move(columns[0])};
    for (std::string& name : columns[1]) {
        if (name == "NA") name.clear();  // An id with no symbol, which Seurat also replaces by the id.
    }
    return {.names = std::move(columns[1]), .types = std::move(columns[2]), .ids = std::move(columns[0])};
}

bool has_cells_in_rows(const MatrixMarketFile& matrix, const SampleFiles& files, std::size_t cells,
                       std::size_t features, Orientation orientation) {
    const bool genes_fit =
        orientation != Orientation::cells_in_rows && matrix.rows() == features && matrix.columns() == cells;
    const bool cells_fit =
        orientation != Orientation::genes_in_rows && matrix.rows() == cells && matrix.columns() == features;
    if (!genes_fit && !cells_fit) {
        throw InputError("{} has {} and {}, but {} names {} and {} names {}{}.", files.matrix.string(),
                         counted(matrix.rows(), "row"), counted(matrix.columns(), "column"),
                         files.features.filename().string(), counted(features, "feature"),
                         files.barcodes.filename().string(), counted(cells, "cell"),
                         orientation == Orientation::detect ? "" : "; check --rows");
    }
    // A square matrix goes by the convention of the tool whose names the files have.
    return cells_fit && (!genes_fit || contains(files.features.filename().string(), ".genes.txt"));
}

}  // namespace

Sample read_matrix_folder(const SampleFiles& files, const ReadOptions& options) {
    MatrixMarketFile file(files.matrix);
    Sample sample;
    set_cells(sample.dataset, std::move(read_list(files.barcodes, 1).front()), files.barcodes.string());
    if (!options.expression) return sample;

    Features features = read_features(files.features);
    const bool cells_in_rows =
        has_cells_in_rows(file, files, sample.dataset.cells.size(), features.names.size(), options.orientation);
    Genes genes = choose_genes(std::move(features), "", files.features.string(), sample.dataset.notices);
    SparseMatrix matrix = file.read_matrix(cells_in_rows);
    restrict_to(matrix, all_indices(matrix.cells()), genes.columns);
    set_counts(sample.dataset, std::move(matrix), std::move(genes.names), files.matrix.string());
    sample.gene_ids = std::move(genes.ids);
    return sample;
}

}  // namespace reseed
