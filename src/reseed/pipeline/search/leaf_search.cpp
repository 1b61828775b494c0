#include "reseed/pipeline/search/leaf_search.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "reseed/pipeline/search/distance.hpp"

namespace reseed {

LeafSearch::LeafSearch(const Points& points, const Forest& forest, std::size_t wanted)
    : points_(points), forest_(forest), wanted_(wanted) {}

/// Files each `source(item)` under splits to open, leaves found or branches below the threshold, without branching.
template <class Source>
void LeafSearch::sort_out(std::size_t count, Source source) {
    Branch* splits = with_room(splits_.items, splits_.count + 2 * count) + splits_.count;
    Branch* leaves = with_room(leaves_.items, leaves_.count + 2 * count) + leaves_.count;
    Branch* deferred = with_room(deferred_.items, deferred_.count + 2 * count) + deferred_.count;
    const float threshold = threshold_;
    const std::size_t leaf_limit = forest_.leaf_limit;
    const auto file = [&](Branch branch) {
        const std::size_t above = branch.priority >= threshold;
        const std::size_t leaf = above & static_cast<std::size_t>(branch.node.size <= leaf_limit);
        *splits = *leaves = *deferred = branch;
        splits += above - leaf;
        leaves += leaf;
        deferred += 1 - above;
    };
    for (std::size_t item = 0; item < count; ++item) source(item, file);
    splits_.count = splits - splits_.items.data();
    leaves_.count = leaves - leaves_.items.data();
    deferred_.count = deferred - deferred_.items.data();
}

void LeafSearch::open_splits(const float* query) {
    const Tree* trees = forest_.trees.data();
    while (splits_.count > 0) {
        std::swap(current_, splits_);
        splits_.count = 0;
        const auto open = current_.all();
        const float** normals = with_room(normals_, open.size());
        float* products = with_room(products_, open.size());
        for (std::size_t at = 0; at < open.size(); ++at) {
            normals[at] = trees[open[at].tree].normals.data() + open[at].node.place * points_.stride;
        }
        dot_products(query, points_.dims, normals, open.size(), products);
        sort_out(open.size(), [=](std::size_t at, const auto& file) {
            const Branch parent = open[at];
            const TreeSplit split = trees[parent.tree].splits[parent.node.place];
            const float margin = split.offset + products[at];
            file({std::min(parent.priority, -margin), parent.tree, split.sides[0]});
            file({std::min(parent.priority, margin), parent.tree, split.sides[1]});
        });
    }
}

void LeafSearch::lower_threshold() {
    std::swap(current_, deferred_);
    deferred_.count = 0;
    const auto waiting = current_.all();
    threshold_ = std::min(1.3F * threshold_, std::ranges::max(waiting, {}, &Branch::priority).priority);
    sort_out(waiting.size(), [=](std::size_t at, const auto& file) { file(waiting[at]); });
}

/// Takes the best of the leaves found. They are binned by priority, so that only one bin needs sorting.
void LeafSearch::cut(std::vector<TreeNode>& leaves) {
    constexpr std::size_t kBins = 64;
    const float scale = threshold_ < -1e-30F ? (kBins - 1) / threshold_ : 0;
    const auto bin_of = [=](const Branch& leaf) { return static_cast<Index>(std::min(leaf.priority, 0.0F) * scale); };
    std::array<std::size_t, kBins> held{};
    for (const Branch& leaf : leaves_.all()) held[bin_of(leaf)] += leaf.node.size;
    std::size_t last_bin = 0;
    std::size_t collected = 0;
    while (last_bin + 1 < kBins && collected + held[last_bin] < wanted_) collected += held[last_bin++];

    borderline_.clear();
    for (const Branch& leaf : leaves_.all()) {
        const std::size_t bin = bin_of(leaf);
        if (bin < last_bin) leaves.push_back(leaf.node);
        if (bin == last_bin) borderline_.push_back(leaf);
    }
    // Annoy numbers a leaf of one cell by that cell, and all others after the cells.
    const auto number = [&](TreeNode leaf) {
        return leaf.size == 1 ? points_.cells[forest_.members[leaf.place]] : points_.size() + leaf.place;
    };
    std::ranges::sort(borderline_, [&](const Branch& a, const Branch& b) {
        return a.priority != b.priority ? a.priority > b.priority : number(a.node) > number(b.node);
    });
    for (auto leaf = borderline_.begin(); leaf != borderline_.end() && collected < wanted_; ++leaf) {
        leaves.push_back(leaf->node);
        collected += leaf->node.size;
        if (collected >= wanted_) usual_cut_ = (usual_cut_ + std::min(leaf->priority, 0.0F)) / 2;
    }
}

void LeafSearch::collect(std::size_t point, std::vector<TreeNode>& leaves) {
    splits_.count = leaves_.count = deferred_.count = 0;
    threshold_ = 1.3F * usual_cut_;
    sort_out(forest_.trees.size(), [&](std::size_t tree, const auto& file) {
        file({std::numeric_limits<float>::max(), static_cast<Index>(tree), forest_.trees[tree].root});
    });
    for (;;) {
        open_splits(points_.row(point));
        std::size_t found = 0;
        for (const Branch& leaf : leaves_.all()) found += leaf.node.size;
        if (found >= wanted_ || deferred_.count == 0) break;
        lower_threshold();
    }
    cut(leaves);
}

}  // namespace reseed
