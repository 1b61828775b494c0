#include <algorithm>
#include <bit>
#include <cstdint>

#include "reseed/pipeline/search/split.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reseed/pipeline/search/split_simd.cpp"
#include <hwy/foreach_target.h>

#include "reseed/pipeline/search/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace reseed::HWY_NAMESPACE {

/// The squared distance, still spread over the lanes.
HWY_INLINE Floats spread_distance(const float* centre, const float* row, std::size_t stride) {
    Floats difference = hn::Sub(hn::Load(kFloats, centre), hn::Load(kFloats, row));
    Floats sum = hn::Mul(difference, difference);
    for (std::size_t column = kLanes; column < stride; column += kLanes) {
        difference = hn::Sub(hn::Load(kFloats, centre + column), hn::Load(kFloats, row + column));
        sum = hn::Add(sum, hn::Mul(difference, difference));
    }
    return sum;
}

HWY_INLINE void absorb(float* centre, float& count, const float* row, std::size_t stride) {
    const Floats before = hn::Set(kFloats, count);
    const Floats after = hn::Add(before, hn::Set(kFloats, 1));
    for (std::size_t column = 0; column < stride; column += kLanes) {
        const Floats sum =
            hn::Add(hn::Mul(hn::Load(kFloats, centre + column), before), hn::Load(kFloats, row + column));
        hn::Store(hn::Div(sum, after), kFloats, centre + column);
    }
    count = hn::GetLane(after);
}

/// One step as Annoy takes it, with sums in coordinate order.
HWY_NOINLINE void step_in_order(float* centres, float* counts, const float* row, std::size_t stride) {
    float scores[2] = {0, 0};
    for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t column = 0; column < stride; ++column) {
            const float difference = centres[side * stride + column] - row[column];
            scores[side] += difference * difference;
        }
        scores[side] *= counts[side];
    }
    if (scores[0] == scores[1]) return;
    const std::size_t side = scores[1] < scores[0] ? 1 : 0;
    absorb(centres + side * stride, counts[side], row, stride);
}

/// A score that is less than another by this factor is less in whatever order their terms are summed.
HWY_INLINE float sure_factor(std::size_t stride) { return 1 + static_cast<float>(stride + 2) * 0x1p-21F; }

template <std::size_t kStride>
void two_means_of_stride(const Points& points, const Index* draws, std::size_t nodes, float* centres) {
    const std::size_t stride = kStride == 0 ? points.stride : kStride;
    const float* values = points.values.data();
    const float factor = sure_factor(stride);
    float counts[2 * kTwoMeansBatch];
    for (std::size_t centre = 0; centre < 2 * nodes; ++centre) {
        std::copy_n(points.row(draws[centre / 2 * kTwoMeansDraws + centre % 2]), stride, centres + centre * stride);
        counts[centre] = 1;
    }
    for (std::size_t step = 2; step < kTwoMeansDraws; ++step) {
        for (std::size_t node = 0; node < nodes; ++node) {
            const float* row = values + draws[node * kTwoMeansDraws + step] * stride;
            float* pair = centres + 2 * node * stride;
            const float first =
                counts[2 * node] * hn::GetLane(hn::SumOfLanes(kFloats, spread_distance(pair, row, stride)));
            const float second = counts[2 * node + 1] *
                                 hn::GetLane(hn::SumOfLanes(kFloats, spread_distance(pair + stride, row, stride)));
            if (std::min(first, second) * factor < std::max(first, second)) {
                const std::size_t side = second < first;
                absorb(pair + side * stride, counts[2 * node + side], row, stride);
            } else {
                step_in_order(pair, counts + 2 * node, row, stride);
            }
        }
    }
}

void two_means(const Points& points, const Index* draws, std::size_t nodes, float* centres) {
    if (points.stride == 16) return two_means_of_stride<16>(points, draws, nodes, centres);
    if (points.stride == 32) return two_means_of_stride<32>(points, draws, nodes, centres);
    two_means_of_stride<0>(points, draws, nodes, centres);
}

MarginCounts measure_margins(const Points& points, const Index* members, std::size_t count, const float* normal,
                             float offset, float* margins) {
    MarginCounts counts;
    for (std::size_t at = 0; at < count; at += kLanes) {
        const Floats margin =
            hn::Add(hn::Set(kFloats, offset), sum_member_columns(points, members + at, TimesRow{normal}));
        hn::StoreU(margin, kFloats, margins + at);
        const auto within = hn::FirstN(kFloats, std::min(count - at, kLanes));
        counts.positive += hn::CountTrue(kFloats, hn::And(within, hn::Gt(margin, hn::Zero(kFloats))));
        counts.zero += hn::CountTrue(kFloats, hn::And(within, hn::Eq(margin, hn::Zero(kFloats))));
    }
    return counts;
}

void partition_members(Members members, std::size_t count, const float* margins, bool positive_first,
                       std::size_t first_count, Members spare) {
    const hn::RebindToSigned<decltype(kFloats)> bits;
    const std::size_t second_begin = first_count + kWidestVector;
    std::size_t positive_end = positive_first ? 0 : second_begin;
    std::size_t negative_end = positive_first ? second_begin : 0;
    for (std::size_t at = 0; at < count; at += kLanes) {
        const Floats margin = hn::LoadU(kFloats, margins + at);
        const Floats clearance = hn::Min(hn::LoadU(kFloats, members.clearances + at), hn::Abs(margin));
        const auto point = hn::LoadU(kIndices, members.points + at);
        const auto negative = hn::Lt(hn::BitCast(bits, margin), hn::Zero(bits));
        const std::size_t negatives = hn::CountTrue(bits, negative);
        store_chosen(kIndices, point, negative, spare.points + negative_end);
        store_chosen(kFloats, clearance, negative, spare.clearances + negative_end);
        store_chosen(kIndices, point, hn::Not(negative), spare.points + positive_end);
        store_chosen(kFloats, clearance, hn::Not(negative), spare.clearances + positive_end);
        negative_end += negatives;
        positive_end += kLanes - negatives;
    }
    std::copy_n(spare.points, first_count, members.points);
    std::copy_n(spare.clearances, first_count, members.clearances);
    std::copy_n(spare.points + second_begin, count - first_count, members.points + first_count);
    std::copy_n(spare.clearances + second_begin, count - first_count, members.clearances + first_count);
}

}  // namespace reseed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reseed {

HWY_EXPORT(two_means);
HWY_EXPORT(measure_margins);
HWY_EXPORT(partition_members);

void two_means(const Points& points, const Index* draws, std::size_t nodes, float* centres) {
    HWY_DYNAMIC_DISPATCH(two_means)(points, draws, nodes, centres);
}

MarginCounts measure_margins(const Points& points, const Index* members, std::size_t count, const float* normal,
                             float offset, float* margins) {
    return HWY_DYNAMIC_DISPATCH(measure_margins)(points, members, count, normal, offset, margins);
}

void partition_members(Members members, std::size_t count, const float* margins, bool positive_first,
                       std::size_t first_count, Members spare) {
    HWY_DYNAMIC_DISPATCH(partition_members)(members, count, margins, positive_first, first_count, spare);
}

}  // namespace reseed
#endif
