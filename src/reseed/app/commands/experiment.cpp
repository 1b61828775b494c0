#include "reseed/app/commands/work.hpp"
#include "reseed/app/input/load.hpp"
#include "reseed/app/input/named_columns.hpp"
#include "reseed/app/parts/record.hpp"
#include "reseed/app/setup/held_fixed.hpp"
#include "reseed/app/setup/memory_budget.hpp"
#include "reseed/app/spelling.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/core/progress.hpp"
#include "reseed/experiment/runner.hpp"
#include "reseed/stability/naming.hpp"

namespace reseed {
namespace {

constexpr std::size_t kSourceRuns = 20;
constexpr std::size_t kSeedsInRound = 20;

Plan plan_first_seeds(const Setup& setup, std::size_t count, const Stages& varied) {
    Plan plan;
    for (const std::int64_t seed : std::span(setup.seeds).first(std::min(count, setup.seeds.size())))
        plan.push_back({"", with_seed(setup.base(), seed, varied)});
    return plan;
}

/// The runs as they were made and, if the stored labels are cell types, as they are judged: named after those.
class FinishedRuns {
public:
    FinishedRuns(const Setup& setup, RunSet runs) : made(std::move(runs)) {
        if (!setup.stored_are_types || setup.reference() == nullptr) return;
        named_ = made;
        for (Outcome& each : named_->outcomes)
            each.clustering.labels = name_by_majority(each.clustering.labels, setup.reference()->codes);
    }

    RunSet made;
    const RunSet& judged() const { return named_ ? *named_ : made; }

private:
    std::optional<RunSet> named_;
};

/// For `--seeds auto`: makes runs, a fixed number at a time, and keeps the seeds after which the result had settled.
void settle_seeds(Setup& setup, Runner& runner, Result& result) {
    const LabelView reference = setup.reference() == nullptr ? LabelView() : setup.reference()->codes;
    for (std::size_t count = kSeedsInRound; count <= setup.seeds.size(); count += kSeedsInRound) {
        const Plan plan = plan_first_seeds(setup, count, setup.varied);
        runner.execute(distinct_runs(plan));
        begin_stage("Checking whether the result has settled");
        if (!has_settled(assess_runs(FinishedRuns(setup, runner.collect(plan)).judged().partitions(), reference)))
            continue;
        setup.seeds.resize(count);
        return result.add_notice(fmt::format("CII's interval and the verdicts had settled after {} seeds.", count));
    }
    result.add_notice(fmt::format("--seeds auto stopped at its limit of {} seeds, before the result had settled.",
                                  setup.seeds.size()));
}

/// Each under a seed of its own. Empty if the design has its own, or if too few cells would be left.
Plan plan_subsamples(const Setup& setup, const Plan& main) {
    constexpr int kFewestCells = 10;
    const auto is_subsample = [](const Named<Run>& run) { return run.value.condition.kind == Perturbation::cells; };
    if (!setup.options.wants("subsamples") || std::ranges::any_of(main, is_subsample)) return {};
    Plan plan;
    for (int replicate = 0; replicate < setup.options.replicates; ++replicate) {
        Run run = setup.seeded(setup.base(), setup.seeds[replicate % setup.seeds.size()]);
        run.condition = {Perturbation::cells, replicate, setup.options.keep};
        const int cells = static_cast<int>(setup.early->cells_of(run).size());
        if (cells < kFewestCells || std::cmp_equal(cells, setup.origin.cells)) return {};
        run.graph.k = std::min(run.graph.k, cells - 1);
        plan.push_back({"", run});
    }
    return plan;
}

/// The runs that the design asks for, and those made on the side.
struct Plans {
    Plan main;
    std::map<Stage, Plan> sources;  ///< The first seeds again, reaching one stage alone.
    Plan subsamples;
    Named<Run> repeat;

    Plans(const Setup& setup, Result& result)
        : main(setup.options.design().plan(setup, result)), subsamples(plan_subsamples(setup, main)) {
        if (main.size() > kMostPlannedRuns) {
            throw InputError("That makes {} runs, and the limit is {}; use fewer seeds or settings.",
                             with_commas(main.size()), with_commas(kMostPlannedRuns));
        }
        if (setup.options.wants("sources") && setup.varied != Stages{Stage::cluster} && setup.seeds.size() > 1) {
            for (const Stage stage : random_stages(setup.base())) {
                if (setup.varied != Stages{stage}) sources[stage] = plan_first_seeds(setup, kSourceRuns, {stage});
            }
            if (sources.size() == 1 && setup.varied.size() > 1)
                sources.clear();  // Other settings of a sweep have more.
        }
        repeat = main[std::min<std::size_t>(1, main.size() - 1)];
        repeat.value.repeat = true;
    }

