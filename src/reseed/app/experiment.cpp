#include "reseed/app/experiment.hpp"

#include "reseed/app/designs/perturb.hpp"
#include "reseed/app/designs/seeds.hpp"
#include "reseed/app/designs/sweep.hpp"
#include "reseed/app/input/load.hpp"
#include "reseed/app/memory_budget.hpp"
#include "reseed/app/record.hpp"
#include "reseed/core/errors.hpp"
#include "reseed/core/words.hpp"

namespace reseed {
namespace {

constexpr std::size_t kMostPlannedRuns = 50'000;

/// The runs that the user asked for, and those made on the side.
struct Plans {
    Plan main;
    Plan sources;
    Named<Run> repeat;

    Plans(const Setup& setup, Result& result) : sources(plan_sources(setup)) {
        const Command command = setup.options.command;
        if (command == Command::sweep) {
            main = plan_sweep(setup, result);
        } else {
            main = command == Command::perturb ? plan_perturb(setup, result) : plan_seeds(setup);
        }
        if (main.size() > kMostPlannedRuns) {
            throw InputError("That makes {} runs, and the limit is {}; use fewer seeds or settings.",
                             with_commas(main.size()), with_commas(kMostPlannedRuns));
        }
        repeat = main[std::min<std::size_t>(1, main.size() - 1)];
        repeat.value.repeat = true;
    }

    std::vector<Task> tasks() const {
        Plan all = main;
        all.insert(all.end(), sources.begin(), sources.end());
        all.push_back(repeat);
        return plan_tasks(all);
    }
};

void record_work(const Runner& runner, const Store& store, Result& result) {
    result.summary["provenance"]["store"] = {
        {"computed", runner.runs_computed()}, {"reused", runner.runs_reused()}, {"damaged", store.damaged_entries()}};
}

void check_repeat(const Runner& runner, const Named<Run>& repeat, Result& result) {
    Named<Run> twin = repeat;
    twin.value.repeat = false;
    const RunSet both = runner.collect({twin, repeat});
    record_same_seed_check({repeat.name}, both.outcomes[0] == both.outcomes[1], result);
}

/// The counts are by far the largest thing held.
void release_unused_counts(Setup& setup) {
    const Options& options = setup.options;
    const bool finds_markers = options.wants(Part::markers) && options.command != Command::sweep && !options.shard;
    if (!setup.data.expression || finds_markers || options.command == Command::perturb) return;
    setup.data.expression->matrix = {};
    setup.origin.counts = nullptr;
}

}  // namespace

void run_experiment(Request& request, const Options& options, OutputFolder& folder, Result& result) {
    Setup setup{.options = options,
                .inputs = Texts(request.inputs.begin(), request.inputs.end()),
                .data = load_dataset(request, request.inputs, options)};
    folder.claim(input_id(setup.data.sources));
    add_annotations(setup.data, request, options);
    setup.roster = Roster(setup.data.cells);
    choose_start(setup, result);

    const Store store(folder.store());
    const std::size_t most_in_flight = graphs_within_budget(setup);
    if (setup.starts_from_counts()) embed_setup(setup, store, result);
    clamp_settings(setup, result);
    record_input(setup, result);
    release_unused_counts(setup);

    std::optional<Runner> runner(std::in_place, setup.origin, store, RunnerOptions{most_in_flight, request.scheduler});
    if (options.auto_seeds) settle_seeds(setup, *runner, result);
    const Plans plans(setup, result);
    runner->execute(tasks_of_shard(plans.tasks(), options.shard.value_or(Shard())));
    record_work(*runner, store, result);
    if (options.shard) {
        result.summary["shard"] = {{"index", options.shard->index}, {"count", options.shard->count}};
        result.add_finding(
            "shard",
            fmt::format("Shard {}/{} is done. When all are, the same command without --shard writes the result.",
                        options.shard->index, options.shard->count));
        return;
    }

    record_settings(setup, result);
    check_repeat(*runner, plans.repeat, result);
    const RunSet runs = runner->collect(plans.main);
    const RunSet sources = runner->collect(plans.sources);
    runner.reset();
    record_runs(setup, runs, result);
    if (options.command == Command::sweep) {
        analyse_sweep(setup, runs, result);
    } else if (options.command == Command::perturb) {
        analyse_perturb(setup, runs, result);
    } else {
        analyse_seeds(setup, runs, sources, result);
    }
    complete_cells(setup, store, result);
}

}  // namespace reseed
