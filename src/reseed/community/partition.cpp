#include "reseed/community/partition.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace reseed {

Labels singleton_labels(std::size_t nodes) {
    Labels labels(nodes);
    std::iota(labels.begin(), labels.end(), 0);
    return labels;
}

void map_down(Labels& labels, LabelView coarse) {
    for (Label& label : labels) label = coarse[label];
}

void rank_by_size(Labels& labels, std::span<const double> cells) {
    const std::vector<std::size_t> sizes = cluster_sizes(labels);
    Labels order = singleton_labels(sizes.size());
    std::ranges::stable_sort(order, std::greater{}, [&](Label label) { return sizes[label]; });
    if (!cells.empty()) {
        const std::vector<double> totals = cluster_totals(labels, cells, sizes.size());
        std::ranges::stable_sort(order, std::greater{}, [&](Label label) { return totals[label]; });
    }
    Labels ranks(order.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = static_cast<Label>(rank);
    map_down(labels, ranks);
}

Labels parents_of(LabelView parts, LabelView clusters) {
    Labels parents(label_bound(parts));
    for (std::size_t node = 0; node < parts.size(); ++node) parents[parts[node]] = clusters[node];
    return parents;
}

std::vector<double> cluster_totals(LabelView labels, std::span<const double> values, std::size_t clusters) {
    std::vector<double> totals(clusters);
    for (std::size_t node = 0; node < labels.size(); ++node) totals[labels[node]] += values[node];
    return totals;
}

Members::Members(LabelView labels) : starts_(label_bound(labels) + 1), nodes_(labels.size()) {
    for (const Label label : labels) ++starts_[label];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (auto node = static_cast<Index>(labels.size()); node-- > 0;) nodes_[--starts_[labels[node]]] = node;
}

Clusters::Clusters(LabelView labels, std::span<const double> node_strengths) : loads(labels.size(), ClusterLoad{}) {
    for (std::size_t node = 0; node < labels.size(); ++node) {
        loads[labels[node]].strength += node_strengths[node];
        ++loads[labels[node]].size;
    }
    unused.reserve(labels.size());
    for (std::size_t label = 0; label < labels.size(); ++label) {
        if (loads[label].size == 0) unused.push_back(static_cast<Label>(label));
    }
}

}  // namespace reseed
