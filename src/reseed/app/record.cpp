#include "reseed/app/record.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reseed/app/run_settings.hpp"
#include "reseed/app/spelling.hpp"
#include "reseed/core/hash.hpp"
#include "reseed/core/machine.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/core/version.hpp"
#include "reseed/core/words.hpp"
#include "reseed/pipeline/umap.hpp"

namespace reseed {
namespace {

/// Leaving out more of the cells than this is worth a notice of its own.
constexpr double kManyCellsDropped = 0.2;

std::string dropped_sentence(const Setup& setup) {
    Texts reasons;
    for (const auto& reason : setup.roster.dropped())
        reasons.push_back(fmt::format("{}: {}", reason.name, with_commas(reason.value)));
    const std::size_t all = setup.roster.input_cells();
    const std::size_t dropped = all - setup.origin.cells;
    if (dropped == 0) return "";
    return fmt::format(" {} of the input's {} cells ({}) {} left out ({}).", with_commas(dropped), with_commas(all),
                       percent(static_cast<double>(dropped) / static_cast<double>(all)), dropped == 1 ? "was" : "were",
                       listed(reasons));
}

std::string start_words(const Setup& setup, const Result& result) {
    if (setup.origin.graph != nullptr) return "the graph " + setup.graph_name;
    const bool one_graph_setting = setup.options.command != Command::sweep;
    const std::string neighbors = fmt::format(" and {} neighbours", setup.base.graph.k);
    if (!setup.starts_from_counts()) {
        return "the embedding " + setup.embedding_name +
               (one_graph_setting ? fmt::format(", with {} of its {} dimensions{}", setup.base.graph.dims,
                                                setup.origin.embeddings.front().dims, neighbors)
                                  : "");
    }
    return fmt::format("the counts of {} by Seurat's pipeline, with {}",
                       counted(setup.data.expression.value().genes.size(), "gene"),
                       counted(result.tables.at("variable_genes").rows(), "variable gene")) +
           (one_graph_setting ? fmt::format(", {}{}", counted(setup.base.graph.dims, "PC"), neighbors) : "");
}

struct Variation {
    Texts varied;
    Texts fixed;
};

Variation variation_of(const Setup& setup) {
    const Options& options = setup.options;
    Variation stages;
    const auto sort = [&](bool varies, const char* stage) {
        (varies ? stages.varied : stages.fixed).emplace_back(stage);
    };
    sort(options.command == Command::perturb, "the data");
    sort(options.command == Command::sweep, "the settings");
    if (!setup.starts_from_counts() && setup.origin.embeddings.size() < 2)
        sort(false, "every step up to the embedding");
    sort(options.vary != Vary::clustering, setup.origin.graph == nullptr ? "the neighbour search" : "the graph");
    sort(options.vary != Vary::graph, "the order in which the clustering visits the cells");
    return stages;
}

}  // namespace

void record_input(const Setup& setup, Result& result) {
    const Dataset& data = setup.data;
    for (const std::string& notice : data.notices) result.add_notice(notice);
    Json& summary = result.summary;
    summary["cells"] = data.cells.size();
    summary["input_cells"] = setup.roster.input_cells();
    summary["genes"] = data.expression ? Json(data.expression->genes.size()) : Json();
    for (const SourceFile& source : data.sources) {
        summary["provenance"]["inputs"].push_back({{"path", source.path}, {"xxh128", source.checksum}});
    }
    const double kept = static_cast<double>(data.cells.size()) / static_cast<double>(setup.roster.input_cells());
    if (1 - kept > kManyCellsDropped && setup.options.subset.empty() && setup.origin.counts != nullptr) {
        result.add_notice(
            fmt::format("Quality control dropped {} of the cells. That is expected of unfiltered droplets; for "
                        "shallow data or a gene panel, use --qc none.",
                        percent(1 - kept)));
    }
    result.tables["cells"] = setup.roster.analysed();
}

void record_settings(const Setup& setup, Result& result) {
    const Options& options = setup.options;
    const GraphOptions& graph = setup.base.graph;
    const ClusterOptions& cluster = setup.base.cluster;
    const Variation stages = variation_of(setup);
    Json settings{{"start", setup.starts_from_counts() ? "counts" : "embedding"},
                  {"algorithm", name_of(cluster.algorithm)},
                  {"resolution", cluster.resolution},
                  {"starts", cluster.starts},
                  {"iterations", cluster.iterations},
                  {"vary", name_of(options.vary)},
                  {"seeds", options.seeds},
                  {"varied", stages.varied},
                  {"held_fixed", stages.fixed}};
    if (cluster.algorithm == Algorithm::leiden) settings["flavor"] = name_of(cluster.flavor);
    if (!options.subset.empty()) settings["subset"] = options.subset;
    if (!setup.embedding_name.empty()) settings["embedding"] = setup.embedding_name;
    if (setup.starts_from_counts())
        settings.update({{"qc", name_of(options.qc)}, {"n_genes", result.tables.at("variable_genes").rows()}});
    if (setup.origin.graph == nullptr) {
        settings.update({{"dims", graph.dims},
                         {"k", graph.k},
                         {"neighbors", name_of(graph.neighbors)},
                         {"edges", name_of(graph.weights)}});
    } else {
        settings.update({{"start", "graph"}, {"graph", setup.graph_name}});
    }
    result.summary["settings"] = std::move(settings);

    result.add_finding(
        "input",
        fmt::format("{} were clustered from {}{}.{}", counted(setup.origin.cells, "cell"), start_words(setup, result),
                    options.command == Command::sweep ? "" : ", using " + describe_clustering(cluster),
                    dropped_sentence(setup)));
    result.add_finding("design",
                       fmt::format("Varied, over {}: {}. Held fixed: {}.", counted(options.seeds.size(), "seed"),
                                   listed(stages.varied), listed(stages.fixed)));
}

void record_runs(const Setup& setup, const RunSet& runs, Result& result) {
    const auto setting = [](auto field) { return [field](const Named<Run>& run) { return field(run.value); }; };
    const auto graph_setting = [&](int GraphOptions::*field) {
        return setting([&setup, field](const Run& run) {
            return setup.origin.graph == nullptr ? run.graph.*field : kMissingInteger;
        });
    };
    const Plan& plan = runs.runs;
    const auto& outcomes = runs.outcomes;
    result.tables["runs"]
        .add("run", "The run's column in the labels", names_of(plan))
        .add("condition", "The data that it saw", plan,
             setting([](const Run& run) { return name_of(run.condition.kind); }))
        .add("replicate", "Which draw of that condition", plan,
             setting([](const Run& run) { return run.condition.replicate; }))
        .add("keep", "The share that the perturbation kept", plan,
             setting([](const Run& run) { return run.condition.keep; }))
        .add("cells", "Cells clustered", outcomes,
             [](const Outcome& outcome) {
                 return std::ranges::count_if(outcome.clustering.labels, [](Label label) { return label != kAbsent; });
             })
        .add("dims", "Dimensions used; missing for a supplied graph", plan, graph_setting(&GraphOptions::dims))
        .add("k", "Neighbours of a cell; missing for a supplied graph", plan, graph_setting(&GraphOptions::k))
        .add("resolution", "The clustering's resolution", plan,
             setting([](const Run& run) { return run.cluster.resolution; }))
        .add("algorithm", "The clustering algorithm", plan,
             setting([](const Run& run) { return name_of(run.cluster.algorithm); }))
        .add("graph_seed", "The seed of the neighbour search; 0 is Seurat's", plan,
             setting([](const Run& run) { return run.graph_seed; }))
        .add("clustering_seed", "Seurat's random.seed, or scanpy's random_state", plan,
             setting([](const Run& run) { return run.cluster_seed; }))
        .add("clusters", "Clusters found", outcomes,
             [](const Outcome& outcome) { return count_clusters(outcome.clustering.labels); })
        .add("modularity", "At the run's resolution", outcomes,
             [](const Outcome& outcome) { return outcome.clustering.modularity; })
        .add("converged", "Whether the last iteration changed nothing", outcomes,
             [](const Outcome& outcome) { return outcome.clustering.converged; })
        .add("graph_hash", "Equal for runs on the same graph", outcomes, &Outcome::graph_hash);

    Table& labels = result.tables["labels"].add("cell", "The cell's name", setup.data.cells);
    Texts label_hashes;
    for (std::size_t run = 0; run < plan.size(); ++run) {
        Integers column = outcomes[run].clustering.labels;
        label_hashes.push_back(hash_values(column));
        std::ranges::replace(column, kAbsent, kMissingInteger);
        labels.add(plan[run].name, "The run's own label; missing if the cell was not in it", std::move(column));
    }
    Json& hashes = result.summary["provenance"]["hashes"];
    if (!setup.origin.embeddings.empty()) hashes["embedding"] = hash_of(setup.origin.embeddings.front());
    hashes["graph"] = outcomes.front().graph_hash;
    hashes["labels"] = hash_of(label_hashes);
}

void record_same_seed_check(const Texts& runs, bool identical, Result& result) {
    result.summary["provenance"]["same_seed_check"] = {{"runs", runs}, {"identical", identical}};
    if (identical) return;
    result.add_finding("same_seed",
                       fmt::format("The same seed gave different clusters ({}). Something besides the seed varies, so "
                                   "the disagreement below is not the seed's alone.",
                                   listed(runs)));
}

void complete_cells(const Setup& setup, const Store& store, Result& result) {
    Embedding umap;
    if (setup.data.umap) {
        umap = first_dims(*setup.data.umap, 2);
        result.summary["umap"] = "input";
    } else if (setup.options.wants(Part::umap) && setup.origin.embeddings.empty()) {
        result.leave_out("umap", "The input has no coordinates to draw; supply counts or --embedding.");
    } else if (setup.options.wants(Part::umap)) {
        begin_stage("UMAP");
        const Embedding used = first_dims(setup.origin.embeddings.front(), setup.base.graph.dims);
        umap = store.remember<Embedding>("umap; " + hash_of(used), [&] { return compute_umap(used); });
        result.summary["umap"] = "computed";
    }
    Table& cells = result.tables.at("cells");
    for (std::size_t axis = 0; axis < umap.dims; ++axis) {
        cells.add(fmt::format("umap_{}", axis + 1), "For display only", all_indices(umap.cells),
                  [&](Index cell) { return umap.row(cell)[axis]; });
    }
    cells = setup.roster.with_all_cells(cells);
}

void record_provenance(const Options& options, Result& result) {
    Json& provenance = result.summary["provenance"];
    provenance.update({{"version", version()},
                       {"algorithm_version", kAlgorithmVersion},
                       {"options", options.given},
                       {"threads", thread_count()},
                       {"peak_memory", peak_memory()}});
    if (const Progress* progress = ProgressScope::current()) provenance["seconds"] = progress->seconds();
}

}  // namespace reseed
