// Each node in turn leaves its cluster and joins the one with the highest score: its weight to that cluster, less
// the penalty times both their strengths. A node's strength is the sum of its edges; a cluster's, that of its nodes.
//
//   place    A node's turn in the one random order.
//   lap      One round of all places. The Move ends a whole lap after the last node moved.
//   slot     Where a node's data lie in memory (layout.hpp).
//   units    Weights rounded up to integers (network.hpp).
//   lead     A lower bound, in units, on a node's weight to its own cluster less the most that it has to another.
//   ceiling  A strength that no cluster exceeds.
//   surplus  A node's lead less its penalty for a cluster at the ceiling. The node sleeps unless that is negative.
//
// Seurat reads every edge in every lap. Here the first two laps do, and a later one costs only the nodes awake.
#include "reseed/community/local_moving.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "reseed/community/layout.hpp"
#include "reseed/community/partition.hpp"
#include "reseed/community/survey.hpp"
#include "reseed/community/tally.hpp"
#include "reseed/community/wakeful.hpp"
#include "reseed/core/progress.hpp"

namespace reseed {
namespace {

class LocalMoving {
public:
    /// `order` holds slots. If `sleepless`, every node is looked at in every lap.
    LocalMoving(const Network& network, double penalty, const Indices& order, LabelView clusters,
                std::span<const Units> leads, bool sleepless)
        : network_(network),
          order_(order),
          penalty_(penalty),
          sleepless_(sleepless),
          cluster_at_(network.by_slot(clusters)),
          tracking_(!leads.empty()),
          clusters_(clusters, network.strengths) {
        for (Index place = 0; place < order.size(); ++place)
            standings_[order[place]] = {tracking_ ? leads[order[place]] : kUnknownLead, place};
        if (!tracking_) gather_clusters();
        begin_laps();
    }

    /// Fails if it cannot tell what Seurat would choose, which only happens after some node has slept.
    bool run() {
        for (; lap_ < end_; lap_ += order_.size()) {
            ahead_.fill(0);
            scout_ = 0;
            for (std::size_t place = awake_.next(0); place < std::min(end_ - lap_, order_.size());
                 place = awake_.next(place + 1)) {
                if (looks_ % 4096 == 0) check_cancelled();
                while (ahead_[fetched_ % kAhead] <= place) fetch_ahead();
                const Index slot = order_[place];
                if (!idle(slot) && !visit(place)) return false;
                awake_.sleep_if(standings_[slot].surplus >= 0 && !sleepless_, place);
                ++looks_;
            }
            if (std::exchange(tracking_, true)) continue;
            gather_clusters();
            begin_laps();
        }
        return true;
    }

    bool moved() const { return moved_; }

    void write_leads(Buffer<Units>& leads) const {
        leads.resize(order_.size());
        for (Index slot = 0; slot < order_.size(); ++slot)
            leads[slot] = standings_[slot].surplus + toll(slot, ceiling_);
    }

    /// Numbered from 0, in the order of the labels that the clusters have now.
    void write_labels(Labels& labels) const {
        Labels numbers(labels.size() + 1, 0);
        for (Index cluster = 0; cluster < labels.size(); ++cluster) {
            if (clusters_.loads[cluster].size > 0) numbers[labels_[cluster] + 1] = 1;
        }
        std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
        for (Index node = 0; node < labels.size(); ++node)
            labels[node] = numbers[labels_[cluster_at_[network_.slots[node]]]];
    }

private:
    static constexpr std::size_t kAhead = 16;
    static constexpr double kHeadroom = 1.3;

    /// Early in a first lap from singletons, while over 30% of the clusters are left, a node's neighbours lie in too
    /// many of them to sum one at a time.
    bool crowded() const { return !tracking_ && 10 * clusters_.unused.size() < 7 * order_.size(); }

    bool out_of_cache() const { return order_.size() >= kLeastNodesOutOfCache; }

    /// At the start, and again when leads begin to be kept.
    void begin_laps() {
        for (Index slot = 0; slot < order_.size(); ++slot) standings_[slot].cluster = cluster_at_[slot];
        if (tracking_ && out_of_cache()) survey_.copies = standings_.data();
        ceiling_ = 0;  // No surplus has been charged for one yet.
        raise_ceiling(std::ranges::max(clusters_.loads, {}, &ClusterLoad::strength).strength);
    }

