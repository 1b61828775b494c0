#include "reseed/app/report/methods.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reseed/app/report/untested.hpp"
#include "reseed/core/words.hpp"
#include "reseed/stability/short_list.hpp"

namespace reseed {
namespace {

std::string finding_on(const Json& summary, std::string_view topic) {
    for (const Json& finding : summary.at("findings")) {
        if (finding.at("topic") == topic) return finding.at("text");
    }
    return "";
}

std::string replay_method(const Json& replay) {
    const std::string outcome = replay.at("exact") == true
                                    ? "reproduced them exactly"
                                    : fmt::format("did not reproduce them (adjusted Rand index {:.3f})",
                                                  std::min(replay.at("ari").get<double>(), 0.999));
    return fmt::format("Replaying the {} settings of the stored clusters \"{}\" {}.",
                       replay.at("toolkit").get<std::string>(), replay.at("key").get<std::string>(), outcome);
}

std::string design_method(const Json& summary) {
    const Json& settings = summary.at("settings");
    if (!settings.contains("seeds")) return finding_on(summary, "design");
    const Texts fixed = settings.at("held_fixed");
    return fmt::format("Clustering was repeated with {}, varying {}{}.", counted(settings.at("seeds").size(), "seed"),
                       listed(settings.at("varied").get<Texts>()),
                       fixed.empty() ? "" : ", while holding fixed " + listed(fixed));
}

std::string agreement_method(const Json& summary) {
    const Json& agreement = summary.at("agreement");
    const std::string interval =
        agreement.at("cii_low").is_null()
            ? ""
            : fmt::format(" (95% interval {:.3f} to {:.3f}, from resampling runs)",
                          agreement.at("cii_low").get<double>(), agreement.at("cii_high").get<double>());
    std::string scope;
    if (summary.at("command") == "sweep") {
        const Json& settings = summary.at("settings");
        scope = fmt::format(" at resolution {}", settings.at("resolution").get<double>());
        if (settings.contains("dims")) scope += fmt::format(" with {}", counted(settings["dims"], "dimension"));
    }
    if (summary.at("command") == "perturb") scope = " on the unchanged data";
    return fmt::format(
        "Over all pairs of the {}{}, the clustering instability index (CII), 1 minus the median adjusted Rand index "
        "(ARI), was {:.3f}{}; a median of {} of the cells changed cluster between two runs.{}",
        counted(agreement.at("runs"), "run"), scope, agreement.at("cii").get<double>(), interval,
        percent(agreement.at("cells_changed")),
        agreement.at("degenerate") == true ? " The runs were degenerate, so this says nothing about stability." : "");
}

std::string verdict_method(const Json& summary) {
    const Json& clusters = summary.at("clusters");
    return fmt::format(
        "Each run's clusters were matched one to one to the {} by largest overlap. A cell's instability score (CIS) is "
        "the share of runs that put it outside its most frequent cluster, and a run recovers a cluster if the ARI "
        "between membership in it and in its best match exceeds 0.9. A cluster was called stable if over 90% of its "
        "cells had CIS under 0.1 and at least 90% of runs recovered it, and unstable if over 30% had CIS over 0.3 or "
        "under 60% of runs recovered it: of {}, that gave {} stable, {} intermediate and {} unstable.",
        summary.at("consensus").at("stored") == true ? "stored clusters"
                                                     : "consensus (each cell's most frequent cluster)",
        counted(clusters.at("count"), "cluster"), with_commas(clusters.at("stable")),
        with_commas(clusters.at("intermediate")), with_commas(clusters.at("unstable")));
}

std::string marker_method(const Json& markers) {
    return fmt::format(
        "In {}, each cluster's top {} positive marker genes were found by the Wilcoxon rank-sum test against all "
        "other cells (Bonferroni-adjusted p < 0.05){}.",
        counted(markers.at("runs"), "run"), with_commas(markers.at("top")),
        markers.at("overlap").is_null()
            ? ""
            : fmt::format("; two runs shared on average {} of them", percent(markers.at("overlap"))));
}

std::string composition_method(const Json& composition) {
    const auto side = [&](const char* name, const char* samples) {
        return fmt::format("\"{}\" ({})", composition.at(name).get<std::string>(),
                           counted(composition.at(samples), "sample"));
    };
    return fmt::format("In each run, the clusters' shares of the cells were compared between {} and {}{}.",
                       side("condition_a", "samples_a"), side("condition_b", "samples_b"),
                       composition.at("tested") == true
                           ? " by Welch's t-test on the samples' logit shares, with Benjamini–Hochberg adjustment"
                           : ", without a test");
}

std::string perturb_method(const Table& effects) {
    Texts changes;
    for (std::size_t row = 0; row < effects.rows(); ++row) changes.push_back(effects.at("change").text(row));
    return fmt::format(
        "The data were changed by {}, each in turn (replicates: {}; seeds a replicate: {}). A change's effect is the "
        "mean disagreement (1 − ARI, on shared cells) between runs on the changed and on the original data, less that "
        "between seeds on the same data{}.",
        listed(changes), effects.at("replicates").text(0), effects.at("seeds").text(0),
        effects.at("data_effect_low").text(0).empty()
            ? ""
            : "; its 95% interval resamples both the replicates and the original's runs");
}

std::string sweep_method(const Json& summary) {
    const Json& grid = summary.at("grid");
    Texts axes;
    for (const auto& [key, name] :
         {std::pair("resolution", "resolution"), {"dims", "dimensions"}, {"k", "neighbours"}}) {
        if (grid.contains(key)) axes.push_back(fmt::format("{} {}", name, fmt::join(grid[key].get<Numbers>(), ", ")));
    }
    return fmt::format(
        "Each seed was crossed with {} of the {} algorithm ({}). A resolution was called stable if it gave several "
        "clusters, and the "
        "weakest had a mean best Jaccard index of at least {} under other seeds and {} in {} of {} of the cells.{}",
        counted(grid.at("settings"), "setting"), summary.at("settings").at("algorithm").get<std::string>(),
        fmt::join(axes, "; "), kSeedJaccard, kHoldingJaccard, counted(grid.at("subsamples"), "subsample"),
        percent(grid.at("keep")),
        summary.contains("variance")
            ? " Disagreement between runs (1 − ARI, as a squared distance) was divided into the "
              "parts between and within settings."
            : "");
}

std::string study_method(const Json& summary) {
    return fmt::format(
        "For each of {}, the clustering instability index (CII) is 1 minus the median adjusted Rand index over all "
        "pairs of runs. {}{}{}",
        counted(summary.at("study").at("datasets"), "dataset"), finding_on(summary, "datasets"),
        summary.at("differences").empty() ? "" : " " + finding_on(summary, "differences"),
        summary.contains("recovery_fit")
            ? " The share of runs that recover a cluster was fitted to the log of its share of the "
              "cells by logistic regression, with sandwich standard errors by cluster."
            : "");
}

/// For the commands that have runs of their own.
Texts run_methods(const Result& result) {
    const Json& summary = result.summary;
    Texts steps{"In all, " + finding_on(summary, "input")};
    if (summary.contains("replay")) steps.push_back(replay_method(summary["replay"]));
    steps.push_back(design_method(summary));
    if (summary.contains("grid")) steps.push_back(sweep_method(summary));
    if (summary.contains("effects")) steps.push_back(perturb_method(result.tables.at("effects")));
    steps.push_back(agreement_method(summary));
    steps.push_back(verdict_method(summary));
    if (summary.contains("markers")) steps.push_back(marker_method(summary["markers"]));
    if (summary.contains("composition")) steps.push_back(composition_method(summary["composition"]));
    return steps;
}

}  // namespace

std::string methods_paragraph(const Result& result) {
    const Json& summary = result.summary;
    const bool is_study = summary.at("command") == "study";
    const bool clustered = !is_study && summary.at("command") != "compare";
    return fmt::format("The stability of the clustering was assessed with reseed {}{}. {} {}",
                       summary.at("provenance").at("version").get<std::string>(),
                       clustered ? ", which reimplements the clustering of Seurat and scanpy" : "",
                       fmt::join(is_study ? Texts{study_method(summary)} : run_methods(result), " "),
                       untested_in_words(result));
}

}  // namespace reseed
