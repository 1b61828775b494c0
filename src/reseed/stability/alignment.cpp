#include "reseed/stability/alignment.hpp"

#include <algorithm>
#include <utility>

#include "reseed/core/parallel.hpp"
#include "reseed/stability/matching.hpp"

namespace reseed {
namespace {

/// A cluster that has no partner in the reference.
struct Leftover {
    std::size_t partition;
    Label cluster;
    Indices members;  ///< Histories.
    std::size_t cells;
    bool run_is_whole;  ///< No cell is absent from its run.
};

/// Fills `labels` for the clusters that have a partner, and returns the others.
std::vector<Leftover> match_to_reference(const Histories& histories, std::size_t partition,
                                         const BoundedLabels& reference, Labels& labels) {
    const BoundedLabels& own = histories.partitions[partition];
    labels = match_clusters(tabulate(own, reference, histories.cells)).partner;
    std::vector<Indices> members(own.bound);
    bool whole = true;
    for (Index history = 0; history < own.labels.size(); ++history) {
        const Label cluster = own.labels[history];
        if (cluster == kAbsent) {
            whole = false;
        } else if (labels[cluster] == kAbsent) {
            members[cluster].push_back(history);
        }
    }
    std::vector<Leftover> leftovers;
    for (Label cluster = 0; cluster < std::ssize(members); ++cluster) {
        if (labels[cluster] != kAbsent) continue;
        std::size_t cells = 0;
        for (const Index history : members[cluster]) cells += histories.cells[history];
        leftovers.push_back({partition, cluster, std::move(members[cluster]), cells, whole});
    }
    return leftovers;
}

/// The extra labels so far, each known by the first cluster that took it.
class Extras {
public:
    explicit Extras(const Histories& histories) : histories_(histories), holding_(histories.cells.size()) {}

    std::size_t size() const { return founders_.size(); }

    /// The extra with the highest Jaccard index if that exceeds a half, or else a new one.
    std::size_t place(Leftover leftover) {
        std::size_t best = size();
        double highest = 0.5;
        for (const Index extra : count_overlaps(leftover)) {
            const double both = std::exchange(overlap_[extra], 0);
            const Leftover& founder = founders_[extra];
            const double jaccard = both / (cells_also_in(leftover, founder) + cells_also_in(founder, leftover) - both);
            if (jaccard > highest) {
                highest = jaccard;
                best = extra;
            }
        }
        if (best == size()) {
            for (const Index history : leftover.members) holding_[history].push_back(best);
            founders_.push_back(std::move(leftover));
            overlap_.push_back(0);
        }
        return best;
    }

private:
    /// Fills `overlap_`, and returns the extras for which it is not 0, ascending.
    Indices count_overlaps(const Leftover& leftover) {
        Indices touched;
        for (const Index history : leftover.members) {
            for (const Index extra : holding_[history]) {
                if (overlap_[extra] == 0) touched.push_back(extra);
                overlap_[extra] += histories_.cells[history];
            }
        }
        std::ranges::sort(touched);
        return touched;
    }

    /// The cells of `cluster` that the run of `other` has too.
    double cells_also_in(const Leftover& cluster, const Leftover& other) const {
        if (other.run_is_whole) return cluster.cells;
        const Labels& labels = histories_.partitions[other.partition].labels;
        std::size_t cells = 0;
        for (const Index history : cluster.members) cells += labels[history] == kAbsent ? 0 : histories_.cells[history];
        return cells;
    }

    const Histories& histories_;
    std::vector<Leftover> founders_;
    std::vector<Indices> holding_;  ///< By history: the extras whose founders have it.
    Indices overlap_;
};

}  // namespace

Alignment align_partitions(const Histories& histories, const BoundedLabels& reference) {
    Alignment alignment{.labels = std::vector<Labels>(histories.partitions.size())};
    std::vector<std::vector<Leftover>> leftovers(histories.partitions.size());
    parallel_each(leftovers.size(), [&](std::size_t partition) {
        leftovers[partition] = match_to_reference(histories, partition, reference, alignment.labels[partition]);
    });
    Extras extras(histories);
    for (std::size_t partition = 0; partition < leftovers.size(); ++partition) {
        check_cancelled();
        for (Leftover& leftover : leftovers[partition]) {
            Label& label = alignment.labels[partition][leftover.cluster];
            label = static_cast<Label>(reference.bound + extras.place(std::move(leftover)));
        }
    }
    alignment.bound = reference.bound + extras.size();
    return alignment;
}

}  // namespace reseed
