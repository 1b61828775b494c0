#include "reseed/stability/centroids.hpp"

#include "reseed/core/parallel.hpp"
#include "reseed/stability/matching.hpp"

namespace reseed {
namespace {

double mean_separation(Centroids centroids) {
    std::erase(centroids, Numbers());
    Numbers distances;
    for (std::size_t second = 1; second < centroids.size(); ++second) {
        for (std::size_t first = 0; first < second; ++first) {
            distances.push_back(distance_between(centroids[first], centroids[second]));
        }
    }
    return mean(distances);
}

double mean_distance_moved(const Contingency& table, const Centroids& first, const Centroids& second) {
    if (table.cells < 2) return kMissingNumber;
    const Labels partner = match_clusters(table).partner;
    double moved = 0;
    for (const Overlap& overlap : table.overlaps) {
        if (partner[overlap.first] == overlap.second) continue;
        moved += overlap.cells * distance_between(first[overlap.first], second[overlap.second]);
    }
    return moved / table.cells;
}

}  // namespace

Centroids find_centroids(const Embedding& embedding, LabelView labels) {
    const auto sizes = cluster_sizes(labels);
    Centroids centroids;
    for (const std::size_t size : sizes) centroids.emplace_back(size == 0 ? 0 : embedding.dims);
    for (std::size_t cell = 0; cell < labels.size(); ++cell) {
        if (labels[cell] == kAbsent) continue;
        const auto point = embedding.row(cell);
        Numbers& sum = centroids[labels[cell]];
        for (std::size_t dim = 0; dim < point.size(); ++dim) sum[dim] += point[dim];
    }
    for (std::size_t label = 0; label < sizes.size(); ++label) {
        for (double& coordinate : centroids[label]) coordinate /= sizes[label];
    }
    return centroids;
}

double weighted_change(const Histories& histories, LabelView consensus, const Embedding& embedding) {
    const auto& partitions = histories.partitions;
    std::vector<Centroids> centroids(partitions.size());
    parallel_each(partitions.size(), [&](std::size_t partition) {
        centroids[partition] = find_centroids(embedding, histories.per_cell(partitions[partition].labels));
    });
    Triangle<double> moved(partitions.size());
    parallel_each(partitions.size(), [&](std::size_t first) {
        for (std::size_t second = first + 1; second < partitions.size(); ++second) {
            check_cancelled();
            const Contingency table = tabulate(partitions[first], partitions[second], histories.cells);
            moved(first, second) = mean_distance_moved(table, centroids[first], centroids[second]);
        }
    });
    const Numbers by_pair = over_run_pairs(histories.runs(), [&](std::size_t first, std::size_t second) {
        return moved(histories.of_run[first], histories.of_run[second]);
    });
    return share_of(median(by_pair), mean_separation(find_centroids(embedding, consensus)));
}

}  // namespace reseed
