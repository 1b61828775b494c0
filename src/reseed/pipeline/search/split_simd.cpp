#include <algorithm>
#include <cmath>

#include "reseed/pipeline/search/split.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reseed/pipeline/search/split_simd.cpp"
#include <hwy/foreach_target.h>

#include "reseed/pipeline/search/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace reseed::HWY_NAMESPACE {

HWY_FLATTEN void measure_margins(const Points& points, const Index* members, std::size_t count, const float* normal,
                                 float offset, float* margins, MarginCounts& counts) {
    const auto row = rows_of(points, members);
    const Narrow zero = hn::Zero(kNarrow), error = hn::Set(kNarrow, points.greatest_error);
    std::size_t positives = 0;
    for (std::size_t at = 0, dims = points.dims; at < count; at += kNarrowLanes) {
        const Narrow products = sum_roughly([&](std::size_t lane) { return row(at + lane); }, normal, dims, Product());
        Narrow margin = hn::Add(hn::Set(kNarrow, offset), products);
        hn::StoreU(margin, kNarrow, margins + at);
        if (HWY_UNLIKELY(!hn::AllFalse(kNarrow, hn::Le(hn::Abs(margin), error)))) {
            for (std::size_t member = at; member < std::min(count, at + kNarrowLanes); ++member) {
                if (std::abs(margins[member]) > points.errors[members[member]]) continue;
                margins[member] = exact_margin(points, members[member], normal, offset);
                counts.zero += margins[member] == 0 ? 1 : 0;
            }
            margin = hn::LoadU(kNarrow, margins + at);
        }
        auto positive = hn::Gt(margin, zero);
        if (count - at < kNarrowLanes) positive = hn::And(positive, hn::FirstN(kNarrow, count - at));
        positives += hn::CountTrue(kNarrow, positive);
    }
    counts.positive += positives;
}

void partition_members(NodePoints members, std::size_t count, const float* margins, bool positive_first,
                       std::size_t first_count, NodePoints spare) {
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

HWY_EXPORT(measure_margins);
HWY_EXPORT(partition_members);

void measure_margins(const Points& points, const Index* members, std::size_t count, const float* normal, float offset,
                     float* margins, MarginCounts& counts) {
    HWY_DYNAMIC_DISPATCH(measure_margins)(points, members, count, normal, offset, margins, counts);
}

void partition_members(NodePoints members, std::size_t count, const float* margins, bool positive_first,
                       std::size_t first_count, NodePoints spare) {
    HWY_DYNAMIC_DISPATCH(partition_members)(members, count, margins, positive_first, first_count, spare);
}

}  // namespace reseed
#endif
