#include <algorithm>
#include <unordered_map>

#include "reseed/core/errors.hpp"
#include "reseed/core/words.hpp"
#include "reseed/io/formats.hpp"
#include "reseed/io/names.hpp"
#include "reseed/io/sparse_rows.hpp"
#include "reseed/io/table_layout.hpp"

namespace reseed {
namespace {

/// Every gene of any sample, in order of first appearance.
struct GeneUnion {
    Texts names;
    std::vector<Indices> columns;  ///< For each sample, where its genes go.
    std::size_t in_all = 0;
};

GeneUnion unite_genes(const std::vector<Sample>& samples, bool by_id) {
    GeneUnion genes;
    std::unordered_map<std::string_view, Index> column_of;
    std::vector<std::size_t> listings;
    for (const Sample& sample : samples) {
        const Texts& names = sample.dataset.expression->genes;
        Indices& columns = genes.columns.emplace_back();
        for (std::size_t gene = 0; gene < names.size(); ++gene) {
            const auto [entry, is_new] =
                column_of.try_emplace(by_id ? sample.gene_ids[gene] : names[gene], genes.names.size());
            if (is_new) genes.names.push_back(names[gene]);
            columns.push_back(entry->second);
            listings.resize(genes.names.size());
            ++listings[entry->second];
        }
    }
    genes.in_all = std::ranges::count(listings, samples.size());
    make_unique(genes.names);
    return genes;
}

Expression join_expression(std::vector<Sample>& samples, const Texts& names, Notices& notices) {
    const bool have_ids = std::ranges::all_of(samples, [](const Sample& sample) {
        return !sample.gene_ids.empty() && NameIndex(sample.gene_ids).repeats().empty();
    });
    // Ids that differ in their version alone, or that are really names, match less well than the names do.
    GeneUnion genes = unite_genes(samples, false);
    bool by_id = false;
    if (have_ids) {
        GeneUnion identified = unite_genes(samples, true);
        by_id = 2 * identified.in_all > genes.in_all;
        if (by_id) genes = std::move(identified);
    }
    if (genes.in_all == 0) {
        throw InputError("The inputs have no gene in common: {} has names like {}, and {} names like {}.",
                         names.front(), in_quotes(samples.front().dataset.expression->genes.front()), names.back(),
                         in_quotes(samples.back().dataset.expression->genes.front()));
    }
    if (genes.in_all < genes.names.size()) {
        notices.push_back(
            fmt::format("The samples list different genes, which were joined by {}: {} of {} are in all, and the rest "
                        "count as 0 where they are not listed.",
                        by_id ? "id" : "name", with_commas(genes.in_all), with_commas(genes.names.size())));
    }
    std::vector<SparseMatrix> pieces;
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        SparseMatrix& piece = pieces.emplace_back(std::move(samples[sample].dataset.expression->matrix));
        const Indices& columns = genes.columns[sample];
        if (columns == all_indices(columns.size())) continue;
        for (Index& column : piece.columns) column = columns[column];
        piece.genes = genes.names.size();
        tidy_rows(piece);
    }
    return {stack_rows(std::move(pieces), genes.names.size()), std::move(genes.names)};
}

/// The column `name` of all samples: numbers if it is that in each that has it, else categories.
Column::Values join_column(const std::vector<Sample>& samples, const std::string& name) {
    Column joined{.values = Texts()};
    auto& texts = std::get<Texts>(joined.values);
    bool numeric = true;
    for (const Sample& sample : samples) {
        const Column* column = sample.dataset.metadata.find(name);
        for (std::size_t cell = 0; cell < sample.dataset.cells.size(); ++cell)
            texts.push_back(column != nullptr ? column->text(cell) : "");
        numeric &= column == nullptr || std::holds_alternative<Numbers>(column->values) ||
                   std::holds_alternative<Integers>(column->values);
    }
    if (numeric) return joined.as_numbers();
    return joined.as_factor();
}

void join_cells(Dataset& dataset, const std::vector<Sample>& samples, const Texts& names) {
    Factor origin{.levels = names};
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        move_append(dataset.cells, samples[sample].dataset.cells);
        origin.codes.resize(dataset.cells.size(), static_cast<Label>(sample));
    }
    if (!NameIndex(dataset.cells).repeats().empty()) {
        for (std::size_t cell = 0; cell < dataset.cells.size(); ++cell)
            dataset.cells[cell].insert(0, names[origin.codes[cell]] + "_");
        make_unique(dataset.cells);
        dataset.notices.push_back(
            fmt::format("The samples share barcodes, so each cell has its sample's name in front, as in {}.",
                        in_quotes(dataset.cells.front())));
    }
    dataset.metadata.add("sample", "The input that the cell came from.", std::move(origin));
    for (const Sample& sample : samples) {
        for (const std::string& name : sample.dataset.metadata.names()) {
            const std::string new_name = name == "sample" ? "stored_sample" : name;
            if (dataset.metadata.find(new_name) == nullptr)
                dataset.metadata.add(new_name, "", join_column(samples, name));
        }
    }
}

}  // namespace

Dataset join_samples(std::vector<Sample> samples, const Texts& names) {
    Dataset dataset;
    bool has_stored = false;
    for (Sample& sample : samples) {
        // Values of different kinds cannot stand in one matrix.
        if (!sample.dataset.why_no_counts.empty()) throw InputError("{}", sample.dataset.why_no_counts);
        move_append(dataset.notices, std::move(sample.dataset.notices));
        has_stored |= !sample.dataset.clusterings.empty() || sample.dataset.umap;
    }
    if (has_stored)
        dataset.notices.emplace_back(
            "Embeddings, graphs and clusterings made within one input do not hold across several, and are not used.");
    join_cells(dataset, samples, names);
    if (samples.front().dataset.expression) dataset.expression = join_expression(samples, names, dataset.notices);
    return dataset;
}

}  // namespace reseed
