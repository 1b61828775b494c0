#include "reseed/stability/silhouette.hpp"

#include <algorithm>
#include <cmath>

#include "reseed/core/parallel.hpp"
#include "reseed/core/random.hpp"
#include "reseed/stability/distance_sums_simd.hpp"

namespace reseed {
namespace {

/// The sampled cells, cluster after cluster.
Indices silhouette_sample(LabelView labels, std::size_t most_cells) {
    Indices cells = all_indices(labels.size());
    std::erase_if(cells, [&](Index cell) { return labels[cell] == kAbsent; });
    if (cells.size() > most_cells) cells = select(cells, Random{cells.size()}.sample(cells.size(), most_cells));
    std::ranges::stable_sort(cells, {}, [&](Index cell) { return labels[cell]; });
    return cells;
}

/// The widths of the rows from `begin` to `end`. `starts` has the first row of each cluster, and the end.
Numbers widths_of_rows(const Embedding& points, const Indices& starts, std::size_t begin, std::size_t end) {
    const QueryPanel panel(points, begin, end);
    Numbers within(end - begin, kMissingNumber);
    Numbers beyond(end - begin, kMissingNumber);
    for (std::size_t cluster = 0; cluster + 1 < starts.size(); ++cluster) {
        const double size = starts[cluster + 1] - starts[cluster];
        const auto sums = sum_distances(panel, points, starts[cluster], starts[cluster + 1]);
        for (std::size_t query = 0; query < within.size(); ++query) {
            if (begin + query < starts[cluster] || begin + query >= starts[cluster + 1]) {
                beyond[query] = std::fmin(beyond[query], sums[query] / size);
            } else if (size > 1) {
                within[query] = sums[query] / (size - 1);
            }
        }
    }
    Numbers widths;
    for (std::size_t query = 0; query < within.size(); ++query) {
        const bool neutral = std::isnan(within[query]) || within[query] == beyond[query];
        widths.push_back(neutral ? 0 : (beyond[query] - within[query]) / std::max(beyond[query], within[query]));
    }
    return widths;
}

}  // namespace

Numbers silhouette_widths(const Embedding& embedding, LabelView labels, const SilhouetteOptions& options) {
    const Indices cells = silhouette_sample(labels, options.most_cells);
    Indices starts;
    for (Index row = 0; row < cells.size(); ++row) {
        if (row == 0 || labels[cells[row]] != labels[cells[row - 1]]) starts.push_back(row);
    }
    Numbers widths(labels.size(), kMissingNumber);
    if (starts.size() < 2) return widths;
    starts.push_back(cells.size());

    const Embedding points = select_cells(embedding, cells);
    parallel_for(cells.size(), QueryPanel::kWidth, [&](std::size_t begin, std::size_t end) {
        const Numbers found = widths_of_rows(points, starts, begin, end);
        for (std::size_t row = begin; row < end; ++row) widths[cells[row]] = found[row - begin];
    });
    return widths;
}

}  // namespace reseed
