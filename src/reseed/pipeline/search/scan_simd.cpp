#include "reseed/pipeline/search/scan.hpp"
#include "reseed/pipeline/search/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reseed/pipeline/search/scan_simd.cpp"
#include <hwy/foreach_target.h>

#include "reseed/pipeline/search/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace reseed::HWY_NAMESPACE {

void distances_to_box(const float* tile, std::size_t dims, const float* low, const float* high, float* distances) {
    for (std::size_t at = 0; at < kTilePoints; at += kLanes) {
        Floats sum = hn::Zero(kFloats);
        for (std::size_t dim = 0; dim < dims; ++dim) {
            const Floats value = hn::Load(kFloats, tile + dim * kTilePoints + at);
            const Floats inside = hn::Min(hn::Max(value, hn::Set(kFloats, low[dim])), hn::Set(kFloats, high[dim]));
            const Floats gap = hn::Sub(value, inside);
            sum = hn::Add(sum, hn::Mul(gap, gap));
        }
        hn::StoreU(sum, kFloats, distances + at);
    }
}

std::size_t scan_tile(const float* tile, std::size_t dims, Index first, const float* query, float bound,
                      Candidates found) {
    const SquaredDifference squares;
    std::size_t count = 0;
    const auto keep_near = [&](Floats distance, std::size_t at) HWY_ATTR {
        const auto near = hn::Le(distance, hn::Set(kFloats, bound));
        store_chosen(kIndices, hn::Iota(kIndices, static_cast<Index>(first + at)), near, found.points + count);
        store_chosen(kFloats, distance, near, found.distances + count);
        count += hn::CountTrue(kFloats, near);
    };
    // Four sums at once hide the latency of adding.
    for (std::size_t at = 0; at < kTilePoints; at += 4 * kLanes) {
        Floats a = hn::Zero(kFloats), b = a, c = a, d = a;
        for (std::size_t dim = 0; dim < dims; ++dim) {
            const float* values = tile + dim * kTilePoints + at;
            const Floats queried = hn::Set(kFloats, query[dim]);
            a = hn::Add(a, squares(hn::Load(kFloats, values), queried));
            b = hn::Add(b, squares(hn::Load(kFloats, values + kLanes), queried));
            c = hn::Add(c, squares(hn::Load(kFloats, values + 2 * kLanes), queried));
            d = hn::Add(d, squares(hn::Load(kFloats, values + 3 * kLanes), queried));
        }
        if (hn::AllFalse(kFloats, hn::Le(hn::Min(hn::Min(a, b), hn::Min(c, d)), hn::Set(kFloats, bound)))) continue;
        keep_near(a, at);
        keep_near(b, at + kLanes);
        keep_near(c, at + 2 * kLanes);
        keep_near(d, at + 3 * kLanes);
    }
    return count;
}

}  // namespace reseed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reseed {

HWY_EXPORT(distances_to_box);
HWY_EXPORT(scan_tile);

void distances_to_box(const float* tile, std::size_t dims, const float* low, const float* high, float* distances) {
    HWY_DYNAMIC_DISPATCH(distances_to_box)(tile, dims, low, high, distances);
}

std::size_t scan_tile(const float* tile, std::size_t dims, Index first, const float* query, float bound,
                      Candidates found) {
    return HWY_DYNAMIC_DISPATCH(scan_tile)(tile, dims, first, query, bound, found);
}

}  // namespace reseed
#endif
