#include "reseed/community/local_moving.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "reseed/community/edges.hpp"
#include "reseed/community/partition.hpp"
#include "reseed/community/survey.hpp"
#include "reseed/community/tally.hpp"
#include "reseed/core/progress.hpp"

namespace reseed {
namespace {

class LocalMoving {
public:
    LocalMoving(const Network& network, double penalty, const Indices& order, Membership& membership)
        : network_(network),
          graph_(network.graph),
          penalty_(penalty),
          labels_(membership.labels),
          leads_(membership.leads),
          tracking_(!leads_.empty()),
          clusters_(labels_, network.strengths),
          survey_(network, labels_, clusters_.strengths, penalty),
          end_(order.size()) {
        leads_.resize(order.size(), kUnknownLead);
        tally_.allow(order.size());
        stops_.resize(order.size());
        for (std::size_t place = 0; place < order.size(); ++place) {
            stops_[place] = {network.strengths[order[place]], order[place], labels_[order[place]]};
        }
    }

    bool run() {
        for (; lap_ < end_; lap_ += stops_.size()) {
            for (std::size_t place = 0; place < places_due(); place += kStretch) {
                if (place % (16 * kStretch) == 0) check_cancelled();
                visit_stretch(place, std::min(place + kStretch, stops_.size()));
            }
            tracking_ = true;
        }
        close_gaps();
        return moved_;
    }

private:
    static constexpr std::size_t kStretch = 256;
    static constexpr std::size_t kAhead = 4;

    /// A node at its place in the order.
    struct Stop {
        double strength;
        Index node;
        Label label;
    };

    std::size_t places_due() const { return std::min(end_ - lap_, stops_.size()); }

    /// Whether a visit would change nothing: the node stays, and its cluster's strength rounds back to what it was.
    bool idle(const Stop& stop) const {
        const double whole = clusters_.strengths[stop.label];
        const double rest = whole - stop.strength;
        return (leads_[stop.node] > stop.strength * rest * unit_penalty_) &
               !std::islessgreater(rest + stop.strength, whole);
    }

    /// A first look finds the nodes that are likely to need their edges, so that those can be fetched ahead.
    void visit_stretch(std::size_t begin, std::size_t end) {
        std::array<Index, kStretch> likely;
        std::size_t count = 0;
        for (std::size_t place = begin; place < end; ++place) {
            likely[count] = static_cast<Index>(place);
            count += !idle(stops_[place]);
        }
        if (count == 0) return;
        for (std::size_t i = 0; i < count; ++i) {
            const Index node = stops_[likely[i]].node;
            __builtin_prefetch(&graph_.offsets[node]);
            __builtin_prefetch(&network_.totals[node]);
            __builtin_prefetch(&network_.strengths[node]);
        }
        std::size_t fetched = 0;
        for (; fetched < std::min(count, kAhead); ++fetched) prefetch_list(stops_[likely[fetched]].node);
        for (std::size_t place = likely[0]; place < std::min(end, end_ - lap_); ++place) {
            if (idle(stops_[place])) continue;
            if (fetched < count && likely[fetched - kAhead] <= place) prefetch_list(stops_[likely[fetched++]].node);
            visit(place);
        }
    }

    [[gnu::always_inline]] void prefetch_list(Index node) const {
        const std::size_t first = graph_.offsets[node];
        const std::size_t last = graph_.offsets[node + 1];
        prefetch(graph_.targets.data() + first, graph_.targets.data() + last);
        if (few_clusters())
            prefetch(network_.units.data() + first, network_.units.data() + last);
        else if (graph_.codes.empty())
            prefetch(graph_.weights.data() + first, graph_.weights.data() + last);
        else
            prefetch(graph_.codes.data() + first, graph_.codes.data() + last);
    }

    bool few_clusters() const { return 10 * clusters_.unused.size() > 7 * stops_.size(); }

    void visit(std::size_t place) {
        Stop& stop = stops_[place];
        clusters_.leave(stop.label, stop.strength);
        Choice choice = few_clusters() ? survey_.choose(stop.node) : Choice{};
        if (choice.cluster == kAbsent) choice = choose_exactly(stop);
        clusters_.join(choice.cluster, stop.strength);
        if (tracking_) leads_[stop.node] = choice.lead;
        if (choice.cluster == stop.label) return;
        if (tracking_) adjust_leads(stop.node, stop.label, choice.cluster);
        labels_[stop.node] = stop.label = choice.cluster;
        end_ = lap_ + place + stops_.size();
        moved_ = true;
    }

    /// Seurat's own arithmetic: the highest positive score, ties to the lowest label; or else an empty cluster.
    [[gnu::noinline]] Choice choose_exactly(const Stop& stop) {
        const Label* labels = labels_.data();
        for_each_edge(graph_, stop.node, [&](Index target, double weight) { tally_.add(labels[target], weight); });
        Label best = kAbsent;
        double best_score = 0;
        for (const Label label : tally_.labels()) {
            if (tally_[label] < best_score) continue;
            const double score = tally_[label] - stop.strength * clusters_.strengths[label] * penalty_;
            if (score > best_score || (score == best_score && label < best)) {
                best = label;
                best_score = score;
            }
        }
        Choice choice{best == kAbsent ? clusters_.unused.back() : best};
        if (tracking_) {
            double rival = 0;
            for (const Label label : tally_.labels()) rival = std::max(rival, label == best ? 0 : tally_[label]);
            choice.lead = static_cast<Units>((tally_[choice.cluster] - rival) * network_.scale) - 2;
        }
        tally_.clear();
        return choice;
    }

    /// A neighbour that is left behind loses the edge and may see a rival gain it; one that is joined gains it.
    void adjust_leads(Index node, Label from, Label to) {
        const Index* targets = graph_.targets.data();
        const std::uint16_t* units = network_.units.data();
        const Label* labels = labels_.data();
        Units* leads = leads_.data();
        const std::size_t end = graph_.offsets[node + 1];
        for (std::size_t edge = graph_.offsets[node]; edge < end; ++edge) {
            const Label label = labels[targets[edge]];
            leads[targets[edge]] += (2 * (label == to) - (label == from) - 1) * units[edge] - 2;
        }
    }

    void close_gaps() {
        Labels numbers(labels_.size());
        for (std::size_t label = 1; label < numbers.size(); ++label) {
            numbers[label] = numbers[label - 1] + (clusters_.sizes[label - 1] > 0);
        }
        map_down(labels_, numbers);
    }

    const Network& network_;
    const Graph& graph_;
    double penalty_;
    double unit_penalty_ = penalty_ * network_.scale;
    Labels& labels_;
    std::vector<Units>& leads_;
    bool tracking_;  ///< Leads are not worth keeping in a first lap from singletons, in which nearly every node moves.
    Clusters clusters_;
    Survey survey_;
    Tally<double> tally_;
    Buffer<Stop> stops_;
    std::size_t lap_ = 0;  ///< The number of visits before this lap.
    std::size_t end_;      ///< The number of visits in all, unless another node moves.
    bool moved_ = false;
};

}  // namespace

bool move_nodes(const Network& network, double penalty, JavaRandom& random, Membership& membership) {
    if (network.nodes() == 1) return false;
    Indices order;
    random.permute(order, static_cast<Index>(network.nodes()));
    return LocalMoving(network, penalty, order, membership).run();
}

}  // namespace reseed
