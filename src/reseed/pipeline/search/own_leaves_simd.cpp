#include "reseed/pipeline/search/own_leaves.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reseed/pipeline/search/own_leaves_simd.cpp"
#include <hwy/foreach_target.h>

#include "reseed/pipeline/search/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace reseed::HWY_NAMESPACE {

using Keys = hn::Vec<decltype(kIndices)>;

/// With a point in each lane, finds bit by bit the greatest cut that still leaves enough.
HWY_INLINE Keys cuts_of_lanes(const Forest& forest, const Index* keys, std::size_t wanted) {
    constexpr hn::RebindToSigned<decltype(kIndices)> tag;  // Keys are below 2^31, and AVX2 compares with signs.
    const Index* end = keys + forest.trees.size() * forest.tree_stride;
    const auto size_mask = hn::BitCast(tag, hn::Set(kIndices, forest.size_mask));
    auto cut = hn::Zero(tag);
    for (Index bit = Index{1} << 30; bit > forest.size_mask; bit >>= 1) {
        const auto tried = hn::Or(cut, hn::BitCast(tag, hn::Set(kIndices, bit)));
        auto held = hn::Zero(tag);
        for (const Index* tree = keys; tree < end; tree += forest.tree_stride) {
            const auto key = hn::BitCast(tag, hn::Load(kIndices, tree));
            held = hn::Add(held, hn::IfThenZeroElse(hn::Lt(key, tried), hn::And(key, size_mask)));
        }
        cut = hn::IfThenElse(hn::Lt(held, hn::Set(tag, static_cast<std::int32_t>(wanted))), cut, tried);
    }
    return hn::BitCast(kIndices, cut);
}

HWY_INLINE Floats priorities_at(const Forest& forest, const Index* keys) {
    return hn::BitCast(kFloats, hn::AndNot(hn::Set(kIndices, forest.size_mask), hn::Load(kIndices, keys)));
}

HWY_INLINE auto near_cut(Floats priority, Keys cut, Floats reach) {
    return hn::Le(hn::AbsDiff(priority, hn::BitCast(kFloats, cut)), reach);
}

/// The lanes in which several leaves lie within `reach` of the cut, or any at priority 0.
HWY_INLINE auto in_doubt(const Forest& forest, const Index* keys, Keys cut, Floats reach) {
    Floats doubts = hn::Zero(kFloats);
    for (std::size_t tree = 0; tree < forest.trees.size(); ++tree) {
        const Floats priority = priorities_at(forest, keys + tree * forest.tree_stride);
        const auto near = near_cut(priority, cut, reach);
        doubts = hn::Add(doubts, hn::IfThenElse(hn::Eq(priority, hn::Zero(kFloats)), hn::Set(kFloats, 2),
                                                hn::IfThenElseZero(near, hn::Set(kFloats, 1))));
    }
    return hn::Gt(doubts, hn::Set(kFloats, 1));
}

/// The true cut is within one error of the rough one, so a key beyond two errors from that is on its right side.
void find_cuts(const Points& points, Forest& forest, std::size_t first, std::size_t wanted, Index* cuts) {
    const Floats dropped_bits = hn::Set(kFloats, static_cast<float>(forest.size_mask + 2) * 0x1p-22F);
    for (std::size_t at = 0; at < kWidestVector; at += kLanes) {
        const Index* keys = forest.own_keys.data() + first + at;
        Keys cut = cuts_of_lanes(forest, keys, wanted);
        const Floats error = hn::Load(kFloats, points.errors.data() + first + at);
        const Floats reach = hn::MulAdd(hn::BitCast(kFloats, cut), dropped_bits, hn::Add(error, error));
        if (const auto doubtful = in_doubt(forest, keys, cut, reach); !hn::AllFalse(kFloats, doubtful)) {
            for (std::size_t tree = 0; tree < forest.trees.size(); ++tree) {
                const Floats priority = priorities_at(forest, keys + tree * forest.tree_stride);
                const auto near = near_cut(priority, cut, reach);
                const auto rough = hn::And(hn::And(doubtful, near), hn::Gt(priority, hn::Zero(kFloats)));
                Index chosen[kLanes];
                store_chosen(kIndices, hn::Iota(kIndices, static_cast<Index>(first + at)), rough, chosen);
                for (const Index point : std::span(chosen, hn::CountTrue(kFloats, rough)))
                    sharpen_key(points, forest, tree, point);
            }
            cut = cuts_of_lanes(forest, keys, wanted);
            const auto tied = hn::RebindMask(kIndices, in_doubt(forest, keys, cut, hn::Zero(kFloats)));
            cut = hn::IfThenElse(tied, hn::Set(kIndices, kCutUnknown), cut);
        }
        hn::StoreU(cut, kIndices, cuts + at);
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

void find_cuts(const Points& points, Forest& forest, std::size_t first, std::size_t wanted, Index* cuts) {
    HWY_DYNAMIC_DISPATCH(find_cuts)(points, forest, first, wanted, cuts);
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
