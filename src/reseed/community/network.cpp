#include "reseed/community/network.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "reseed/community/aggregate.hpp"
#include "reseed/community/edges.hpp"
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
    std::uint16_t* next = units.data();
    Units least = std::numeric_limits<Units>::max();
    for (Index node = 0; node < graph.nodes(); ++node) {
        Units total = 0;
        for_each_edge(graph, node, [&](Index /*target*/, double weight) {
            const Units rounded = static_cast<Units>(weight * scale) + 1;
            *next++ = static_cast<std::uint16_t>(rounded);
            total += rounded;
            least = std::min(least, rounded);
        });
        totals[node] = total;
        most_edges = std::max(most_edges, degree(node));
    }
    std::fill_n(next, kMostLanes, 0);
    lightest = least;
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
