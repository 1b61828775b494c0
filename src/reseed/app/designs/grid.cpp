#include "reseed/app/designs/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reseed/app/designs/main_runs.hpp"
#include "reseed/app/designs/sweep.hpp"
#include "reseed/core/words.hpp"

namespace reseed {
namespace {

template <class Value>
Grid::Axis make_axis(const char* option, const char* noun, std::vector<Value> values, Value most, Value usual,
                     std::size_t stride) {
    for (Value& value : values) value = std::min(value, most);
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    const auto nearest = std::ranges::min_element(values, {}, [&](Value value) { return std::abs(value - usual); });
    return {option, {values.begin(), values.end()}, static_cast<std::size_t>(nearest - values.begin()), stride, noun};
}

/// The default list gains the resolution of a stored clustering, so that the user's own setting is on the grid.
Numbers resolutions_to_try(const Setup& setup) {
    Numbers values = setup.options.resolution;
    if (setup.stored_labels && !setup.options.was_given("resolution")) values.push_back(setup.base.cluster.resolution);
    return values;
}

Indices consecutive_rows(std::size_t first, std::size_t count) {
    Indices rows(count);
    std::iota(rows.begin(), rows.end(), first);
    return rows;
}

void notice_lowered_axes(const Setup& setup, Result& result) {
    if (setup.origin.graph != nullptr) return;
    if (std::ranges::max(setup.options.dims) > setup.most_dims()) {
        result.add_notice(fmt::format("The grid stops at --dims {}, all that the embedding has.", setup.most_dims()));
    }
    if (std::ranges::max(setup.options.k) > setup.most_neighbors()) {
        result.add_notice(fmt::format("The grid stops at --k {}, all that a subsample of {} cells allows.",
                                      setup.most_neighbors(), setup.origin.cells));
    }
}

}  // namespace

Grid::Grid(const Setup& setup)
    : setup(setup),
      resolution(
          make_axis("resolution", "resolution", resolutions_to_try(setup), HUGE_VAL, setup.base.cluster.resolution, 1)),
      dims(make_axis("dims", setup.starts_from_counts() ? "PCs" : "dimensions", setup.options.dims, setup.most_dims(),
                     setup.base.graph.dims, resolution.values.size())),
      k(make_axis("k", "neighbours", setup.options.k, setup.most_neighbors(), setup.base.graph.k,
                  dims.stride * dims.values.size())) {}

std::size_t Grid::centre() const { return resolution.usual + dims.usual * dims.stride + k.usual * k.stride; }

Indices Grid::along(const Axis& axis) const {
    Indices settings = all_indices(axis.values.size());
    for (Index& setting : settings) setting = centre() - axis.usual * axis.stride + setting * axis.stride;
    return settings;
}

Run Grid::run(std::size_t setting) const {
    Run run = setup.base;
    run.cluster.resolution = resolution.value_in(setting);
    run.graph.dims = static_cast<int>(dims.value_in(setting));
    run.graph.k = static_cast<int>(k.value_in(setting));
    return run;
}

Indices Grid::seed_rows(std::size_t setting) const { return consecutive_rows(setting * seeds(), seeds()); }

Indices Grid::subsample_rows(std::size_t position) const {
    return consecutive_rows(settings() * seeds() + position * setup.options.replicates, setup.options.replicates);
}

std::string Grid::in_words(std::size_t setting) const {
    Texts parts{fmt::format("resolution {}", resolution.value_in(setting))};
    if (setup.origin.graph == nullptr) parts.push_back(fmt::format("{} {}", dims.value_in(setting), dims.noun));
    if (k.values.size() > 1) parts.push_back(fmt::format("{} {}", k.value_in(setting), k.noun));
    return listed(parts);
}

std::string Grid::extent_in_words() const {
    Texts parts;
    for (const Axis* axis : axes()) {
        if (axis->values.size() < 2) continue;
        const std::string range = fmt::format("{} to {}", axis->values.front(), axis->values.back());
        parts.push_back(axis == &resolution ? "resolution " + range : range + " " + axis->noun);
    }
    return listed(parts);
}

Table Grid::table(const Indices& settings) const {
    const auto graph_setting = [&](const Axis& axis) {
        return [&](Index setting) {
            return setup.origin.graph ? kMissingInteger : static_cast<int>(axis.value_in(setting));
        };
    };
    Table table;
    table
        .add("resolution", "The clustering's resolution.", settings,
             [&](Index setting) { return resolution.value_in(setting); })
        .add("dims", "The dimensions used; missing for a supplied graph.", settings, graph_setting(dims))
        .add("k", "The neighbours of a cell; missing for a supplied graph.", settings, graph_setting(k));
    return table;
}

Plan plan_sweep(const Setup& setup, Result& result) {
    const Options& options = setup.options;
    require_two_seeds(options);
    notice_lowered_axes(setup, result);
    const Grid grid(setup);
    Plan plan;
    const auto add = [&](const Run& run, const std::string& detail, std::int64_t seed) {
        plan.push_back(
            {fmt::format("res{}{}_seed{}", run.cluster.resolution, detail, seed), with_seed(run, seed, options.vary)});
    };
    for (std::size_t setting = 0; setting < grid.settings(); ++setting) {
        const Run run = grid.run(setting);
        const std::string graph = setup.origin.graph ? "" : fmt::format("_dims{}_k{}", run.graph.dims, run.graph.k);
        for (const std::int64_t seed : options.seeds) add(run, graph, seed);
    }
    for (const Index setting : grid.along(grid.resolution)) {
        Run run = grid.run(setting);
        for (int replicate = 0; replicate < options.replicates; ++replicate) {
            run.condition = {Perturbation::embedded_cells, replicate, options.keep};
            add(run, fmt::format("_subsample{}", replicate), options.seeds[replicate % options.seeds.size()]);
        }
    }
    require_enough_cells(setup, plan.back().value);
    return plan;
}

}  // namespace reseed
