// What the search kernels share. Highway includes this once per processor, hence the guard that toggles.
#if defined(RESEED_SEARCH_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef RESEED_SEARCH_LANES
#undef RESEED_SEARCH_LANES
#else
#define RESEED_SEARCH_LANES
#endif

#include <hwy/highway.h>

#include "reseed/pipeline/search/points.hpp"

HWY_BEFORE_NAMESPACE();
namespace reseed::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Vectors whose length is unknown until run time are used at their least length.
constexpr std::size_t kLanes = HWY_HAVE_SCALABLE ? 4 : HWY_MIN(HWY_LANES(float), kWidestVector);
constexpr hn::CappedTag<float, kLanes> kFloats;
constexpr hn::CappedTag<Index, kLanes> kIndices;
using Floats = hn::Vec<decltype(kFloats)>;

#if HWY_TARGET != HWY_SCALAR
/// Four values of every fourth row, a row to each 128-bit block.
template <class Tag>
HWY_INLINE auto load_blocks(Tag tag, const float* const* rows, std::size_t column) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        return hn::LoadU(tag, rows[0] + column);
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, load_blocks(half, rows + hn::MaxLanes(half), column), load_blocks(half, rows, column));
    }
}
#endif

/// For one row in each lane, the sum of `term(values, column)` over the columns in order, which rounds exactly as
/// a plain loop does. Rows must be padded to a multiple of 4 with values whose terms are zero.
template <class Term>
HWY_INLINE Floats sum_columns(const float* const* rows, std::size_t columns, Term term) {
    Floats sum = hn::Zero(kFloats);
#if HWY_TARGET == HWY_SCALAR
    for (std::size_t column = 0; column < columns; ++column) {
        sum = hn::Add(sum, term(hn::LoadU(kFloats, rows[0] + column), column));
    }
#else
    const hn::Repartition<double, decltype(kFloats)> pairs;
    for (std::size_t column = 0; column < columns; column += 4) {
        const Floats a = load_blocks(kFloats, rows, column);
        const Floats b = load_blocks(kFloats, rows + 1, column);
        const Floats c = load_blocks(kFloats, rows + 2, column);
        const Floats d = load_blocks(kFloats, rows + 3, column);
        const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(kFloats, a, b));
        const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(kFloats, c, d));
        const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(kFloats, a, b));
        const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(kFloats, c, d));
        sum = hn::Add(sum, term(hn::BitCast(kFloats, hn::InterleaveLower(pairs, ab_low, cd_low)), column));
        sum = hn::Add(sum, term(hn::BitCast(kFloats, hn::InterleaveUpper(pairs, ab_low, cd_low)), column + 1));
        sum = hn::Add(sum, term(hn::BitCast(kFloats, hn::InterleaveLower(pairs, ab_high, cd_high)), column + 2));
        sum = hn::Add(sum, term(hn::BitCast(kFloats, hn::InterleaveUpper(pairs, ab_high, cd_high)), column + 3));
    }
#endif
    return sum;
}

/// `sum_columns` for the rows of a vector's worth of `members`.
template <class Term>
HWY_INLINE Floats sum_member_columns(const Points& points, const Index* members, Term term) {
    const float* rows[kLanes];
    for (std::size_t lane = 0; lane < kLanes; ++lane) rows[lane] = points.row(members[lane]);
    return sum_columns(rows, points.dims, term);
}

/// The terms of a dot product.
struct TimesRow {
    const float* row;
    HWY_INLINE Floats operator()(Floats values, std::size_t column) const {
        return hn::Mul(values, hn::Set(kFloats, row[column]));
    }
};

/// The terms of a squared distance.
struct SquaresFromRow {
    const float* row;
    HWY_INLINE Floats operator()(Floats values, std::size_t column) const {
        const Floats difference = hn::Sub(values, hn::Set(kFloats, row[column]));
        return hn::Mul(difference, difference);
    }
};

/// Writes the lanes in `chosen` at `place`, followed by up to a vector of rubbish.
template <class Tag, class Mask, class Item>
HWY_INLINE void store_chosen(Tag tag, hn::Vec<Tag> values, Mask chosen, Item* place) {
    hn::StoreU(hn::Compress(values, hn::RebindMask(tag, chosen)), tag, place);
}

}  // namespace reseed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
