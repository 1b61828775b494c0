#include "reseed/pipeline/umap_simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reseed/pipeline/umap_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reseed::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using UmapTag = hn::CappedTag<float, 16>;
using UmapVector = hn::Vec<UmapTag>;

// Similarity falls with squared distance s as 1 / (1 + a·sᵇ). These fit min.dist 0.3 and spread 1.
constexpr float kCurveA = 0.99218F;
constexpr float kCurveB = 1.11225F;
constexpr float kLongestStep = 4;

// a·sᵇ⁻¹ within 4%, from the fact that the bits of a float are nearly its logarithm.
HWY_INLINE UmapVector curve_slope(UmapVector squared) {
    const UmapTag d;
    const hn::RebindToSigned<UmapTag> integers;
    constexpr float kBitsOfOne = (127 - 0.0573F) * (1 << 23);
    const auto bits = hn::ConvertTo(d, hn::BitCast(integers, squared));
    const auto scaled = hn::Add(hn::Mul(bits, hn::Set(d, kCurveB - 1)), hn::Set(d, kBitsOfOne * (2 - kCurveB)));
    return hn::Mul(hn::Set(d, kCurveA), hn::BitCast(d, hn::ConvertTo(integers, scaled)));
}

template <bool kPull>
HWY_INLINE void step_block(float* HWY_RESTRICT xs, float* HWY_RESTRICT ys, const UmapPoint* others, float rate) {
    const UmapTag d;
    const auto longest = hn::Set(d, kLongestStep * rate);
    const auto strength = hn::Set(d, 2 * kCurveB * rate);
    for (std::size_t lane = 0; lane < kUmapBlock; lane += hn::Lanes(d)) {
        UmapVector other_x;
        UmapVector other_y;
        hn::LoadInterleaved2(d, &others[lane].x, other_x, other_y);
        const auto x = hn::Load(d, xs + lane);
        const auto y = hn::Load(d, ys + lane);
        const auto dx = hn::Sub(x, other_x);
        const auto dy = hn::Sub(y, other_y);
        const auto squared = hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy));
        const auto slope = curve_slope(squared);
        const auto falloff = hn::Add(hn::Set(d, 1), hn::Mul(slope, squared));
        const auto force = kPull ? hn::Neg(hn::Div(hn::Mul(strength, slope), falloff))
                                 : hn::Div(strength, hn::Mul(hn::Add(hn::Set(d, 0.001F), squared), falloff));
        hn::Store(hn::Add(x, hn::Clamp(hn::Mul(force, dx), hn::Neg(longest), longest)), d, xs + lane);
        hn::Store(hn::Add(y, hn::Clamp(hn::Mul(force, dy), hn::Neg(longest), longest)), d, ys + lane);
    }
}

void move_block_kernel(const UmapPoint* points, std::size_t first, std::span<const UmapRound> rounds, float rate,
                       UmapPoint* moved) {
    const UmapTag d;
    HWY_ALIGN float xs[kUmapBlock];
    HWY_ALIGN float ys[kUmapBlock];
    for (std::size_t lane = 0; lane < kUmapBlock; ++lane) {
        xs[lane] = points[first + lane].x;
        ys[lane] = points[first + lane].y;
    }
    for (const UmapRound& round : rounds) {
        HWY_ALIGN UmapPoint neighbors[2][kUmapBlock];
        for (std::size_t pull = 0; pull < 2; ++pull) {
            for (std::size_t lane = 0; lane < kUmapBlock; ++lane)
                neighbors[pull][lane] = points[round.pulls[pull][lane]];
        }
        for (const Index push : round.pushes) step_block<false>(xs, ys, points + push, rate);
        for (const UmapPoint* pull : neighbors) step_block<true>(xs, ys, pull, rate);
    }
    for (std::size_t lane = 0; lane < kUmapBlock; lane += hn::Lanes(d)) {
        hn::StoreInterleaved2(hn::Load(d, xs + lane), hn::Load(d, ys + lane), d, &moved[lane].x);
    }
}

}  // namespace reseed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reseed {

HWY_EXPORT(move_block_kernel);

void move_umap_block(const UmapPoint* points, std::size_t first, std::span<const UmapRound> rounds, float rate,
                     UmapPoint* moved) {
    HWY_DYNAMIC_DISPATCH(move_block_kernel)(points, first, rounds, rate, moved);
}

}  // namespace reseed
#endif
