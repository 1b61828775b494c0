#include "reseed/pipeline/search/scan.hpp"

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

HWY_FLATTEN std::size_t scan_tile(const float* tile, std::size_t dims, Index first, const float* query, float limit,
                                  Index* found) {
    constexpr std::size_t kSums = 8;  // At once, to hide the latency of adding.
    std::size_t count = 0;
    for (std::size_t at = 0; at < kTilePoints; at += kSums * kLanes) {
        const auto values = [&](std::size_t dim, std::size_t sum)
                                HWY_ATTR { return hn::Load(kFloats, tile + dim * kTilePoints + at + sum * kLanes); };
        Floats sums[kSums];
        unrolled<kSums>([&](std::size_t sum) HWY_ATTR { sums[sum] = values(dims, sum); });
        for (std::size_t dim = 0; dim < dims; ++dim) {
            const Floats queried = hn::Set(kFloats, query[dim]);
            unrolled<kSums>([&](std::size_t sum)
                                HWY_ATTR { sums[sum] = hn::NegMulAdd(values(dim, sum), queried, sums[sum]); });
        }
        Floats least = sums[0];
        unrolled<kSums>([&](std::size_t sum) HWY_ATTR { least = hn::Min(least, sums[sum]); });
        if (hn::AllFalse(kFloats, hn::Le(least, hn::Set(kFloats, limit)))) continue;
        unrolled<kSums>([&](std::size_t sum) HWY_ATTR {
            const auto near = hn::Le(sums[sum], hn::Set(kFloats, limit));
            store_chosen(kIndices, hn::Iota(kIndices, static_cast<Index>(first + at + sum * kLanes)), near,
                         found + count);
            count += hn::CountTrue(kFloats, near);
        });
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

std::size_t scan_tile(const float* tile, std::size_t dims, Index first, const float* query, float limit, Index* found) {
    return HWY_DYNAMIC_DISPATCH(scan_tile)(tile, dims, first, query, limit, found);
}

}  // namespace reseed
#endif
