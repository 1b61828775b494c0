#include "reseed/app/report/untested.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reseed/core/words.hpp"

namespace reseed {
namespace {

/// What could also change the clusters, and was the same in all the runs of one dataset.
Texts causes_held_fixed(const Result& result) {
    const Json& settings = result.summary.at("settings");
    if (settings.at("start") == "labels") return {"anything that did not differ between the supplied runs"};

    const Table& runs = result.tables.at("runs");
    Texts causes;
    if (settings.at("vary") == "clustering") causes.emplace_back("the randomness of the neighbour graph");
    if (settings.at("vary") == "graph") causes.emplace_back("the clustering's own seed");
    const auto unless_varied = [&](const char* column, const char* cause) {
        if (runs.at(column).as_factor().levels.size() < 2) causes.emplace_back(cause);
    };
    unless_varied("resolution", "the resolution");
    unless_varied("dims", "the number of dimensions");
    unless_varied("k", "the number of neighbours");
    causes.emplace_back("the algorithm");
    const auto resamples = [](const std::string& kind) {
        return kind != "original" && kind != "order" && kind != "embedding";
    };
    if (std::ranges::none_of(runs.at("condition").as_factor().levels, resamples))
        causes.emplace_back("resampling the data");
    causes.emplace_back(settings.at("start") == "counts"
                            ? "other preprocessing"
                            : "other ways to compute the " + settings.at("start").get<std::string>());
    return causes;
}

}  // namespace

std::string untested_in_words(const Result& result) {
    constexpr const char* kCaution =
        "Stability shows that clusters are repeatable, not that they are biologically real.";
    const Json& summary = result.summary;
    if (summary.at("command") == "study") {
        return fmt::format(
            "The datasets differ in many ways at once, so what causes a difference between them was not tested. {}",
            kCaution);
    }
    Texts conclusions;
    if (!summary.contains("markers")) conclusions.emplace_back("marker genes");
    if (!summary.contains("composition")) conclusions.emplace_back("differences in composition");
    return fmt::format("Not tested: the effect of {}{}. {}", listed(causes_held_fixed(result)),
                       conclusions.empty() ? "" : "; nor the stability of " + listed(conclusions), kCaution);
}

}  // namespace reseed
