#include "reseed/app/designs/seeds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reseed/core/progress.hpp"
#include "reseed/stability/verdict.hpp"

namespace reseed {
namespace {

constexpr std::size_t kSourceRuns = 20;
constexpr std::size_t kSeedsInRound = 20;

Plan plan_first_seeds(const Setup& setup, std::size_t count, Vary vary) {
    Plan plan;
    for (const std::int64_t seed : std::span(setup.options.seeds).first(std::min(count, setup.options.seeds.size()))) {
        plan.push_back({fmt::format("seed_{}", seed), with_seed(setup.base, seed, vary)});
    }
    return plan;
}

const Factor* reference_of(const Setup& setup) {
    return setup.options.command == Command::audit && setup.stored_labels ? &*setup.stored_labels : nullptr;
}

}  // namespace

Plan plan_seeds(const Setup& setup) { return plan_first_seeds(setup, setup.options.seeds.size(), setup.options.vary); }

Plan plan_sources(const Setup& setup) {
    const Options& options = setup.options;
    const bool at_one_setting = options.command == Command::run || options.command == Command::audit;
    const bool wanted = at_one_setting && options.wants(Part::sources) && options.vary != Vary::clustering;
    return plan_first_seeds(setup, wanted ? kSourceRuns : 0, Vary::clustering);
}

void settle_seeds(Setup& setup, Runner& runner, Result& result) {
    auto& seeds = setup.options.seeds;
    const Factor* reference = reference_of(setup);
    for (std::size_t count = kSeedsInRound; count <= seeds.size(); count += kSeedsInRound) {
        const Plan plan = plan_first_seeds(setup, count, setup.options.vary);
        runner.execute(plan_tasks(plan));
        begin_stage("Checking whether the result has settled");
        if (has_settled(assess_runs(runner.collect(plan).partitions(),
                                    reference == nullptr ? LabelView() : reference->codes))) {
            seeds.resize(count);
            result.add_notice(fmt::format("CII's interval and the verdicts had settled after {} seeds.", count));
            return;
        }
    }
    result.add_notice(
        fmt::format("--seeds auto stopped at its limit of {} seeds, before the result had settled.", seeds.size()));
}

void analyse_seeds(const Setup& setup, const RunSet& runs, const RunSet& sources, Result& result) {
    if (runs.runs.size() == 1) {
        result.summary["agreement"] = {{"runs", 1}};
        return result.leave_out("agreement", "One run gives labels, but nothing to compare them with; raise --seeds.");
    }
    analyse_labels(setup,
                   {.options = setup.options,
                    .data = setup.data,
                    .run_names = names_of(runs.runs),
                    .runs = runs.partitions(),
                    .clustering_seed_runs = sources.partitions(),
                    .reference = reference_of(setup)},
                   runs.runs.front().value.graph_seed, result);
}

void analyse_labels(const Setup& setup, Evidence evidence, std::int64_t graph_seed, Result& result) {
    Embedding used;
    if (!setup.origin.embeddings.empty()) {
        used = first_dims(setup.origin.embeddings.front(), setup.base.graph.dims);
        evidence.embedding = &used;
        evidence.graph = [&] { return GraphBuilder(used, setup.base.graph).build(graph_seed); };
    }
    if (setup.origin.graph != nullptr) evidence.graph = [&] { return *setup.origin.graph; };
    analyse_runs(evidence, result);
}

}  // namespace reseed
