#include "reseed/community/cluster_links.hpp"

#include <algorithm>

#include "reseed/community/edges.hpp"
#include "reseed/community/partition.hpp"
#include "reseed/community/tally.hpp"

namespace reseed {
namespace {

/// Whatever is added to a bound is raised by this factor, which covers the rounding of every later step.
constexpr double kRoomForRounding = 1 + 1e-6;

}  // namespace

ClusterLinks::ClusterLinks(Labels labels, const Graph& coarse, LabelView coarse_labels) : labels_(std::move(labels)) {
    for (std::size_t node = 0; node < coarse.nodes(); ++node) {
        for_each_edge(coarse, node, [&](Index target, double weight) {
            if (coarse_labels[node] >= coarse_labels[target]) return;
            bounds_[{coarse_labels[node], coarse_labels[target]}] += weight * kRoomForRounding;
            cut_ += 2 * weight;
        });
    }
}

bool ClusterLinks::follow(const Network& network, LabelView labels) {
    Indices moved;
    for (Index node = 0; node < labels.size(); ++node) {
        if (labels[node] != labels_[node]) moved.push_back(node);
    }
    if (moved.size() > labels.size() / 16) return false;
    Tally<double> tally(std::max(label_bound(labels), label_bound(labels_)));
    for (const Index node : moved) {
        for_each_edge(network.graph, node, [&](Index target, double weight) { tally.add(labels_[target], weight); });
        const Label to = labels[node];
        const Label from = std::exchange(labels_[node], to);
        cut_ += 2 * (tally[from] - tally[to]);
        tally.drain([&](Label other, double weight) {
            if (other != to) bounds_[std::minmax(other, to)] += weight * kRoomForRounding;
            if (other != from) bounds_[std::minmax(other, from)] -= weight;
        });
    }
    return true;
}

bool ClusterLinks::none_would_merge(const Network& network, double penalty) const {
    const std::vector<double> strengths = cluster_totals(labels_, network.strengths, label_bound(labels_));
    return std::ranges::all_of(bounds_, [&](const auto& link) {
        const auto [first, second] = link.first;
        const bool gone = static_cast<std::size_t>(second) >= strengths.size();
        return gone || link.second < strengths[first] * strengths[second] * penalty;
    });
}

}  // namespace reseed
