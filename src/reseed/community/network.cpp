#include "reseed/community/network.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "reseed/community/aggregate.hpp"
#include "reseed/community/edges.hpp"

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
      strengths(std::move(strengths)),
      scale(unit_scale(graph, this->strengths)),
      units(graph.edges() + kMostLanes),
      totals(graph.nodes()) {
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

Graph collapse_clusters(const Network& network, Membership& membership) {
    const Graph& graph = network.graph;
    const Label* labels = membership.labels.data();
    membership.leads.resize(network.nodes(), kUnknownLead);
    // With a lead this large, not even the lightest edge can leave the cluster.
    const auto interior = [&](Index node) {
        return membership.leads[node] > network.totals[node] - network.lightest + 1;
    };
    Indices leaving(network.most_edges + 1);
    const auto add_edges = [&](Index node, Tally<double>& tally) {
        if (interior(node)) {
            membership.leads[node] = network.totals[node] - network.slack(node);
            return;
        }
        const std::size_t first = graph.offsets[node];
        const Index* targets = graph.targets.data() + first;
        const Label own = labels[node];
        const auto degree = static_cast<Index>(network.degree(node));
        std::size_t count = 0;
#pragma GCC unroll 4
        for (Index edge = 0; edge < degree; ++edge) {
            leaving[count] = edge;
            count += labels[targets[edge]] != own;
        }
        Units outside = 0;
        for (const Index edge : std::span(leaving.data(), count)) {
            tally.add(labels[targets[edge]], graph.weight(first + edge));
            outside += network.units[first + edge];
        }
        membership.leads[node] = network.totals[node] - 2 * outside - network.slack(node);
    };
    return aggregate(
        membership.labels, add_edges, [&](Index node) __attribute__((always_inline)) {
            if (interior(node)) return;
            prefetch(graph.targets.data() + graph.offsets[node], graph.targets.data() + graph.offsets[node + 1]);
            prefetch(network.units.data() + graph.offsets[node], network.units.data() + graph.offsets[node + 1]);
            if (!graph.codes.empty())
                prefetch(graph.codes.data() + graph.offsets[node], graph.codes.data() + graph.offsets[node + 1]);
        });
}

}  // namespace reseed
