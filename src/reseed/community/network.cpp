#include "reseed/community/network.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "reseed/community/aggregate.hpp"
#include "reseed/community/edges.hpp"
#include "reseed/community/layout.hpp"
#include "reseed/community/survey.hpp"

namespace reseed {
namespace {

/// As fine as an edge's bits allow, while leads stay far from overflowing.
double unit_scale(const Graph& graph, const std::vector<double>& strengths, int unit_bits) {
    if (graph.edges() == 0) return 0;
    return std::min({((1 << unit_bits) - 2) / std::ranges::max(graph.weights), 0x1p24 / std::ranges::max(strengths),
                     std::numeric_limits<double>::max()});
}

Units in_units(double weight, double scale) { return static_cast<Units>(weight * scale) + 1; }

/// Empty unless the graph is large and has few distinct weights, no two of which round alike.
std::vector<double> weights_by_units(const Graph& graph, double scale, int unit_bits) {
    if (graph.codes.empty() || graph.nodes() < kLeastNodesToLayOut) return {};
    std::vector<double> weights(std::size_t{1} << unit_bits);
    for (const double weight : graph.weights) {
        const double earlier = std::exchange(weights[in_units(weight, scale)], weight);
        if (earlier != 0 && earlier != weight) return {};
    }
    return weights;
}

}  // namespace

Network::Network(const Graph& graph, std::vector<double> strengths)
    : graph(graph),
      strengths(std::move(strengths)),
      slots(lay_out(graph)),
      unit_bits(std::countl_zero(static_cast<Index>(graph.nodes() | 0xFF))),
      scale(unit_scale(graph, this->strengths, unit_bits)),
      records(graph.nodes()),
      usual_degree(usual_length(graph.edges(), graph.nodes())),
      weight_of_units(weights_by_units(graph, scale, unit_bits)) {
    const auto degree = [&](Index node) { return static_cast<Index>(graph.offsets[node + 1] - graph.offsets[node]); };
    std::size_t length = 0;
    for (Index node = 0; node < graph.nodes(); ++node) length += in_whole_blocks(degree(node));
    edges.resize(length);
    Index* list = edges.data();
    Units least = std::numeric_limits<Units>::max();
    for (Index node = 0; node < graph.nodes(); ++node) {
        Index* packed = list;
        Units total = 0;
        for_each_edge(graph, node,
                      [&, bits = unit_bits, scale = scale, slots = slots.data()](Index end, double weight) {
                          const Units units = in_units(weight, scale);
                          *packed++ = slots[end] << bits | static_cast<Index>(units);
                          total += units;
                          least = std::min(least, units);
                      });
        const double strength = this->strengths[node];
        records[slots[node]] = {list, strength, degree(node), total, node};
        list += in_whole_blocks(degree(node));
        std::fill(packed, list, slots[node] << unit_bits);
        mean_strength += strength / static_cast<double>(graph.nodes());
        most_edges = std::max<std::size_t>(most_edges, degree(node));
        whole_strengths = whole_strengths && strength < 0x1p21 && strength == std::floor(strength);
    }
    lightest = least;
}

Buffer<Label> Network::by_slot(LabelView labels) const {
    Buffer<Label> placed(labels.size());
    for (Index node = 0; node < labels.size(); ++node) placed[slots[node]] = labels[node];
    return placed;
}

Graph collapse_clusters(const Network& network, Membership& membership) {
    const Graph& graph = network.graph;
    Buffer<Units>& leads = membership.leads;
    leads.resize(network.nodes(), kUnknownLead);
    std::vector<bool> interior(network.nodes());
    for (Index slot = 0; slot < network.nodes(); ++slot) {
        const NodeRecord& record = network.records[slot];
        // With a lead this large, not even the lightest edge can leave the cluster.
        interior[record.node] = leads[slot] > record.total - network.lightest + 1;
        leads[slot] = record.total - record.slack();
    }
    const Buffer<Label> labels = network.by_slot(membership.labels);
    Survey survey(network, labels);
    const auto add_edges = [&](Index node, Label cluster, Tally<double>& tally) {
        if (interior[node]) return;
        const NodeRecord& record = network.record_of(node);
        const NodeBorder border = survey.border(record, cluster);
        survey.tally_exactly(record, border.edges, tally);
        leads[network.slots[node]] -= 2 * border.units;
    };
    return aggregate(membership.labels, add_edges, [&](Index last, Index later, Index soon) {
        prefetch(&network.slots[last]);
        prefetch(&network.record_of(later));
        prefetch(&leads[network.slots[later]]);
        if (network.weight_of_units.empty()) prefetch(&graph.offsets[later]);
        if (interior[soon]) return;
        network.prefetch_edges(network.record_of(soon));
        if (!network.weight_of_units.empty()) return;
        graph.codes.empty() ? prefetch(graph.weights.data() + graph.offsets[soon], network.usual_degree)
                            : prefetch(graph.codes.data() + graph.offsets[soon], network.usual_degree);
    });
}

}  // namespace reseed