    /// Renumbers a large network's clusters in the order of their first slots, so that they share cache lines.
    void gather_clusters() {
        if (order_.size() < kLeastNodesToLayOut) return;
        Buffer<Label> numbers(order_.size(), kAbsent);
        Indices order;
        order.reserve(order_.size());
        const auto renumber = [&](Label& cluster) {
            if (numbers[cluster] == kAbsent) {
                numbers[cluster] = static_cast<Label>(order.size());
                order.push_back(cluster);
            }
            cluster = numbers[cluster];
        };
        for (Label& cluster : cluster_at_) renumber(cluster);
        for (Label& cluster : clusters_.unused) renumber(cluster);
        clusters_.loads = select(clusters_.loads, order);
        labels_ = select(labels_, order);
    }

    // Passing over nodes. No rival can win while a node's lead exceeds the penalty for its own cluster. A move wakes
    // the neighbours whose surplus it uses up, and a cluster that reaches the ceiling raises it.

    /// The node's penalty for a cluster of that `strength`, rounded down.
    Units toll(Index slot, double strength) const {
        return penalty_in_units(network_.records[slot].strength * unit_penalty_ * strength);
    }

    void raise_ceiling(double greatest) {
        const double before = std::exchange(ceiling_, kHeadroom * greatest);
        // While all clusters are small, their penalties hardly exceed the rounding of the units.
        const bool low = network_.mean_strength * unit_penalty_ * ceiling_ < static_cast<double>(network_.usual_degree);
        scoring_ = {clusters_.loads.data(), unit_penalty_, low ? ceiling_ : 0};
        if (!tracking_) return;
        for (Index slot = 0; slot < order_.size(); ++slot) {
            NodeStanding& standing = standings_[slot];
            standing.surplus += toll(slot, before) - toll(slot, ceiling_);
            awake_.wake_if(standing.surplus < 0, standing.place);
        }
    }

    /// Whether a visit would change nothing: the node stays, and its cluster's strength rounds back to what it was.
    bool idle(Index slot) const {
        if (standings_[slot].surplus < kUnknownLead / 2) return false;
        const double strength = network_.records[slot].strength;
        const double whole = clusters_.loads[standings_[slot].cluster].strength;
        const double rest = whole - strength;
        return standings_[slot].surplus + toll(slot, ceiling_) > toll(slot, rest) && rest + strength == whole;
    }

    /// A place leads to a node's record, that to its list, and that to its neighbours. Each step is taken for a
    /// different node that is awake, so that none has to wait for the one before.
    void fetch_ahead() {
        const auto behind = [&](std::size_t lag, auto fetch) {
            if (const std::size_t place = ahead_[(fetched_ - lag) % kAhead]; place < order_.size())
                fetch(order_[place]);
        };
        const std::size_t found = ahead_[fetched_ % kAhead] = awake_.next(scout_);
        scout_ = std::min(found + 1, order_.size());
        prefetch(order_.data() + found);
        behind(2, [&](Index slot) {
            prefetch(&network_.records[slot]);
            prefetch(&standings_[slot]);
        });
        behind(5, [&](Index slot) {
            network_.prefetch_edges(network_.records[slot]);
            prefetch(&clusters_.loads[standings_[slot].cluster]);
        });
        if (out_of_cache()) {
            behind(11, [&](Index slot) {
                if (idle(slot)) return;
                survey_.for_each_end(network_.records[slot],
                                     [](std::size_t /*edge*/, const Label* end) { prefetch(end); });
            });
        }
        ++fetched_;
    }

    // Visiting a node. A survey sums its units to one cluster after another with vector code, and gives the winner
    // and a new lead. If it is crowded, or that fails, all clusters are summed at once, and Seurat's own sums decide
    // among any that are within rounding of the best. Either way costs a few reads of the node's edges; a move costs
    // one more, to correct its neighbours' leads.

