#include "reseed/pipeline/search/own_leaves.hpp"
#include "reseed/pipeline/search/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reseed/pipeline/search/own_leaves_simd.cpp"
#include <hwy/foreach_target.h>

#include "reseed/pipeline/search/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace reseed::HWY_NAMESPACE {

using Keys = hn::Vec<decltype(kIndices)>;

/// With a point in each lane, finds bit by bit the greatest cut that still leaves enough.
HWY_INLINE Keys cuts_of_lanes(const Forest& forest, const Index* keys, std::size_t wanted) {
    const Index* end = keys + forest.trees.size() * forest.tree_stride;
    const Keys size_mask = hn::Set(kIndices, forest.size_mask);
    Keys cut = hn::Zero(kIndices);
    for (Index bit = Index{1} << 30; bit > forest.size_mask; bit >>= 1) {
        const Keys tried = hn::Or(cut, hn::Set(kIndices, bit));
        Keys held = hn::Zero(kIndices);
        for (const Index* tree = keys; tree < end; tree += forest.tree_stride) {
            const Keys key = hn::Load(kIndices, tree);
            held = hn::Add(held, hn::IfThenZeroElse(hn::Lt(key, tried), hn::And(key, size_mask)));
        }
        cut = hn::IfThenElse(hn::Lt(held, hn::Set(kIndices, static_cast<Index>(wanted))), cut, tried);
    }
    // One leaf must lie at the cut, and none at priority 0.
    Keys doubts = hn::Zero(kIndices);
    for (const Index* tree = keys; tree < end; tree += forest.tree_stride) {
        const Keys priority = hn::AndNot(size_mask, hn::Load(kIndices, tree));
        doubts = hn::Sub(doubts, hn::VecFromMask(kIndices, hn::Eq(priority, cut)));
        doubts = hn::Add(doubts, hn::IfThenElseZero(hn::Eq(priority, hn::Zero(kIndices)), hn::Set(kIndices, 2)));
    }
    return hn::IfThenElse(hn::Lt(doubts, hn::Set(kIndices, 2)), cut, hn::Set(kIndices, kCutUnknown));
}

void find_cuts(const Forest& forest, std::size_t first, std::size_t wanted, Index* cuts) {
    for (std::size_t at = 0; at < kWidestVector; at += kLanes) {
        hn::StoreU(cuts_of_lanes(forest, forest.own_keys.data() + first + at, wanted), kIndices, cuts + at);
    }
}

std::size_t keep_in_leaves(const Index* table, std::size_t width, const Index* leaves, std::span<const Index> listed,
                           std::size_t most, Index* kept) {
    std::size_t count = 0;
    for (std::size_t at = 0; at < listed.size() && count < most; ++at) {
        const Index* row = table + listed[at] * width;
        auto same = hn::Eq(hn::Load(kIndices, row), hn::Load(kIndices, leaves));
        for (std::size_t tree = kLanes; tree < width; tree += kLanes) {
            same = hn::Or(same, hn::Eq(hn::Load(kIndices, row + tree), hn::Load(kIndices, leaves + tree)));
        }
        kept[count] = listed[at];
        count += static_cast<std::size_t>(!hn::AllFalse(kIndices, same));
    }
    return count;
}

std::size_t list_members(const Forest& forest, std::span<const TreeNode> leaves, Index* members) {
    // Copying the same length for every leaf spares a mispredicted branch each.
    const std::size_t length = forest.leaf_limit;
    const Index* all = forest.members.data();
    std::size_t count = 0;
    for (const TreeNode leaf : leaves) {
        for (std::size_t at = 0; at < length; at += kLanes) {
            hn::StoreU(hn::LoadU(kIndices, all + leaf.place + at), kIndices, members + count + at);
        }
        count += leaf.size;
    }
    return count;
}

}  // namespace reseed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reseed {

HWY_EXPORT(find_cuts);
HWY_EXPORT(keep_in_leaves);
HWY_EXPORT(list_members);

void find_cuts(const Forest& forest, std::size_t first, std::size_t wanted, Index* cuts) {
    HWY_DYNAMIC_DISPATCH(find_cuts)(forest, first, wanted, cuts);
}

std::size_t keep_in_leaves(const Index* table, std::size_t width, const Index* leaves, std::span<const Index> listed,
                           std::size_t most, Index* kept) {
    return HWY_DYNAMIC_DISPATCH(keep_in_leaves)(table, width, leaves, listed, most, kept);
}

std::size_t list_members(const Forest& forest, std::span<const TreeNode> leaves, Index* members) {
    return HWY_DYNAMIC_DISPATCH(list_members)(forest, leaves, members);
}

}  // namespace reseed
#endif
