#include "reseed/app/designs/perturb.hpp"

#include <fmt/core.h>

#include "reseed/app/designs/main_runs.hpp"
#include "reseed/app/designs/probe.hpp"
#include "reseed/app/spelling.hpp"
#include "reseed/core/progress.hpp"
#include "reseed/core/words.hpp"

namespace reseed {
namespace {

/// The plan has the runs of a replicate together, and the replicates of a kind.
std::vector<Probe> gather_probes(const RunSet& runs) {
    std::vector<Probe> probes;
    Condition last;
    for (std::size_t run = 0; run < runs.runs.size(); ++run) {
        const Condition& condition = runs.runs[run].value.condition;
        if (condition.kind == Perturbation::none) continue;
        if (condition.kind != last.kind) probes.push_back({condition, {}});
        if (condition != last) probes.back().replicates.emplace_back();
        probes.back().replicates.back().emplace_back(runs.outcomes[run].clustering.labels);
        last = condition;
    }
    return probes;
}

}  // namespace

std::string Probe::name() const { return name_of(first.kind); }

std::string Probe::change() const {
    if (first.kind == Perturbation::order) return "shuffling the cells";
    if (first.kind == Perturbation::embedding) return "using another embedding";
    return fmt::format("keeping {} of the {}", percent(first.keep), name());
}

Partitions Probe::runs() const {
    Partitions all;
    for (const Partitions& replicate : replicates) all.insert(all.end(), replicate.begin(), replicate.end());
    return all;
}

void analyse_perturb(const Setup& setup, const RunSet& runs, Result& result) {
    const Indices original_rows = all_indices(setup.options.seeds.size());
    const Partitions original = select(runs.partitions(), original_rows);
    const std::vector<Probe> probes = gather_probes(runs);
    report_effects(setup, original, probes, result);

    const Factor* stored = setup.stored_labels ? &*setup.stored_labels : nullptr;
    const Factor clusters = report_main_runs(setup, runs, original_rows, stored, "With the data unchanged", result);
    report_persistence(clusters, original, probes, result);
    add_ari_to(
        clusters.codes, runs, "ari_to_original",
        "Its ARI with the clusters of the original data, on the cells it has; missing if under two have a cluster.",
        result);
}

}  // namespace reseed
