#include "reseed/pipeline/search/forest.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "reseed/core/errors.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/core/words.hpp"
#include "reseed/pipeline/search/split.hpp"
#include "reseed/pipeline/search/streams.hpp"
#include "reseed/pipeline/search/two_means.hpp"

namespace reseed {
namespace {

constexpr std::size_t kSplitAttempts = 3;
constexpr double kRetriedImbalance = 0.95;
constexpr double kGreatestImbalance = 0.99;

double imbalance(std::size_t positives, std::size_t size) {
    const double negative = static_cast<float>(size - positives);
    const double positive = static_cast<float>(positives);
    const auto share = static_cast<float>(negative / (negative + positive + 1e-9));
    return std::max(share, 1 - share);
}

/// Fills `normal` and returns the offset of the plane midway between two centres.
float plane_between(const float* first, const float* second, std::size_t dims, float* normal) {
    float squares = 0;
    for (std::size_t dim = 0; dim < dims; ++dim) normal[dim] = first[dim] - second[dim];
    for (std::size_t dim = 0; dim < dims; ++dim) squares += normal[dim] * normal[dim];
    if (const float norm = std::sqrt(squares); norm > 0) {
        for (std::size_t dim = 0; dim < dims; ++dim) normal[dim] /= norm;
    }
    float offset = 0;
    for (std::size_t dim = 0; dim < dims; ++dim) offset += -normal[dim] * (first[dim] + second[dim]) / 2;
    return offset;
}

/// Grows some neighbouring trees of a forest, depth first so that a subtree's rows stay in the cache.
template <class Streams>
class TreeGrower {
public:
    TreeGrower(const Points& points, Forest& forest, Streams& streams)
        : points_(points), forest_(forest), streams_(streams) {}

    /// Each root holds the points in `order`.
    void grow(std::size_t first_tree, std::size_t end_tree, const Indices& order) {
        first_member_ = first_tree * forest_.tree_stride;
        clearances_.assign((end_tree - first_tree) * forest_.tree_stride, std::numeric_limits<float>::max());
        for (auto tree = static_cast<Index>(first_tree); tree < end_tree; ++tree) plant(tree, order);
        while (!pending_.empty()) split_batch();
    }

private:
    static constexpr Index kRoot = std::numeric_limits<Index>::max();
    static constexpr std::size_t kBatch = Streams::kSequential ? 1 : kTwoMeansBatch;

    struct Pending {
        Index tree;
        Index begin;
        Index size;
        Index slot;  ///< Twice its parent's number, plus its side.
        Index attempt;
    };

    void plant(Index tree, const Indices& order) {
        const auto begin = static_cast<Index>(tree * forest_.tree_stride);
        for (Buffer<Index>* entries : {&forest_.members, &forest_.own_leaves, &forest_.own_keys}) {
            std::fill(entries->data() + begin + order.size(), entries->data() + begin + forest_.tree_stride, 0);
        }
        std::ranges::copy(order, forest_.members.data() + begin);
        const std::size_t likely_splits = 7 * order.size() / (4 * forest_.leaf_limit);
        forest_.trees[tree].splits.reserve(likely_splits);
        forest_.trees[tree].normals.reserve(likely_splits * points_.stride);
        add({tree, begin, static_cast<Index>(order.size()), kRoot, 0});
    }

    Members members_of(const Pending& node) {
        return {forest_.members.data() + node.begin, clearances_.data() + (node.begin - first_member_)};
    }

    decltype(auto) stream_of(const Pending& node, std::size_t use) {
        return streams_.of_node(node.tree, node.begin - node.tree * forest_.tree_stride, node.size, use);
    }

    void link(const Pending& node, std::size_t place) {
        Tree& tree = forest_.trees[node.tree];
        (node.slot == kRoot ? tree.root : tree.splits[node.slot / 2].sides[node.slot % 2]) = {static_cast<Index>(place),
                                                                                              node.size};
    }

    void add(const Pending& node) {
        if (node.size > forest_.leaf_limit) return pending_.push_back(node);
        link(node, node.begin);
        const Members members = members_of(node);
        Index* leaves = forest_.own_leaves.data() + node.tree * forest_.tree_stride;
        Index* keys = forest_.own_keys.data() + node.tree * forest_.tree_stride;
        const Index begin = node.begin, size = node.size, margin_mask = ~forest_.size_mask;
        for (std::size_t at = 0; at < size; ++at) {
            const Index point = members.points[at];
            leaves[point] = begin;
            keys[point] = (std::bit_cast<Index>(members.clearances[at]) & margin_mask) | size;
        }
    }

    void split_batch() {
        check_cancelled();
        const std::size_t nodes = std::min(kBatch, pending_.size());
        std::array<Pending, kBatch> batch;
        std::copy(pending_.end() - nodes, pending_.end(), batch.begin());
        pending_.resize(pending_.size() - nodes);
        for (std::size_t at = 0; at < nodes; ++at) draw(batch[at], draws_.data() + at * kTwoMeansDraws);
        two_means(points_, draws_.data(), nodes, centres_.data(), spare_columns_.data());
        for (std::size_t at = 0; at < nodes; ++at) split(batch[at], centres_.data() + 2 * at * points_.stride);
    }