    Plan all() const {
        Plan all = main;
        for (const auto& source : sources) all.insert(all.end(), source.second.begin(), source.second.end());
        all.insert(all.end(), subsamples.begin(), subsamples.end());
        all.push_back(repeat);
        return all;
    }
};

void check_repeat(const Runner& runner, const Named<Run>& repeat, Result& result) {
    Named<Run> twin = repeat;
    twin.value.repeat = false;
    const RunSet both = runner.collect({twin, repeat});
    record_same_seed_check({repeat.name}, both.outcomes[0] == both.outcomes[1], result);
}

/// The counts are by far the largest thing held.
void release_unused_counts(Setup& setup) {
    const Options& options = setup.options;
    const bool analysed = options.needs(&Part::reads_expression) && !options.shard;
    if (setup.data.expression && !analysed && !options.changes_data()) setup.data.expression->matrix = {};
}

void gather_changed(const FinishedRuns& runs, std::vector<ChangedRuns>& changed) {
    for (std::size_t row = 0; row < runs.made.runs.size(); ++row) {
        const Condition& condition = runs.made.runs[row].value.condition;
        if (condition.kind == Perturbation::none || condition.kind == Perturbation::embedded_cells) continue;
        if (changed.empty() || changed.back().first.kind != condition.kind) changed.push_back({condition});
        changed.back().replicates = condition.replicate + 1;
        changed.back().runs.emplace_back(runs.judged().outcomes[row].clustering.labels);
        changed.back().unnamed.emplace_back(runs.made.outcomes[row].clustering.labels);
    }
}

/// Every plan has the runs of a plain `run` among its own.
Evidence evidence_of(const Setup& setup, const FinishedRuns& runs) {
    Evidence evidence{.setup = setup, .first = setup.seeded(setup.base(), setup.seeds.front())};
    if (setup.stored_are_types && setup.reference() != nullptr) evidence.type_column = setup.key();
    const Plan& plan = runs.made.runs;
    const std::size_t first = std::ranges::find(plan, evidence.first, &Named<Run>::value) - plan.begin();
    for (std::size_t row = first; row < first + setup.seeds.size(); ++row) {
        evidence.run_names.push_back(plan[row].name);
        evidence.runs.emplace_back(runs.judged().outcomes[row].clustering.labels);
        if (!evidence.type_column.empty()) evidence.unnamed.emplace_back(runs.made.outcomes[row].clustering.labels);
    }
    gather_changed(runs, evidence.changed);
    return evidence;
}

}  // namespace

void run_experiment(const Work& work) {
    const auto& [request, options, folder, result] = work;
    Setup setup{.options = options,
                .store = Store(folder.store()),
                .inputs = Texts(request.inputs.begin(), request.inputs.end()),
                .data = load_dataset(request, request.inputs, options)};
    folder.claim(input_id(setup.data.sources));
    add_metadata(setup.data, request, options);
    setup.gene_lists = load_gene_lists(setup.data, request, options);
    setup.roster = Roster(setup.data.cells);
    choose_start(setup, result);
    check_named_columns(setup.data, options);
    const Breadth breadth = breadth_within_budget(setup, !request.scheduler);
    prepare_stages(setup, result);
    record_input(setup, result);
    release_unused_counts(setup);

    std::optional<Runner> runner(std::in_place, *setup.early, RunnerOptions{breadth.graphs, request.scheduler});
    if (options.auto_seeds) settle_seeds(setup, *runner, result);
    const Plans plans(setup, result);
    runner->execute(runs_of_shard(distinct_runs(plans.all()), options.shard.value_or(Shard())));
    result.summary["provenance"]["store"] = {{"computed", runner->runs_computed()},
                                             {"reused", runner->runs_reused()},
                                             {"damaged", setup.store.damaged_entries()}};
    if (options.shard) return record_shard(*options.shard, result);

    record_settings(setup, result);
    check_repeat(*runner, plans.repeat, result);
    const FinishedRuns subsamples(setup, runner->collect(plans.subsamples));
    std::map<Stage, FinishedRuns> sources;
    for (const auto& [stage, plan] : plans.sources) sources.try_emplace(stage, setup, runner->collect(plan));
    FinishedRuns runs(setup, std::move(*runner).surrender(plans.main));
    runner.reset();
    record_runs(setup, runs.made, result);

    Evidence evidence = evidence_of(setup, runs);
    gather_changed(subsamples, evidence.changed);
    for (const auto& [stage, alone] : sources) evidence.sources[stage] = alone.judged().partitions();
    evidence.untested = untested_causes(setup, plans.all());
    with_threads(breadth.analysis_threads,
                 [&] { work.options.design().analyse(setup, runs.judged(), std::move(evidence), work.result); });
    complete_cells(setup, result);
    record_labels(setup, std::move(runs.made), result);
}

Numbers add_ari_to(LabelView clusters, const RunSet& runs, std::string name, std::string meaning, Result& result) {
    Numbers ari(runs.outcomes.size());
    parallel_each(ari.size(), [&](std::size_t run) {
        ari[run] = adjusted_rand_index(clusters, runs.outcomes[run].clustering.labels);
    });
    result.tables["runs"].add(std::move(name), std::move(meaning), ari);
    return ari;
}

void require_two_seeds(const Setup& setup) {
    if (setup.seeds.size() > 1) return;
    throw InputError("{} compares seeds, so --seeds must give at least two.", name_of(setup.options.command));
}

}  // namespace reseed
