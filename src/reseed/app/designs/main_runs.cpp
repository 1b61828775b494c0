#include "reseed/app/designs/main_runs.hpp"

#include <cctype>
#include <utility>

#include "reseed/app/analysis/analyse_runs.hpp"
#include "reseed/app/spelling.hpp"
#include "reseed/core/errors.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/core/words.hpp"
#include "reseed/experiment/perturb.hpp"
#include "reseed/stability/contingency.hpp"

namespace reseed {

Factor report_main_runs(const Setup& setup, const RunSet& runs, const Indices& rows, const Factor* reference,
                        std::string_view where, Result& result) {
    Options options = setup.options;
    std::erase_if(options.parts, [](Part part) { return part != Part::recovery; });
    Texts names;
    for (const Index row : rows) names.push_back(runs.runs[row].name);

    // The table of all runs, and the design's own findings and highlights, are set aside meanwhile.
    Table all_runs = std::exchange(result.tables["runs"], Table());
    const Json findings = std::exchange(result.summary["findings"], Json::array());
    const Json highlights = result.summary["highlights"];
    analyse_runs({options, setup.data, names, select(runs.partitions(), rows), {}, reference, nullptr, {}}, result);
    result.tables["runs"] = std::move(all_runs);
    result.summary["highlights"] = highlights;
    for (const Json& finding : std::exchange(result.summary["findings"], findings)) {
        if (finding["topic"] != "agreement" && finding["topic"] != "clusters") continue;
        std::string text = finding["text"];
        text.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(text.front())));
        result.add_finding(finding["topic"].get<std::string>(), fmt::format("{}, {}", where, text));
    }
    return result.tables["cells"].at("consensus").as_factor();
}

Numbers add_ari_to(LabelView clusters, const RunSet& runs, std::string name, std::string meaning, Result& result) {
    Numbers ari(runs.outcomes.size());
    parallel_each(ari.size(), [&](std::size_t run) {
        ari[run] = adjusted_rand_index(clusters, runs.outcomes[run].clustering.labels);
    });
    result.tables["runs"].add(std::move(name), std::move(meaning), ari);
    return ari;
}

void require_two_seeds(const Options& options) {
    if (options.seeds.size() < 2) {
        throw InputError("{} compares seeds, so --seeds must give at least two.", name_of(options.command));
    }
}

void require_enough_cells(const Setup& setup, const Run& run) {
    const std::size_t kept = cells_under(run.condition, setup.origin.cells).size();
    const bool builds_graph = setup.origin.graph == nullptr;
    if (std::cmp_greater(kept, builds_graph ? run.graph.k : 2)) return;
    throw InputError("--keep {} leaves {} of {}, too few {}.", run.condition.keep, with_commas(kept),
                     counted(setup.origin.cells, "cell"),
                     builds_graph ? fmt::format("for {} neighbours each; raise --keep or lower --k", run.graph.k)
                                  : "to cluster; raise it");
}

}  // namespace reseed
