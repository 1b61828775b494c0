#include <algorithm>

#include "reseed/core/errors.hpp"
#include "reseed/core/words.hpp"
#include "reseed/io/counts.hpp"
#include "reseed/io/formats.hpp"
#include "reseed/io/names.hpp"

namespace reseed {
namespace {

/// Cell Ranger 3 and later write one group, `matrix`; earlier versions write a group a genome.
Hdf5Node matrix_group(const Hdf5Node& root, const std::string& genome) {
    if (root.find("matrix/features")) return root.at("matrix");
    const Texts genomes = tenx_groups(root);
    if (genomes.empty()) {
        throw InputError("{} is HDF5, but no 10x matrix, h5ad or loom file: it holds {}.", root.source(),
                         root.children().empty() ? "nothing" : listed(root.children(), 6));
    }
    if (genome.empty() && genomes.size() == 1) return root.at(genomes.front());
    if (std::ranges::find(genomes, genome) == genomes.end()) {
        throw InputError("{} holds {}; choose a genome with --genome.", root.source(), listed(genomes));
    }
    return root.at(genome);
}

Features tenx_features(const Hdf5Node& group) {
    const auto texts_if_any = [&](std::string_view path) {
        const auto node = group.find(path);
        return node ? node->texts() : Texts();
    };
    if (!group.find("features")) return {.names = group.at("gene_names").texts(), .ids = texts_if_any("genes")};
    return {group.at("features/name").texts(), texts_if_any("features/feature_type"), texts_if_any("features/id"),
            texts_if_any("features/genome")};
}

}  // namespace

Texts tenx_groups(const Hdf5Node& root) {
    Texts groups = root.children();
    std::erase_if(groups, [&](const std::string& name) { return !root.find(name + "/indptr"); });
    return groups;
}

Dataset read_tenx_hdf5(const Hdf5Node& root, const ReadOptions& options) {
    const Hdf5Node group = matrix_group(root, options.genome);
    const std::string source = root.source();
    const auto shape = group.at("shape").array();
    if (shape->size() != 2)
        throw InputError("{} is damaged: its shape has {}, not 2.", source, counted(shape->size(), "number"));
    const auto extent = read_all<std::int64_t>(*shape);
    const StoredMatrix stored{.cells = static_cast<std::size_t>(extent[1]),
                              .columns = static_cast<std::size_t>(extent[0]),
                              .values = group.at("data").array(),
                              .indices = group.at("indices").array(),
                              .offsets = group.at("indptr").array()};
    Dataset dataset;
    set_cells(dataset, group.at("barcodes").texts(), source);
    check_name_count(dataset.cells.size(), stored.cells, "cell", source);
    if (!options.expression) return dataset;

    Features features = tenx_features(group);
    check_name_count(features.names.size(), stored.columns, "feature", source);
    Genes genes =
        choose_genes(std::move(features), group.find("features") ? options.genome : "", source, dataset.notices);
    options.admit(stated_size(stored, source, genes.columns.size()));
    set_counts(dataset, to_counts(stored, source, genes.columns), std::move(genes.names), source);
    dataset.expression->ids = std::move(genes.ids);
    return dataset;
}

}  // namespace reseed