    bool visit(std::size_t place) {
        const Index slot = order_[place];
        const NodeRecord& record = network_.records[slot];
        const Label own = standings_[slot].cluster;
        Choice choice;
        clusters_.leave(own, record.strength);
        if (!crowded()) choice = survey_.choose(record, own, scoring_);
        if (choice.cluster == kAbsent) {
            const auto [winner, edges] = survey_.narrow_down(record, scoring_);
            choice.cluster = winner != kAbsent ? winner : choose_exactly(record, edges, looks_ < lap_ + place);
            if (choice.cluster == kAbsent) return false;
        }
        clusters_.join(choice.cluster, record.strength);
        if (tracking_) standings_[slot].surplus = choice.lead - toll(slot, ceiling_);
        if (choice.cluster == own) return true;
        if (tracking_) {
            for (const Units woken : survey_.move(record, own, choice.cluster, standings_.data()))
                awake_.wake_if(true, standings_[woken].place);
        }
        if (const double strength = clusters_.loads[choice.cluster].strength; strength > ceiling_)
            raise_ceiling(strength);
        cluster_at_[slot] = standings_[slot].cluster = choice.cluster;
        end_ = lap_ + place + order_.size();
        moved_ = true;
        return true;
    }

    /// Seurat's own arithmetic: the highest positive score, ties to the lowest label; or else an empty cluster.
    /// Seurat's visit to a sleeping node can round its cluster's strength, once for each time that it has changed.
    /// So if any has `slept`, a winner within that much of the next is in doubt, and `kAbsent` is returned.
    [[gnu::noinline]] Label choose_exactly(const NodeRecord& record, std::span<const Units> edges, bool slept) {
        survey_.tally_exactly(record, edges, tally_);
        Label best = kAbsent;
        double best_score = 0, next_score = -record.strength;
        tally_.drain([&](Label cluster, double weight) {
            const double score = weight - record.strength * clusters_.loads[cluster].strength * penalty_;
            if (score == best_score && best != kAbsent && labels_[cluster] < labels_[best]) [[unlikely]]
                best = cluster;
            best ^= (best ^ cluster) & -static_cast<Label>(score > best_score);
            next_score = std::max(next_score, std::min(score, best_score));
            best_score = std::max(best_score, score);
        });
        const double drift = static_cast<double>(looks_ + order_.size()) * ceiling_ * penalty_;
        const bool drifted = slept && penalty_ > 0 && !network_.whole_strengths;
        if (drifted && best_score - next_score < record.strength * (drift + 1) * 0x1p-50) return kAbsent;
        return best == kAbsent ? clusters_.unused.back() : best;
    }

    const Network& network_;
    const Indices& order_;
    double penalty_;
    double unit_penalty_ = penalty_ * network_.scale;
    bool sleepless_;
    Buffer<Label> cluster_at_;                                              ///< By slot.
    Buffer<NodeStanding> standings_ = Buffer<NodeStanding>(order_.size());  ///< By slot.
    Labels labels_ = singleton_labels(order_.size());                       ///< Seurat's label for each cluster.
    bool tracking_;  ///< Leads are not worth keeping in a first lap from singletons, in which nearly every node moves.
    Clusters clusters_;
    double ceiling_ = 0;
    Scoring scoring_{};
    Wakeful awake_{order_.size(), !tracking_ || sleepless_};
    Survey survey_{network_, cluster_at_};
    Tally<double> tally_{order_.size()};
    std::array<std::size_t, kAhead> ahead_{};  ///< A ring of the places whose data are on their way.
    std::size_t fetched_ = 0;
    std::size_t scout_ = 0;            ///< Where the search for the next of them goes on.
    std::size_t lap_ = 0;              ///< The number of places passed before this lap.
    std::size_t end_ = order_.size();  ///< The number of places to pass in all, unless another node moves.
    std::size_t looks_ = 0;            ///< The number of those passed whose node was awake.
    bool moved_ = false;
};

}  // namespace

bool move_nodes(const Network& network, double penalty, JavaRandom& random, Membership& membership) {
    if (network.nodes() == 1) return false;
    const Indices order = random.permuted(network.slots);
    std::optional<LocalMoving> moving;
    const auto attempt = [&](bool sleepless) {
        return moving.emplace(network, penalty, order, membership.labels, membership.leads, sleepless).run();
    };
    if (!attempt(false)) attempt(true);
    moving->write_labels(membership.labels);
    moving->write_leads(membership.leads);
    return moving->moved();
}

}  // namespace reseed
