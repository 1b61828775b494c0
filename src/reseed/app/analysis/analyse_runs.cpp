#include "reseed/app/analysis/analyse_runs.hpp"

#include "reseed/app/analysis/parts.hpp"
#include "reseed/app/spelling.hpp"
#include "reseed/core/errors.hpp"
#include "reseed/core/progress.hpp"

namespace reseed {
namespace {

JudgedRuns judge_runs(const Evidence& evidence) {
    try {
        return JudgedRuns(evidence);
    } catch (const Unavailable& reason) {
        throw InputError("{}", reason.what());  // Nothing else can be said without agreement.
    }
}

void notice_parts_not_chosen(const Options& options, Result& result) {
    for (const auto& [name, part] : {std::pair("annotation", Part::recovery),
                                     {"condition", Part::composition},
                                     {"contrast", Part::composition},
                                     {"marker-runs", Part::markers}}) {
        if (options.was_given(name) && !options.wants(part)) {
            result.add_notice(fmt::format("--{} has no effect, since --only leaves out {}.", name, name_of(part)));
        }
    }
}

}  // namespace

void analyse_runs(const Evidence& evidence, Result& result) {
    begin_stage("Agreement");
    const JudgedRuns runs = judge_runs(evidence);
    const auto attempt = [&](std::string_view name, void (*report)(const JudgedRuns&, Result&)) {
        try {
            report(runs, result);
        } catch (const Unavailable& reason) {
            result.leave_out(name, reason.what());
        }
    };
    const Options& options = evidence.options;
    notice_parts_not_chosen(options, result);

    report_agreement(runs, result);
    if (options.wants(Part::sources)) attempt("sources", report_sources);
    report_consensus(runs, result);
    report_clusters(runs, result);
    report_flags(runs, result);
    if (options.wants(Part::recovery)) {
        begin_stage("Recovery");
        report_recovery(runs, result);
        if (!options.annotation.empty()) attempt("annotation", report_annotation);
    }
    if (options.wants(Part::boundaries)) {
        begin_stage("Boundaries");
        attempt("boundaries", report_boundaries);
    }
    if (options.wants(Part::markers)) {
        begin_stage("Markers");
        attempt("markers", report_markers);
    }
    if (options.wants(Part::composition)) {
        begin_stage("Composition");
        attempt("composition", report_composition);
    }
}

}  // namespace reseed
