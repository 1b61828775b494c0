#include "reseed/community/network.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "reseed/community/aggregate.hpp"
#include "reseed/community/survey.hpp"

namespace reseed {
namespace {

/// As fine as an edge's 16 bits allow, while leads stay far from overflowing.
double unit_scale(const Graph& graph, const std::vector<double>& strengths) {
    if (graph.edges() == 0) return 0;
    return std::min({65'000 / std::ranges::max(graph.weights), 0x1p27 / std::ranges::max(strengths),
                     std::numeric_limits<double>::max()});
}

}  // namespace

Network::Network(const Graph& graph, std::vector<double> strengths)
    : graph(graph),
      layout(graph),
      strengths(std::move(strengths)),
      scale(unit_scale(graph, this->strengths)),
      units(graph.edges() + kMostLanes),
      totals(graph.nodes()),
      usual_degree(usual_length(graph.edges(), graph.nodes())) {
    const auto round_up = [scale = scale](double weight) {
        return static_cast<std::uint16_t>(static_cast<Units>(weight * scale) + 1);
    };
    if (graph.codes.empty()) {
        std::ranges::transform(graph.weights.data(), graph.weights.data() + graph.edges(), units.begin(), round_up);
    } else {
        std::vector<std::uint16_t> table(graph.weights.size());
        std::ranges::transform(graph.weights, table.begin(), round_up);
        std::ranges::transform(graph.codes, units.begin(), [&](std::uint8_t code) { return table[code]; });
    }
    std::uint16_t least = std::numeric_limits<std::uint16_t>::max();
    for (const std::uint16_t rounded : std::span(units.data(), graph.edges())) least = std::min(least, rounded);
    lightest = least;
    std::fill_n(units.data() + graph.edges(), kMostLanes, 0);
    for (Index node = 0; node < graph.nodes(); ++node) {
        totals[node] = std::accumulate(&units[graph.offsets[node]], &units[graph.offsets[node + 1]], Units{0});
        most_edges = std::max(most_edges, degree(node));
    }
}

Buffer<Label> Network::by_slot(LabelView labels) const {
    Buffer<Label> placed(labels.size());
    for (Index node = 0; node < labels.size(); ++node) placed[layout.slot(node)] = labels[node];
    return placed;
}

Graph collapse_clusters(const Network& network, Membership& membership) {
    const Graph& graph = network.graph;
    membership.leads.resize(network.nodes(), kUnknownLead);
    std::vector<bool> interior(network.nodes());
    for (Index node = 0; node < network.nodes(); ++node) {
        // With a lead this large, not even the lightest edge can leave the cluster.
        interior[node] = membership.leads[network.layout.slot(node)] > network.totals[node] - network.lightest + 1;
    }
    const Buffer<Label> labels = network.by_slot(membership.labels);
    Survey survey(network, labels);
    std::vector<Units> outside(network.nodes());
    const auto add_edges = [&](Index node, Label cluster, Tally<double>& tally) {
        if (interior[node]) return;
        const Border border = survey.border(node, cluster);
        const std::size_t first = graph.offsets[node];
        for (const Units edge : border.edges) tally.add(survey.ends[edge], graph.weight(first + edge));
        outside[node] = border.units;
    };
    Graph coarse = aggregate(membership.labels, graph.offsets, add_edges, [&](Index node) {
        if (interior[node]) return;
        network.prefetch_ends(node);
        network.prefetch_units(node);
        network.prefetch_weights(node);
    });
    for (Index node = 0; node < network.nodes(); ++node) {
        membership.leads[network.layout.slot(node)] = network.totals[node] - 2 * outside[node] - network.slack(node);
    }
    return coarse;
}

}  // namespace reseed
