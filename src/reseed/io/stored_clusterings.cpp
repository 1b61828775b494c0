#include "reseed/io/stored_clusterings.hpp"

#include <algorithm>
#include <cmath>

#include "reseed/core/errors.hpp"
#include "reseed/core/words.hpp"
#include "reseed/io/fields.hpp"
#include "reseed/io/names.hpp"

namespace reseed {
namespace {

template <class Whole>
std::optional<Whole> whole_setting(const AnnDataSource& source, const std::string& path) {
    const auto number = parse_number(source.setting(path));
    if (!number || !(std::abs(*number) < static_cast<double>(std::numeric_limits<Whole>::max()))) return std::nullopt;
    return static_cast<Whole>(*number);
}

bool has_key(const Texts& keys, std::string_view key) { return std::ranges::find(keys, key) != keys.end(); }

/// `key` is what scanpy calls `neighbors_key`.
void read_neighbor_settings(StoredClustering& settings, const AnnDataSource& source, const std::string& key) {
    const std::string params = "uns/" + key + "/params/";
    const std::string representation = source.setting(params + "use_rep");
    if (!representation.empty()) settings.embedding = representation;
    settings.k = whole_setting<int>(source, params + "n_neighbors");
    settings.dims = whole_setting<int>(source, params + "n_pcs");
    if (settings.dims == 0 && representation.empty()) settings.embedding.clear();  // scanpy then uses X.
    if (settings.dims <= 0) settings.dims.reset();
    if (const std::string metric = source.setting(params + "metric"); !metric.empty()) settings.metric = metric;
}

bool holds_labels(const Column& column) {
    const auto* numbers = std::get_if<Numbers>(&column.values);
    return numbers == nullptr ||
           std::ranges::none_of(*numbers, [](double number) { return number > std::floor(number); });
}

/// The number that ends a name such as "leiden_0.5", "leiden_res_1" or "RNA_snn_res.0.8". In "leiden_2" it may be
/// anything.
std::optional<double> resolution_in(std::string_view key) {
    std::string digits(key.substr(key.find_last_not_of("0123456789._") + 1));
    const std::string_view before = key.substr(0, key.size() - digits.size());
    digits.erase(0, digits.find_first_not_of("._"));
    const bool announced = before.ends_with("res") || before.ends_with("resolution") || before.ends_with("_r");
    if (!announced && !contains(digits, ".")) return std::nullopt;
    std::ranges::replace(digits, '_', '.');
    // "res05" may mean 0.5.
    if (digits.size() > 1 && !contains(digits, ".")) return std::nullopt;
    return parse_number(digits);
}

/// What a column's name alone tells, on the graph whose name is most like it.
StoredClustering presume_from_name(const Dataset& dataset, const std::string& key) {
    const std::string word = bare_word(key);
    const bool from_seurat = key == "seurat_clusters" || contains(key, "snn_res.");
    auto graphs = dataset.graph_settings;
    std::stable_partition(graphs.begin(), graphs.end(), [&](const StoredClustering& settings) {
        const std::string& name = settings.graphs.front();
        const std::string stem = bare_word(name.substr(0, name.rfind("connectivities")));
        return !stem.empty() && (contains(word, stem) ||
                                 (stem.starts_with("neighbors") && stem.size() > 9 && contains(word, stem.substr(9))));
    });
    StoredClustering stored = graphs.empty() ? StoredClustering() : graphs.front();
    for (std::size_t graph = 1; graph < graphs.size(); ++graph) stored.graphs.push_back(graphs[graph].graphs.front());
    if (graphs.empty() && std::ranges::count(dataset.embeddings, "X_pca", &Named<Embedding>::name) > 0)
        stored.embedding = "X_pca";
    stored.key = key;
    stored.toolkit = from_seurat ? Toolkit::seurat : Toolkit::scanpy;
    if (contains(word, "leiden")) stored.algorithm = "leiden";
    if (contains(word, "louvain")) stored.algorithm = "louvain";
    if (from_seurat || stored.algorithm) stored.resolution = resolution_in(key);
    return stored;
}

void read_clustering_settings(StoredClustering& stored, const AnnDataSource& source, const std::string& entry) {
    const std::string params = "uns/" + entry + "/params/";
    stored.resolution = parse_number(source.setting(params + "resolution"));
    stored.seed = whole_setting<std::int64_t>(source, params + "random_state");
    stored.iterations = whole_setting<int>(source, params + "n_iterations");
    if (!stored.algorithm) stored.algorithm = stored.iterations ? "leiden" : "louvain";
}

/// The clustering with a known resolution that splits the cells as the column `key` does; null if there is none.
const StoredClustering* find_twin(std::span<const StoredClustering> clusterings, const Table& metadata,
                                  const std::string& key) {
    const auto partition = [&](const std::string& name) {
        return relabel_by_first_appearance(metadata.at(name).as_factor().codes);
    };
    const Labels labels = partition(key);
    const auto twin = std::ranges::find_if(
        clusterings, [&](const StoredClustering& other) { return other.resolution && partition(other.key) == labels; });
    return twin == clusterings.end() ? nullptr : &*twin;
}

void adopt_twin(StoredClustering& stored, std::span<const StoredClustering> clusterings, const Table& metadata) {
    const StoredClustering* twin = stored.resolution ? nullptr : find_twin(clusterings, metadata, stored.key);
    if (twin == nullptr) return;
    const std::string key = stored.key;
    stored = *twin;
    stored.key = key;
}

}  // namespace

std::vector<StoredClustering> find_graph_settings(const AnnDataSource& source) {
    Texts graphs = source.keys("obsp");
    // SeuratDisk stores Seurat's graph under the name of scanpy's distances.
    const bool from_seurat = source.setting("uns/neighbors/params/method") == "snn";
    std::erase_if(graphs, [&](const std::string& name) {
        return name == "params" || (contains(name, "distances") && !from_seurat);
    });
    std::ranges::stable_sort(
        graphs, {}, [](const std::string& name) { return std::pair(name != "connectivities", name.ends_with("_nn")); });

    // A graph that was deleted to save space can be built again from its settings.
    if (graphs.empty() && has_key(source.keys("uns"), "neighbors")) graphs.emplace_back("connectivities");

    const Texts embeddings = source.keys("obsm");
    std::vector<StoredClustering> all;
    for (const std::string& graph : graphs) {
        StoredClustering& settings = all.emplace_back(StoredClustering{.graphs = {graph}, .embedding = "X_pca"});
        const std::size_t suffix = graph.rfind("_connectivities");
        if (graph == "connectivities") read_neighbor_settings(settings, source, "neighbors");
        if (suffix != std::string::npos) read_neighbor_settings(settings, source, graph.substr(0, suffix));
        if (!has_key(embeddings, settings.embedding)) settings.embedding.clear();
    }
    return all;
}

std::vector<StoredClustering> find_clusterings(const AnnDataSource& source, const Dataset& dataset) {
    std::vector<StoredClustering> found;
    const auto is_recorded = [&](const std::string& entry) {
        return !source.setting("uns/" + entry + "/params/resolution").empty();
    };
    // Before scanpy 1.10, the last clustering's settings went under the method's name, whatever its column was called.
    Texts unclaimed{"leiden", "louvain"};
    std::erase_if(unclaimed, [&](const std::string& entry) {
        return dataset.metadata.find(entry) != nullptr || !is_recorded(entry);
    });
    Texts latest_first = dataset.metadata.names();
    std::ranges::reverse(latest_first);
    for (const std::string& key : latest_first) {
        if (!holds_labels(dataset.metadata.at(key))) continue;
        StoredClustering stored = presume_from_name(dataset, key);
        if (is_recorded(stored.key)) {
            read_clustering_settings(stored, source, stored.key);
        } else if (stored.algorithm && has_key(unclaimed, *stored.algorithm)) {
            const auto resolution = parse_number(source.setting("uns/" + *stored.algorithm + "/params/resolution"));
            if (!stored.resolution || stored.resolution == resolution) {
                read_clustering_settings(stored, source, *stored.algorithm);
                std::erase(unclaimed, *stored.algorithm);
            }
        }
        if (stored.algorithm || stored.toolkit == Toolkit::seurat) found.push_back(std::move(stored));
    }
    // The default column first, then those with recorded settings, and otherwise the latest.
    std::ranges::stable_sort(found, {}, [](const StoredClustering& stored) {
        return std::pair(!is_one_of(stored.key, {"leiden", "louvain", "seurat_clusters"}), !stored.seed);
    });
    for (StoredClustering& stored : found) adopt_twin(stored, found, dataset.metadata);
    return found;
}

StoredClustering stored_clustering(const Dataset& dataset, std::string_view key) {
    const auto known = std::ranges::find(dataset.clusterings, key, &StoredClustering::key);
    if (known != dataset.clusterings.end()) return *known;
    const Column* column = dataset.metadata.find(key);
    if (column == nullptr || !holds_labels(*column)) {
        Texts choices;
        for (const StoredClustering& stored : dataset.clusterings) choices.push_back(stored.key);
        for (const Column& other : dataset.metadata.columns()) {
            if (std::holds_alternative<Factor>(other.values) && !has_key(choices, other.name))
                choices.push_back(other.name);
        }
        throw InputError("The input has no column of labels called {} for --key; it has {}.", in_quotes(key),
                         choices.empty() ? "none" : listed(choices));
    }
    StoredClustering stored = presume_from_name(dataset, column->name);
    adopt_twin(stored, dataset.clusterings, dataset.metadata);
    return stored;
}

}  // namespace reseed
