#include "reseed/app/options.hpp"

#include <initializer_list>
#include <numeric>

#include "reseed/app/option_values.hpp"
#include "reseed/pipeline/embed.hpp"

namespace reseed {
namespace {

using OptionText = std::string_view;
using ApplyOption = std::function<void(Options&, OptionText)>;

constexpr std::size_t kMostAutoSeeds = 500;

template <class Field>
ApplyOption text_into(Field Options::*field) {
    return [field](Options& options, OptionText text) { options.*field = text; };
}

ApplyOption list_into(Texts Options::*field) {
    return [field](Options& options, OptionText text) { options.*field = split_list(text); };
}

template <class Field>
ApplyOption integer_into(Field Options::*field, std::int64_t least, std::int64_t most) {
    return [=](Options& options, OptionText text) { options.*field = parse_integer(text, least, most); };
}

/// A setting of which `sweep` takes several values.
template <class Value, class Parse>
ApplyOption axis_into(std::vector<Value> Options::*field, Parse parse) {
    return [=](Options& options, OptionText text) {
        options.*field = parse_set(text, [&](OptionText item) { return static_cast<Value>(parse(item)); });
        if (options.command != Command::sweep && (options.*field).size() > 1) {
            throw InputError("one value here (`reseed sweep` takes a list)");
        }
    };
}

void apply_seeds(Options& options, OptionText text) {
    options.auto_seeds = text == "auto" && (options.command == Command::run || options.command == Command::audit);
    options.seeds = parse_seeds(options.auto_seeds ? std::to_string(kMostAutoSeeds) : text);
}

void apply_parts(Options& options, OptionText text) {
    const auto parts = parse_set(text, parse_choice<Part>);
    options.parts = {parts.begin(), parts.end()};
    options.parts.insert(Part::agreement);
}

void apply_kinds(Options& options, OptionText text) {
    options.kinds = parse_set(text, [](OptionText item) {
        const Perturbation kind = from_name<Perturbation>(item).value_or(Perturbation::none);
        if (kind == Perturbation::none || kind > Perturbation::order)
            throw InputError("any of cells, genes, counts and order");
        return kind;
    });
}

void apply_contrast(Options& options, OptionText text) {
    options.contrast = split_list(text);
    if (options.contrast.size() != 2) throw InputError("two conditions, as in treated,control");
}

void apply_iterations(Options& options, OptionText text) {
    options.cluster.iterations = static_cast<int>(parse_integer(text, -1, 10'000));
    if (options.cluster.iterations == 0) throw InputError("at least 1 (or -1 with Leiden)");
}

/// Collects the options that one command has.
class SpecList {
public:
    explicit SpecList(Command command) : command_(command) {}

    bool is(std::initializer_list<Command> commands) const { return std::ranges::count(commands, command_) > 0; }
    bool makes_runs() const { return is({Command::run, Command::audit, Command::sweep, Command::perturb}); }
    bool preprocesses() const { return is({Command::run, Command::sweep, Command::perturb}); }
    bool reads_data() const { return makes_runs() || is({Command::compare}); }
    bool analyses() const { return is({Command::run, Command::audit, Command::compare}); }

    void group(std::string name) { group_ = std::move(name); }
    void add(bool offered, const char* name, const char* placeholder, std::string fallback, const char* help,
             ApplyOption apply) {
        if (offered) specs_.push_back({name, group_, placeholder, std::move(fallback), help, std::move(apply)});
    }
    std::vector<OptionSpec> take() { return std::move(specs_); }

private:
    Command command_;
    std::string group_;
    std::vector<OptionSpec> specs_;
};

// clang-format off
void declare_input(SpecList& list) {
    list.group("Input");
    list.add(list.is({Command::compare}), "data", "INPUT", "", "Counts of the same cells, for markers and boundaries",
             text_into(&Options::data));
    list.add(list.reads_data(), "metadata", "FILE", "", "A table of cell annotations, joined by cell name",
             text_into(&Options::metadata));
    list.add(list.makes_runs(), "key", "COLUMN", "", "The stored clustering whose graph or embedding, and settings, to use",
             text_into(&Options::key));
    list.add(list.reads_data(), "embedding", "FILE|KEY", "", "Start from this embedding; perturb compares several",
             list_into(&Options::embeddings));
    list.add(list.is({Command::run, Command::audit, Command::sweep}), "graph", "FILE|KEY", "", "Start from this graph",
             text_into(&Options::graph));
    list.add(list.preprocesses() || list.is({Command::compare}), "subset", "COLUMN=VALUE", "",
             "Use only the cells with this value, or with any of a comma list", text_into(&Options::subset));
    list.add(list.reads_data(), "layer", "NAME", "", "The matrix to read: X, raw or a layer (default: the one with counts)",
             [](Options& o, OptionText text) { o.read.layer = text; });
    list.add(list.reads_data(), "genome", "NAME", "", "One of several genomes in a 10x input",
             [](Options& o, OptionText text) { o.read.genome = text; });
    list.add(list.reads_data(), "rows", "NAME", "detect", "What the rows of a text matrix are: genes, cells or detect",
             [](Options& o, OptionText text) { o.read.orientation = parse_choice<Orientation>(text); });
}

void declare_seeds(SpecList& list) {
    const bool few = list.is({Command::sweep, Command::perturb});
    list.group("Seeds");
    list.add(list.makes_runs(), "seeds", "N|A-B", few ? "20" : "100",
             few ? "A count (seeds 0 to N-1) or a range" : "A count (seeds 0 to N-1), a range, or auto: until the result settles",
             apply_seeds);
    list.add(list.makes_runs(), "vary", "NAME", "all", "What the seed reaches: all, clustering or graph",
             [](Options& o, OptionText text) { o.vary = parse_choice<Vary>(text); });
    list.add(list.is({Command::perturb}), "kinds", "LIST", "cells,genes,counts,order", "The perturbations to make",
             apply_kinds);
    list.add(few, "replicates", "N", "10", "Perturbed datasets of each kind", integer_into(&Options::replicates, 1, 200));
    list.add(list.is({Command::perturb}), "replicate-seeds", "N", "5", "Seeds on each perturbed dataset",
             integer_into(&Options::replicate_seeds, 2, 100));
    list.add(few, "keep", "SHARE", "0.8", "The share that a perturbation keeps",
             [](Options& o, OptionText text) { o.keep = parse_positive(text, 1); });
    list.add(list.is({Command::compare}), "same-seed", "LIST", "", "Columns made with one seed, which should be identical",
             list_into(&Options::same_seed));
}

void declare_pipeline(SpecList& list) {
    const bool sweep = list.is({Command::sweep});
    // In audit, a setting only stands in for one that the input does not record.
    const auto unless_audit = [&](const auto& value) { return list.is({Command::audit}) ? "" : fmt::format("{}", value); };
    list.group(list.is({Command::audit}) ? "Settings (default: as stored in the input)" : "Pipeline");
    list.add(list.preprocesses(), "qc", "NAME", "basic", "The filter for cells and genes: none, basic or paper",
             [](Options& o, OptionText text) { o.qc = parse_choice<QcPreset>(text); });
    list.add(list.preprocesses() || list.is({Command::compare}), "n-genes", "N", std::to_string(EmbedOptions().n_genes),
             "Variable genes to choose", integer_into(&Options::n_genes, 2, 100'000));
    list.add(list.preprocesses() || list.is({Command::compare}), "genes", "FILE", "", "Your own variable genes, one a line",
             text_into(&Options::genes));
    list.add(list.reads_data(), "dims", sweep ? "LIST" : "N", sweep ? "10,20,30,40,50" : unless_audit(GraphOptions().dims),
             "Principal components used",
             axis_into(&Options::dims, [](OptionText text) { return parse_integer(text, 1, 1000); }));
    list.add(list.reads_data(), "k", sweep ? "LIST" : "N", unless_audit(GraphOptions().k),
             "Neighbours of a cell, itself included",
             axis_into(&Options::k, [](OptionText text) { return parse_integer(text, 2, 1000); }));
    list.add(list.makes_runs(), "neighbors", "NAME", unless_audit("annoy"), "The neighbour search: annoy or exact",
             [](Options& o, OptionText text) { o.graph_options.neighbors = parse_choice<NeighborMethod>(text); });
    list.add(list.preprocesses(), "edges", "NAME", "snn", "The graph's weights: snn (Seurat) or connectivities (scanpy)",
             [](Options& o, OptionText text) { o.graph_options.weights = parse_choice<EdgeWeights>(text); });
    list.add(list.makes_runs(), "resolution", sweep ? "LIST" : "X",
             sweep ? "0.2,0.4,0.6,0.8,1,1.2,1.5,2" : unless_audit(ClusterOptions().resolution), "Higher gives more clusters",
             axis_into(&Options::resolution, [](OptionText text) { return parse_positive(text, 10'000); }));
    list.add(list.makes_runs(), "algorithm", "NAME", unless_audit("louvain"), "louvain, louvain-refined, slm or leiden",
             [](Options& o, OptionText text) { o.cluster.algorithm = parse_choice<Algorithm>(text); });
    list.add(list.makes_runs(), "flavor", "NAME", unless_audit("igraph"),
             "scanpy's Leiden to match: igraph, leidenalg, igraph-legacy (scanpy before 1.11.4) or leidenalg-legacy (leidenalg before 0.12)",
             [](Options& o, OptionText text) { o.cluster.flavor = parse_choice<LeidenFlavor>(text); });
    list.add(list.makes_runs(), "starts", "N", unless_audit(ClusterOptions().starts), "Seurat's n.start; Leiden makes one",
             [](Options& o, OptionText text) { o.cluster.starts = static_cast<int>(parse_integer(text, 1, 10'000)); });
    list.add(list.makes_runs(), "iterations", "N", unless_audit(ClusterOptions().iterations),
             "Seurat's n.iter or scanpy's n_iterations (-1: until stable)", apply_iterations);
}

void declare_analyses(SpecList& list) {
    list.group("Analyses");
    list.add(list.reads_data(), "only", "LIST", "agreement,sources,boundaries,recovery,markers,composition,umap",
             "The parts to compute", apply_parts);
    list.add(list.analyses(), "annotation", "COLUMN", "", "Your own cell types, to see how often each is recovered",
             text_into(&Options::annotation));
    list.add(list.analyses(), "sample", "COLUMN", "", "The sample that each cell comes from", text_into(&Options::sample));
    list.add(list.analyses(), "condition", "COLUMN", "", "The condition of each sample, for composition",
             text_into(&Options::condition));
    list.add(list.analyses(), "contrast", "A,B", "", "The two conditions to compare, as A over B", apply_contrast);
    list.add(list.analyses(), "marker-runs", "N", "20", "Runs in which markers are found",
             integer_into(&Options::marker_runs, 1, kMostSeeds));
}

void declare_simulation(SpecList& list) {
    const bool offered = list.is({Command::simulate});
    const SimulateOptions usual;
    list.group("Simulation");
    list.add(offered, "cells", "N", std::to_string(usual.cells), "Cells",
             [](Options& o, OptionText text) { o.simulate.cells = parse_integer(text, 1, 10'000'000); });
    list.add(offered, "n-genes", "N", std::to_string(usual.genes), "Genes",
             [](Options& o, OptionText text) { o.simulate.genes = parse_integer(text, 1, 100'000); });
    list.add(offered, "types", "N", std::to_string(usual.types), "Well-separated cell types",
             [](Options& o, OptionText text) { o.simulate.types = static_cast<int>(parse_integer(text, 1, 1000)); });
    list.add(offered, "easy", "", "false", "Leave out the close subtypes, the continuum and the rare types",
             [](Options& o, OptionText text) { o.simulate.hard_types = !parse_flag(text); });
    list.add(offered, "samples", "N", std::to_string(usual.samples), "Samples, alternating between two conditions",
             [](Options& o, OptionText text) { o.simulate.samples = static_cast<int>(parse_integer(text, 1, 1000)); });
    list.add(offered, "depth", "X", fmt::format("{}", usual.depth), "Counts in a typical cell",
             [](Options& o, OptionText text) { o.simulate.depth = parse_positive(text, 1e6); });
    list.add(offered, "depth-spread", "X", fmt::format("{}", usual.depth_spread), "Standard deviation of log depth",
             [](Options& o, OptionText text) { o.simulate.depth_spread = parse_non_negative(text); });
    list.add(offered, "seed", "N", std::to_string(usual.seed), "Another seed gives another dataset",
             [](Options& o, OptionText text) { o.simulate.seed = parse_integer(text, 0, 2'147'483'647); });
}

void declare_resources(SpecList& list) {
    const bool simulate = list.is({Command::simulate});
    list.group("Output and resources");
    list.add(true, "output", simulate ? "FILE" : "DIR", "",
             simulate ? "The 10x HDF5 file to write" : "The folder for the result and for finished work",
             text_into(&Options::output));
    list.add(true, "force", "", "false", "Write there even if it holds something else",
             [](Options& o, OptionText text) { o.force = parse_flag(text); });
    list.add(true, "threads", "N", "", "Threads (default: the cores allowed to the process)",
             integer_into(&Options::threads, 1, 1024));
    list.add(list.makes_runs(), "memory", "SIZE", "", "Memory budget, such as 8G (default: what the process may use)",
             [](Options& o, OptionText text) { o.memory = parse_bytes(text); });
    list.add(list.makes_runs(), "shard", "I/N", "", "Do only that share of the runs, for a job array",
             [](Options& o, OptionText text) { o.shard = parse_shard(text); });
}
// clang-format on

void check_together(const Options& options) {
    if (options.shard && options.auto_seeds) throw InputError("--shard needs a fixed number of --seeds, not auto.");
    if (options.shard && options.output.empty()) throw InputError("--shard needs an --output folder to fill.");
    if (options.embeddings.size() > 1 && options.command != Command::perturb) {
        throw InputError("--embedding takes one embedding here; `reseed perturb` compares several.");
    }
}

}  // namespace

std::vector<OptionSpec> option_specs(Command command) {
    SpecList list(command);
    declare_input(list);
    declare_seeds(list);
    declare_pipeline(list);
    declare_analyses(list);
    declare_simulation(list);
    declare_resources(list);
    return list.take();
}

Options parse_options(Command command, const Arguments& arguments) {
    const auto specs = option_specs(command);
    for (const auto& argument : arguments) {
        if (std::ranges::find(specs, argument.first, &OptionSpec::name) == specs.end()) {
            throw InputError("`reseed {}` has no option --{}.", name_of(command), argument.first);
        }
    }
    Options options{.command = command, .given = arguments};
    for (const OptionSpec& spec : specs) {
        const auto given = arguments.find(spec.name);
        if (given == arguments.end() && spec.fallback.empty()) continue;
        const std::string& text = given == arguments.end() ? spec.fallback : given->second;
        if (text.empty()) throw InputError("--{} needs a value.", spec.name);
        try {
            spec.apply(options, text);
        } catch (const InputError& expected) {
            throw InputError("--{} takes {}, not \"{}\".", spec.name, expected.what(), text);
        }
    }
    check_together(options);
    return options;
}

}  // namespace reseed
