// Every option is declared once, in options.cpp. Front ends list them with `option_specs`, and hand over what the
// user gave as text.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "reseed/experiment/plan.hpp"
#include "reseed/io/input.hpp"
#include "reseed/pipeline/qc.hpp"
#include "reseed/pipeline/simulate.hpp"

namespace reseed {

enum class Command : std::uint8_t { run, audit, sweep, perturb, compare, study, simulate };

/// The optional parts of a result, for `--only`.
enum class Part : std::uint8_t { agreement, sources, boundaries, recovery, markers, composition, umap };

/// Option names without their dashes, such as "n-genes", and values as the command line spells them.
using Arguments = std::map<std::string, std::string, std::less<>>;

struct Options {
    Command command = Command::run;
    Arguments given;  ///< What the user set, as opposed to the defaults.

    std::filesystem::path output;  ///< Empty: nothing is written or kept.
    bool force = false;

    ReadOptions read;
    std::filesystem::path metadata;
    std::filesystem::path genes;
    std::filesystem::path data;
    Texts embeddings;
    std::string graph;
    std::string key;
    std::string subset;

    QcPreset qc = QcPreset::basic;
    int n_genes = 0;
    std::vector<int> dims;  ///< These three have one value, except in `sweep`.
    std::vector<int> k;
    std::vector<double> resolution;
    GraphOptions graph_options;  ///< But for `dims` and `k`.
    ClusterOptions cluster;      ///< But for `resolution`.

    std::vector<std::int64_t> seeds;  ///< With `auto_seeds`, the most that may be used.
    bool auto_seeds = false;
    Vary vary = Vary::all;

    std::set<Part> parts;
    std::string annotation;
    std::string sample;
    std::string condition;
    Texts contrast;  ///< Empty, or two conditions.
    int marker_runs = 0;
    Texts same_seed;

    std::vector<Perturbation> kinds;
    int replicates = 0;
    int replicate_seeds = 0;
    double keep = 0;

    std::optional<Shard> shard;
    std::size_t memory = 0;  ///< In bytes. Here and in `threads`, 0 is all that the process may use.
    std::size_t threads = 0;

    SimulateOptions simulate;

    bool wants(Part part) const { return parts.contains(part); }
    bool was_given(std::string_view name) const { return given.contains(name); }
};

struct OptionSpec {
    std::string name;
    std::string group;
    std::string placeholder;  ///< Such as "FILE". Empty for a flag, whose values are "true" and "false".
    std::string fallback;     ///< The default; empty if there is none.
    std::string help;
    std::function<void(Options&, std::string_view)> apply;
};

std::vector<OptionSpec> option_specs(Command command);

/// Throws `InputError` for an option that the command lacks, or a value that it cannot use.
Options parse_options(Command command, const Arguments& arguments);

}  // namespace reseed
