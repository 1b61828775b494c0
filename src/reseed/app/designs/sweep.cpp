#include "reseed/app/designs/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reseed/app/analysis/parts.hpp"
#include "reseed/app/designs/grid.hpp"
#include "reseed/app/designs/main_runs.hpp"
#include "reseed/core/parallel.hpp"

namespace reseed {
namespace {

/// The rest of what the tables show of a setting.
struct SettingFigures {
    Agreement agreement;  ///< Without its values by cell and by pair.
    Interval cluster_range;
    std::size_t partitions = 0;
    double mean_cis = 0;
    std::vector<Verdict> verdicts;
    double ari_to_stored = kMissingNumber;
};

void summarise_setting(const Grid& grid, const Partitions& runs, bool keep_consensus, SettingSummary& summary,
                       SettingFigures& figures) {
    Assessment found = assess_runs(runs);
    Numbers clusters;
    for (const Labels& own : found.histories.own_labels) clusters.push_back(own.size());
    found.agreement.ecc = Numbers();
    found.agreement.pair_ari = Numbers();
    found.agreement.pairs = Triangle<PairAgreement>();
    figures = {found.agreement, value_range(clusters), found.histories.partitions.size(), mean(found.consensus.cis),
               found.verdicts};
    if (const auto& stored = grid.setup.stored_labels)
        figures.ari_to_stored = adjusted_rand_index(stored->codes, found.consensus.labels);
    summary = {keep_consensus ? found.consensus.labels : Labels(), found.consensus.sizes, found.recovery,
               1 - found.agreement.ari_mean, found.agreement.cii};
}

Table setting_table(const Grid& grid, const std::vector<SettingSummary>& summaries,
                    const std::vector<SettingFigures>& figures) {
    const Indices settings = all_indices(grid.settings());
    const auto agreement = [](auto field) {
        return [field](const SettingFigures& each) { return std::invoke(field, each.agreement); };
    };
    const auto graded = [](Grade grade) {
        return
            [grade](const SettingFigures& each) { return std::ranges::count(each.verdicts, grade, &Verdict::grade); };
    };
    Table table = grid.table(settings);
    table
        .add("default", "Whether this is the grid point nearest to what a plain run would use.", settings,
             [&](Index setting) { return setting == grid.centre(); })
        .add("clusters", "The number of consensus clusters.", summaries,
             [](const auto& each) { return each.sizes.size(); })
        .add("clusters_min", "The fewest in a run.", figures,
             [](const auto& each) { return static_cast<int>(each.cluster_range.low); })
        .add("clusters_max", "The most in a run.", figures,
             [](const auto& each) { return static_cast<int>(each.cluster_range.high); })
        .add("cii", "The clustering instability index: 1 − the median ARI between two seeds.", figures,
             agreement(&Agreement::cii))
        .add("cii_low", "The lower end of its 95% interval; missing with two seeds.", figures,
             [](const auto& each) { return each.agreement.cii_interval.low; })
        .add("cii_high", "The upper end.", figures, [](const auto& each) { return each.agreement.cii_interval.high; })
        .add("ari_mean", "The mean ARI between two seeds.", figures, agreement(&Agreement::ari_mean))
        .add("ari_p05", "Its 5th percentile.", figures, agreement(&Agreement::ari_p05))
        .add("ari_min", "That of the two least alike runs.", figures,
             [](const auto& each) { return each.agreement.ari_range.low; })
        .add("cells_changed", "The median share of cells that change cluster between two seeds.", figures,
             agreement(&Agreement::cells_changed))
        .add("distinct_partitions", "The number of different clusterings.", figures, &SettingFigures::partitions)
        .add("mean_cis", "The mean instability score of the cells.", figures, &SettingFigures::mean_cis)
        .add("stable_clusters", "The consensus clusters whose verdict is stable.", figures, graded(Grade::stable))
        .add("unstable_clusters", "Those whose verdict is unstable.", figures, graded(Grade::unstable));
    if (grid.setup.stored_labels)
        table.add("ari_to_stored", "The ARI of the consensus with the stored clusters.", figures,
                  &SettingFigures::ari_to_stored);
    return table;
}

Table setting_cluster_table(const Grid& grid, const std::vector<SettingSummary>& summaries,
                            const std::vector<SettingFigures>& figures) {
    Indices settings;
    Indices clusters;
    Indices sizes;
    std::vector<Recovery> recovery;
    std::vector<Verdict> verdicts;
    Texts names;
    for (Index setting = 0; setting < summaries.size(); ++setting) {
        for (Index cluster = 0; cluster < summaries[setting].sizes.size(); ++cluster) {
            settings.push_back(setting);
            clusters.push_back(cluster);
            sizes.push_back(summaries[setting].sizes[cluster]);
            recovery.push_back(summaries[setting].recovery[cluster]);
            verdicts.push_back(figures[setting].verdicts[cluster]);
            if (cluster == names.size()) names.push_back(std::to_string(cluster));
        }
    }
    Table table = grid.table(settings);
    table.add("cluster", "A consensus cluster of that setting, numbered by descending size.", select(names, clusters))
        .add("size", "Its number of cells.", sizes, std::identity())
        .add("verdict", "Stable, intermediate or unstable under other seeds, as in the table clusters.", verdicts,
             [](const Verdict& each) { return grade_name(each.grade); })
        .add("mean_cis", "The mean CIS of its cells.", verdicts, &Verdict::mean_cis);
    add_recovery_columns(table, recovery, names);
    return table;
}

void record_grid(const Grid& grid, Result& result) {
    Json& summary = result.summary["grid"] = {{"settings", grid.settings()},
                                              {"seeds", grid.seeds()},
                                              {"subsamples", grid.setup.options.replicates},
                                              {"keep", grid.setup.options.keep}};
    for (const Grid::Axis* axis : grid.axes()) {
        if (axis != &grid.resolution && grid.setup.origin.graph != nullptr) continue;
        const auto typed = [&](double value) {
            return axis == &grid.resolution ? Json(value) : Json(static_cast<int>(value));
        };
        for (const double value : axis->values) summary[axis->option].push_back(typed(value));
        // `agreement` describes the default setting, so that is the one on record.
        result.summary["settings"][axis->option] = typed(axis->values[axis->usual]);
    }
}

}  // namespace

void analyse_sweep(const Setup& setup, const RunSet& runs, Result& result) {
    const Grid grid(setup);
    const Indices spine = grid.along(grid.resolution);
    const Partitions partitions = runs.partitions();
    std::vector<SettingSummary> summaries(grid.settings());
    std::vector<SettingFigures> figures(grid.settings());
    begin_stage("Stability of each setting", grid.settings());
    parallel_each(grid.settings(), [&](std::size_t setting) {
        summarise_setting(grid, select(partitions, grid.seed_rows(setting)), std::ranges::count(spine, setting) > 0,
                          summaries[setting], figures[setting]);
        advance_stage();
    });
    record_grid(grid, result);
    result.tables["settings"] = setting_table(grid, summaries, figures);
    result.tables["setting_clusters"] = setting_cluster_table(grid, summaries, figures);
    report_resolutions(grid, runs, summaries, result);
    report_variance(grid, runs, summaries, result);
    report_main_runs(setup, runs, grid.seed_rows(grid.centre()), nullptr, "At " + grid.in_words(grid.centre()), result);
}

}  // namespace reseed
