#include "reseed/io/count_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "reseed/core/errors.hpp"
#include "reseed/core/words.hpp"
#include "reseed/io/counts.hpp"
#include "reseed/io/names.hpp"
#include "reseed/io/table_layout.hpp"

namespace reseed {
namespace {

/// Fewer cells or genes than this do not show what is usual among them.
constexpr std::size_t kFewestToCompare = 20;

/// The rows or the columns that hold counts.
struct CountAxis {
    Indices places;
    Texts names;  ///< None if the table has none.
};

CountAxis without_annotations(const Texts& names, std::size_t size, Texts& left_out) {
    CountAxis axis{.places = all_indices(size)};
    if (names.empty()) return axis;
    const auto headings = classify_headings(names);
    std::erase_if(axis.places, [&](Index place) {
        if (headings[place] != Heading::data) left_out.push_back(names[place]);
        return headings[place] != Heading::data;
    });
    axis.names = select(names, axis.places);
    return axis;
}

/// Where genes have several columns, their symbols are the names, and a gene without one goes by its id.
RowNames names_of_rows(std::span<const Column> sides) {
    RowNames found = find_row_names(sides);
    if (!found.columns.empty() && (is_cell_heading(sides[found.columns[0]].name) || likeness_to_cells(found.names) > 0))
        return found;
    const auto has_symbols = [](const Column& side) {
        const std::string word = bare_word(side.name);
        return (is_gene_heading(side.name) && !contains(word, "id")) || word.ends_with("symbol") ||
               word.ends_with("genename");
    };
    const auto symbols = std::find_if(sides.rbegin(), sides.rend(), has_symbols);
    if (symbols == sides.rend()) return found;
    RowNames named{{static_cast<Index>(sides.rend() - symbols - 1)}, symbols->as_texts()};
    for (std::size_t row = 0; row < found.names.size(); ++row) {
        if (named.names[row].empty()) named.names[row] = found.names[row];
    }
    return named;
}

/// Gene symbols vary in form and length, where cells are named in a few series.
bool are_symbols_beside_series(const Texts& symbols, const Texts& series) {
    std::set<std::string> forms;
    for (const std::string& name : series) {
        if (forms.insert(pattern_of(name)); forms.size() > series.size() / 4 || forms.size() > 50) return false;
    }
    forms.clear();
    std::map<std::size_t, std::size_t> of_length;
    for (const std::string& name : symbols) {
        forms.insert(pattern_of(name));
        if (++of_length[name.size()] > symbols.size() / 2) return false;
    }
    return series.size() >= kFewestToCompare && forms.size() >= 100;
}

/// The corner may as well be a heading for the names to its right, so the names themselves come first.
Orientation orientation_by_names(const CountAxis& rows, const CountAxis& columns, std::string_view corner) {
    int evidence = likeness_to_cells(rows.names) - likeness_to_cells(columns.names);
    if (evidence == 0) evidence = static_cast<int>(is_cell_heading(corner)) - static_cast<int>(is_gene_heading(corner));
    if (evidence == 0 && are_symbols_beside_series(columns.names, rows.names)) evidence = 1;
    if (evidence == 0 && are_symbols_beside_series(rows.names, columns.names)) evidence = -1;
    if (evidence == 0) return Orientation::detect;
    return evidence > 0 ? Orientation::cells_in_rows : Orientation::genes_in_rows;
}

std::string example_of(const CountAxis& axis) {
    return axis.names.empty() ? "whose names are missing" : "such as " + in_quotes(axis.names.front());
}

Orientation choose_orientation(const CountAxis& rows, const CountAxis& columns, std::string_view corner,
                               Orientation usual, std::string_view source, Notices& notices) {
    const Orientation named = orientation_by_names(rows, columns, corner);
    const Orientation chosen = named == Orientation::detect ? usual : named;
    if (chosen == Orientation::detect) {
        throw InputError(
            "{} does not show whether its rows ({}) or its columns ({}) are the genes; give --rows genes or --rows "
            "cells.",
            source, example_of(rows), example_of(columns));
    }
    const auto has_words = [](const CountAxis& axis) { return std::ranges::any_of(axis.names, is_word); };
    if (usual != Orientation::detect && named != usual && (has_words(rows) || has_words(columns))) {
        notices.push_back(
            fmt::format("{} is taken to have its {} in rows, {}; --rows overrides this.", source,
                        chosen == Orientation::cells_in_rows ? "cells" : "genes",
                        named == Orientation::detect ? "since its names do not tell" : "to judge by its names"));
    }
    return chosen;
}

Texts names_or_numbers(CountAxis& axis, std::string_view noun, std::string_view source, Notices& notices) {
    if (axis.names.empty() && !axis.places.empty()) {
        notices.push_back(fmt::format("{} has no {} names, so its {}s are numbered.", source, noun, noun));
        for (const Index place : axis.places) axis.names.push_back(fmt::format("{}_{}", noun, place + 1));
    }
    return std::move(axis.names);
}

/// CosMx gathers the transcripts of a field of view that lie in no cell under the number 0.
void drop_background(CountAxis& cells, std::string_view source, Notices& notices) {
    Indices kept = all_indices(cells.names.size());
    const auto dropped = std::erase_if(kept, [&](Index cell) { return cells.names[cell].starts_with("0_"); });
    if (dropped == 0) return;
    cells = {select(cells.places, kept), select(cells.names, kept)};
    notices.push_back(fmt::format("{} has {} for what lies between the cells of a field of view, left out.", source,
                                  counted(dropped, "row")));
}

/// A length or an id is named unlike the cells, and has a value for every gene where they have many zeros, or a
/// total far above theirs.
void refuse_false_cells(const Texts& cells, const CountMatrix& matrix, std::string_view source) {
    if (std::min(cells.size(), matrix.genes()) < kFewestToCompare) return;
    const auto is_full = [&](Index cell) { return 50 * matrix.entries_of(cell) >= 49 * matrix.genes(); };
    CellReader reader(matrix, matrix.cells());
    const auto total = [&](Index cell) {
        const auto values = reader.values_of(cell);
        return std::accumulate(values.begin(), values.end(), 0.0);
    };
    const auto full = static_cast<std::size_t>(std::ranges::count_if(all_indices(cells.size()), is_full));
    const auto alike = count_alike(cells);
    const auto is_odd = [&](Index cell) { return alike[cell] <= 2 && !has_barcode(cells[cell]); };
    Indices odd = all_indices(cells.size());
    std::erase_if(odd, std::not_fn(is_odd));
    if (odd.empty() || 4 * odd.size() >= cells.size()) return;
    double usual_total = 0;
    for (Index cell = 0; cell < cells.size(); ++cell)
        usual_total = std::max(usual_total, is_odd(cell) ? 0 : total(cell));
    for (const Index cell : odd) {
        if (is_full(cell) ? 4 * full < cells.size() || total(cell) > 2 * usual_total : total(cell) > 10 * usual_total) {
            throw InputError(
                "{} has {} among its cells, but its name and values are unlike theirs; remove it if it describes the "
                "genes, or else name it as the cells are named.",
                source, in_quotes(cells[cell]));
        }
    }
}

/// No gene rises from each cell to the next, as row numbers do.
void refuse_numbering(const Expression& counts, std::string_view source) {
    const CountMatrix& matrix = counts.matrix;
    if (matrix.cells() < kFewestToCompare) return;
    CellReader reader(matrix, matrix.cells());
    Indices rising = all_indices(matrix.genes());
    std::vector<float> last(matrix.genes(), -HUGE_VALF);
    for (Index cell = 0; cell < matrix.cells() && !rising.empty(); ++cell) {
        const auto genes = reader.genes_of(cell);
        const auto values = reader.values_of(cell);
        std::erase_if(rising, [&](Index gene) {
            const auto found = std::ranges::lower_bound(genes, gene);
            const float value = found != genes.end() && *found == gene ? values[found - genes.begin()] : 0;
            return value <= std::exchange(last[gene], value);
        });
    }
    if (rising.empty()) return;
    throw InputError("{} has {} among its genes, but its values rise as row numbers do; remove it.", source,
                     in_quotes(counts.genes[rising.front()]));
}

/// A library size is as large as all the genes together, in every cell. Hardly any gene is.
void refuse_library_sizes(const Expression& counts, std::string_view source) {
    const CountMatrix& matrix = counts.matrix;
    CellReader reader(matrix, matrix.cells());
    Index suspect = kNoRow;
    std::size_t witnesses = 0;
    for (Index cell = 0; cell < matrix.cells(); ++cell) {
        const auto values = reader.values_of(cell);
        if (values.size() < kFewestToCompare) continue;
        const auto largest = std::ranges::max_element(values);
        const Index gene = reader.genes_of(cell)[largest - values.begin()];
        if (std::ranges::min(values) < 0 || 2.001 * *largest < std::accumulate(values.begin(), values.end(), 0.0) ||
            (witnesses++ > 0 && gene != suspect))
            return;
        suspect = gene;
    }
    if (witnesses < kFewestToCompare) return;
    throw InputError(
        "{} has {} among its genes, but in every cell it is as large as all the others together; remove it.", source,
        in_quotes(counts.genes[suspect]));
}

/// Transgenes keep their own spelling in any species.
bool is_reporter(std::string_view name) {
    constexpr std::array<std::string_view, 9> kWords{"cherry", "tomato", "venus",      "citrine",  "scarlet",
                                                     "green",  "mycin",  "luciferase", "transgene"};
    return std::ranges::any_of(kWords, [word = bare_word(name)](auto part) { return contains(word, part); });
}

/// A fact about the cells is named by a plain word where the genes are not, and has a value in most cells.
void refuse_false_genes(const Expression& counts, std::string_view source) {
    const CountMatrix& matrix = counts.matrix;
    if (std::min(matrix.cells(), matrix.genes()) < kFewestToCompare) return;
    constexpr std::string_view kLower = "abcdefghijklmnopqrstuvwxyz";
    for (const std::string_view initials : {kLower, std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZ")}) {
        Indices wordy = all_indices(matrix.genes());
        std::erase_if(wordy, [&](Index gene) {
            const std::string& name = counts.genes[gene];
            return name.find_first_of(initials) != 0 || name.find_first_of(kLower, 1) != 1;
        });
        if (50 * wordy.size() > matrix.genes()) continue;  // The species writes its genes that way.
        for (const Index gene : wordy) {
            const std::string& name = counts.genes[gene];
            if (name.size() < 5 || name.find_first_not_of(std::string(kLower) + "_. ", 1) != std::string::npos)
                continue;
            std::size_t cells = 0;
            CellReader reader(matrix, matrix.cells());
            for (Index cell = 0; cell < matrix.cells(); ++cell)
                cells += std::ranges::binary_search(reader.genes_of(cell), gene) ? 1 : 0;
            if (2 * cells < matrix.cells() || looks_like_gene(name) || is_reporter(name)) continue;
            throw InputError(
                "{} has {} among its genes, but that is not named like one; remove it if it describes the cells, or "
                "else write it in capitals.",
                source, in_quotes(name));
        }
    }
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

Dataset read_count_table(NumberTable table, std::string_view source, const ReadOptions& options, Orientation usual) {
    if (usual != Orientation::detect && !is_one_of(options.layer, {"", "X", "counts"}))
        throw InputError("{} is a single matrix, so --layer does not apply.", source);
    StoredMatrix& stored = table.numbers;
    const std::size_t own_sides = table.sides.size();
    complete_sides(table, source);
    const RowNames row_names = names_of_rows(table.sides);
    for (const Texts* names : {&row_names.names, &std::as_const(table.headings)}) refuse_totals(*names, source);
    Texts left_out = other_headings(std::span(table.sides).first(own_sides), row_names);
    CountAxis columns = without_annotations(table.headings, stored.columns, left_out);
    for (const Index side : row_names.columns) std::erase(left_out, table.sides[side].name);
    CountAxis rows = without_annotations(row_names.names, stored.cells, left_out);

    Dataset dataset;
    notice_left_out(std::move(left_out), "counts", source, dataset.notices);
    const std::string corner = row_names.columns.empty() ? "" : table.sides[row_names.columns[0]].name;
    const Orientation orientation = options.orientation != Orientation::detect
                                        ? options.orientation
                                        : choose_orientation(rows, columns, corner, usual, source, dataset.notices);
    if (row_names.columns.size() > 1) drop_background(rows, source, dataset.notices);
    if (orientation == Orientation::genes_in_rows) {
        std::swap(rows, columns);
        std::swap(stored.cells, stored.columns);
        stored.by_cell = !stored.by_cell;
    }

    set_cells(dataset, names_or_numbers(rows, "cell", source, dataset.notices), source);
    if (!options.expression) return dataset;
    Genes genes = choose_genes(features_named(names_or_numbers(columns, "gene", source, dataset.notices)), "", source,
                               dataset.notices);
    options.admit(stated_size(stored, source, genes.columns.size()));
    CountMatrix matrix = to_counts(stored, source, select(columns.places, genes.columns));
    matrix = select_cells(matrix, rows.places);
    refuse_false_cells(dataset.cells, matrix, source);
    Expression counts{std::move(matrix), std::move(genes.names)};
    refuse_numbering(counts, source);
    refuse_library_sizes(counts, source);
    refuse_false_genes(counts, source);
    try {
        set_counts(dataset, std::move(counts.matrix), std::move(counts.genes), source);
    } catch (const InputError&) {
        // A matrix in memory that holds no counts may still name the cells of an embedding.
        if (usual == Orientation::detect || dataset.why_no_counts.empty()) throw;
    }
    return dataset;
}

}  // namespace reseed