    void draw(const Pending& node, Index* draws) {
        auto&& stream = stream_of(node, 2 * node.attempt);
        const Index* members = members_of(node).points;
        const std::size_t size = node.size;
        const Index first = stream.pick(size);
        const Index second = stream.pick(size - 1);
        draws[0] = members[first];
        draws[1] = members[second + (second >= first ? 1 : 0)];
        for (std::size_t at = 2; at < kTwoMeansDraws; at += 2) {
            const auto [one, other] = stream.pick_two(size);
            draws[at] = members[one];
            draws[at + 1] = members[other];
        }
    }

    /// Gives each zero margin a random sign, and returns how many became positive.
    template <class Stream>
    std::size_t toss_zeros(std::size_t size, Stream& stream) {
        std::size_t positives = 0;
        for (float& margin : std::span(margins_.data(), size)) {
            if (margin != 0) continue;
            const bool positive = stream.coin();
            margin = positive ? 0.0F : -0.0F;
            positives += positive ? 1 : 0;
        }
        return positives;
    }

    void split(Pending node, const float* centres) {
        const float offset = plane_between(centres, centres + points_.stride, points_.dims, normal_.data());
        const MarginCounts counts =
            measure_margins(points_, members_of(node).points, node.size, normal_.data(), offset, margins_.data());
        std::size_t positives = counts.positive;
        auto&& stream = stream_of(node, 2 * node.attempt + 1);
        if (counts.zero > 0) positives += toss_zeros(node.size, stream);
        if (imbalance(positives, node.size) >= kRetriedImbalance && ++node.attempt < kSplitAttempts) {
            return pending_.push_back(node);
        }
        while (imbalance(positives, node.size) > kGreatestImbalance) {
            std::ranges::fill(normal_, 0.0F);
            std::fill_n(margins_.data(), node.size, 0.0F);
            positives = toss_zeros(node.size, stream);
        }
        divide(node, offset, static_cast<Index>(positives));
    }

    void divide(const Pending& node, float offset, Index positives) {
        Tree& tree = forest_.trees[node.tree];
        const auto number = static_cast<Index>(tree.splits.size());
        link(node, number);
        tree.splits.push_back({offset, {}});
        tree.normals.resize(tree.normals.size() + points_.stride);
        std::ranges::copy(normal_, tree.normals.data() + number * points_.stride);

        const Index first_side = 2 * positives < node.size ? 1 : 0;
        const Index first_size = std::min(positives, node.size - positives);
        partition_members(members_of(node), node.size, margins_.data(), first_side == 1, first_size,
                          {spare_points_.data(), spare_clearances_.data()});
        add({node.tree, node.begin + first_size, node.size - first_size, 2 * number + 1 - first_side, 0});
        add({node.tree, node.begin, first_size, 2 * number + first_side, 0});
    }

    const Points& points_;
    Forest& forest_;
    Streams& streams_;
    std::size_t first_member_ = 0;
    std::vector<Pending> pending_;
    Buffer<float> clearances_;
    Indices draws_ = Indices(kTwoMeansBatch * kTwoMeansDraws);
    Buffer<float> centres_ = Buffer<float>(2 * kTwoMeansBatch * points_.stride, 0.0F);
    Buffer<float> normal_ = Buffer<float>(points_.stride, 0.0F);
    Buffer<float> spare_columns_ = Buffer<float>(kTwoMeansSpareRows * points_.stride);
    Buffer<float> margins_ = Buffer<float>(forest_.tree_stride);
    Buffer<Index> spare_points_ = Buffer<Index>(forest_.tree_stride + kWidestVector);
    Buffer<float> spare_clearances_ = Buffer<float>(forest_.tree_stride + kWidestVector);
};

Forest empty_forest(const Points& points, std::size_t trees) {
    Forest forest;
    forest.leaf_limit = points.dims + 2;
    forest.size_mask = static_cast<Index>(std::bit_ceil(forest.leaf_limit + 1) - 1);
    forest.tree_stride = round_up(points.size(), kWidestVector) + kWidestVector;
    const std::size_t entries = trees * forest.tree_stride;
    if (entries > std::numeric_limits<Index>::max()) {
        throw InputError("{} cells are too many for a forest of {} trees; use a subset.", with_commas(points.size()),
                         trees);
    }
    forest.trees.resize(trees);
    forest.members.resize(entries + forest.leaf_limit);  // Leaves are read as if they were full.
    forest.own_leaves.resize(entries);
    forest.own_keys.resize(entries);
    return forest;
}

}  // namespace

Forest grow_forest(const Points& points, std::size_t trees, std::int64_t seed) {
    Forest forest = empty_forest(points, trees);
    Indices order = all_indices(points.size());
    if (seed == 0) {
        // Annoy draws by position in lists that start in the order of the cells.
        for (Index point = 0; point < points.size(); ++point) order[points.cells[point]] = point;
        AnnoyStream stream;
        TreeGrower grower(points, forest, stream);
        for (std::size_t tree = 0; tree < trees; ++tree) grower.grow(tree, tree + 1, order);
        return forest;
    }
    // One small tree has too few nodes to fill the batches.
    const std::size_t trees_together = std::clamp<std::size_t>(40'000 / points.size(), 1, 5);
    parallel_for(trees, trees_together, [&](std::size_t begin, std::size_t end) {
        NodeStreams streams(seed);
        TreeGrower(points, forest, streams).grow(begin, end, order);
    });
    return forest;
}

}  // namespace reseed
