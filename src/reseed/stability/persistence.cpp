#include "reseed/stability/persistence.hpp"

#include <algorithm>

#include "reseed/core/parallel.hpp"
#include "reseed/stability/contingency.hpp"

namespace reseed {

std::vector<Persistence> measure_persistence(LabelView clusters, const Partitions& runs) {
    const std::vector<std::size_t> sizes = cluster_sizes(clusters);
    std::vector<Numbers> by_cluster(sizes.size(), Numbers(runs.size(), kMissingNumber));
    parallel_each(runs.size(), [&](std::size_t run) {
        const Contingency table = tabulate(clusters, runs[run]);
        const Numbers best = best_jaccard(table);
        for (std::size_t cluster = 0; cluster < best.size(); ++cluster) {
            const std::size_t needed = std::min<std::size_t>(kFewestCellsToJudge, sizes[cluster]);
            if (table.first_sizes[cluster] >= needed) by_cluster[cluster][run] = best[cluster];
        }
    });
    std::vector<Persistence> persistence;
    for (const Numbers& scores : by_cluster) {
        const Numbers judged = without_missing(scores);
        const auto dissolved = std::ranges::count_if(judged, [](double best) { return best <= kDissolvedJaccard; });
        persistence.push_back(
            {mean(judged), share_of(dissolved, judged.size()), share_of(runs.size() - judged.size(), runs.size())});
    }
    return persistence;
}

}  // namespace reseed
