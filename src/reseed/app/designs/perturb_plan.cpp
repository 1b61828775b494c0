#include <algorithm>
#include <utility>

#include "reseed/app/designs/main_runs.hpp"
#include "reseed/app/designs/perturb.hpp"
#include "reseed/app/spelling.hpp"
#include "reseed/core/errors.hpp"

namespace reseed {
namespace {

std::vector<Condition> changed_conditions(const Setup& setup, Result& result) {
    const Options& options = setup.options;
    std::vector<Condition> conditions;
    for (const Perturbation kind : options.kinds) {
        if (setup.origin.counts == nullptr && (kind == Perturbation::genes || kind == Perturbation::counts)) {
            result.leave_out(
                name_of(kind),
                fmt::format("Changing the {} takes a pipeline that starts from raw counts. This one starts "
                            "from a given embedding, which is kept so that no integration is lost.",
                            name_of(kind)));
            continue;
        }
        for (int replicate = 0; replicate < options.replicates; ++replicate) {
            conditions.push_back({kind, replicate, kind == Perturbation::order ? 1 : options.keep});
        }
    }
    for (int other = 0; other + 1 < std::ssize(setup.origin.embeddings); ++other) {
        conditions.push_back({Perturbation::embedding, other, 1});
    }
    if (conditions.empty()) {
        throw InputError("Nothing is left to perturb: on a given embedding, --kinds must include cells or order.");
    }
    return conditions;
}

}  // namespace

Plan plan_perturb(const Setup& setup, Result& result) {
    const Options& options = setup.options;
    require_two_seeds(options);
    const std::size_t replicate_seeds = std::min<std::size_t>(options.replicate_seeds, options.seeds.size());
    if (options.was_given("replicate-seeds") && std::cmp_less(replicate_seeds, options.replicate_seeds)) {
        result.add_notice(fmt::format(
            "Replicates take the first of the original's seeds, and so have only {}; raise --seeds for more.",
            replicate_seeds));
    }

    Plan plan;
    for (const std::int64_t seed : options.seeds) {
        plan.push_back({fmt::format("original_seed{}", seed), with_seed(setup.base, seed, options.vary)});
    }
    for (const Condition& condition : changed_conditions(setup, result)) {
        Run run = setup.base;
        run.condition = condition;
        require_enough_cells(setup, run);
        for (const std::int64_t seed : std::span(options.seeds).first(replicate_seeds)) {
            plan.push_back({fmt::format("{}{}_seed{}", name_of(condition.kind), condition.replicate, seed),
                            with_seed(run, seed, options.vary)});
        }
    }
    return plan;
}

}  // namespace reseed
