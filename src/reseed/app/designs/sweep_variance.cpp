#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reseed/app/analysis/judged_runs.hpp"
#include "reseed/app/designs/grid.hpp"
#include "reseed/app/designs/main_runs.hpp"
#include "reseed/core/progress.hpp"
#include "reseed/core/words.hpp"
#include "reseed/stability/variance.hpp"

namespace reseed {
namespace {

struct ScopedSplit : DisagreementSplit {
    std::string scope;
    std::size_t settings;
};

struct AnovaRow : AnovaTerm {
    std::string parameter;
    std::string term;
};

Table split_table(const std::vector<ScopedSplit>& splits) {
    Table table;
    table
        .add("scope", "The whole grid, or one parameter with the others at their default.", splits, &ScopedSplit::scope)
        .add("settings", "The number of settings in it.", splits, &ScopedSplit::settings)
        .add("between_share",
             "The share of all disagreement (1 − ARI as a squared distance) that lies between settings. It depends on "
             "the grid, and is missing if all runs agree.",
             splits, &ScopedSplit::between_share)
        .add("within_share", "The rest, which lies between the seeds of one setting.", splits,
             [](const auto& each) { return 1 - each.between_share; })
        .add("disagreement_across", "The mean of 1 − ARI for two runs at different settings.", splits,
             &ScopedSplit::across)
        .add("disagreement_within", "The same for two seeds at one setting.", splits, &ScopedSplit::within)
        .add("pairs_across", "The pairs of runs behind disagreement_across.", splits, &ScopedSplit::pairs_across)
        .add("sampled", "Whether they are a seeded sample of all such pairs.", splits, &ScopedSplit::sampled);
    return table;
}

Table anova_table(const std::vector<AnovaRow>& rows) {
    Table table;
    table
        .add("parameter", "The one that is crossed with the seed; the others are at their default.", rows,
             &AnovaRow::parameter)
        .add("term", "Parameter, seed or interaction. The seed's real share is seed plus interaction.", rows,
             &AnovaRow::term)
        .add("df", "Its degrees of freedom. The interaction is also the residual, so there are no p-values.", rows,
             &AnovaRow::degrees)
        .add("sum_of_squares", "Of the runs' ari_to_default.", rows, &AnovaRow::sum_of_squares)
        .add("eta_squared", "Its share of the total; missing if all runs have the same ari_to_default.", rows,
             &AnovaRow::eta_squared);
    return table;
}

std::string split_in_words(const Grid& grid, const ScopedSplit& split) {
    const std::string scope =
        fmt::format("this grid ({}; {} each)", grid.extent_in_words(), counted(grid.seeds(), "seed"));
    if (std::isnan(split.between_share)) return fmt::format("On {}, every run gave the same clusters.", scope);
    return fmt::format(
        "On {}, {} of all disagreement between runs comes from the settings and {} from the seed. Two runs at "
        "different "
        "settings have a mean adjusted Rand index (ARI) of {:.2f}, and two seeds at one setting {:.2f}.",
        scope, percent(split.between_share), percent(1 - split.between_share), 1 - split.across, 1 - split.within);
}

/// Records CII at the two ends of the axis of dims, and gives that in words.
std::string compare_dims(const Grid& grid, std::span<const SettingSummary> settings, Result& result) {
    const Indices line = grid.along(grid.dims);
    if (line.size() < 2) return "";
    result.summary["variance"]["cii_fewest_dims"] = settings[line.front()].cii;
    result.summary["variance"]["cii_most_dims"] = settings[line.back()].cii;
    return fmt::format(" At resolution {}, the instability index (CII) goes from {:.3f} with {} {} to {:.3f} with {}.",
                       grid.resolution.value_in(line.front()), settings[line.front()].cii, grid.dims.values.front(),
                       grid.dims.noun, settings[line.back()].cii, grid.dims.values.back());
}

}  // namespace

void report_variance(const Grid& grid, const RunSet& runs, std::span<const SettingSummary> settings, Result& result) {
    begin_stage("Settings against seeds");
    const Numbers response =
        add_ari_to(settings[grid.centre()].consensus, runs, "ari_to_default",
                   "Its ARI with the consensus of the default setting, on the cells it has.", result);
    if (grid.settings() == 1) {
        result.leave_out("variance", "There is only one setting; give a list to --resolution, --dims or --k.");
        return;
    }
    const Partitions partitions = runs.partitions();
    std::vector<ScopedSplit> splits;
    const auto add_split = [&](const std::string& scope, const Indices& among) {
        std::vector<RunGroup> groups;
        for (const Index setting : among)
            groups.push_back({select(partitions, grid.seed_rows(setting)), settings[setting].disagreement});
        splits.push_back({split_disagreement(groups), scope, among.size()});
    };
    add_split("grid", all_indices(grid.settings()));

    std::vector<AnovaRow> terms;
    for (const Grid::Axis* axis : grid.axes()) {
        const Indices line = grid.along(*axis);
        if (line.size() < 2) continue;
        if (line.size() < grid.settings()) add_split(axis->option, line);
        std::vector<Numbers> values;
        for (const Index setting : line) values.push_back(select(response, grid.seed_rows(setting)));
        const TwoWayAnova anova = two_way_anova(values);
        for (const AnovaRow& row :
             {AnovaRow{anova.rows, axis->option, "parameter"}, AnovaRow{anova.columns, axis->option, "seed"},
              AnovaRow{anova.interaction, axis->option, "interaction"}}) {
            result.summary["anova"][row.parameter][row.term] = number_or_null(row.eta_squared);
            terms.push_back(row);
        }
    }
    result.tables["variance"] = split_table(splits);
    result.tables["anova"] = anova_table(terms);
    const ScopedSplit& whole = splits.front();
    result.summary["variance"] = {{"between_share", number_or_null(whole.between_share)},
                                  {"within_share", number_or_null(1 - whole.between_share)},
                                  {"disagreement_across", whole.across},
                                  {"disagreement_within", whole.within}};
    result.add_finding("variance", split_in_words(grid, whole) + compare_dims(grid, settings, result));
}

}  // namespace reseed
