#include <algorithm>
#include <limits>

#include "reseed/pipeline/search/distance.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reseed/pipeline/search/distance_simd.cpp"
#include <hwy/foreach_target.h>

#include "reseed/pipeline/search/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace reseed::HWY_NAMESPACE {

HWY_FLATTEN void dot_products(const float* query, std::size_t dims, const float** rows, std::size_t count,
                              float* products) {
    std::fill_n(rows + count, kLanes, query);
    sum_terms(
        count, [=](std::size_t at) { return rows[at]; }, query, dims, Product(), products);
}

HWY_FLATTEN void measure_distances(const Points& points, std::size_t query, Index* candidates, std::size_t count,
                                   float* distances) {
    std::fill_n(candidates + count, kLanes, candidates[0]);
    const auto rows = rows_of(points, candidates);
    if (!points.angular())
        return sum_terms(count, rows, points.row(query), points.dims, SquaredDifference(), distances);
    sum_terms(count, rows, points.row(query), points.dims, Product(), distances);
    for (std::size_t at = 0; at < count; at += kLanes) {
        float squares[kLanes];
        for (std::size_t lane = 0; lane < kLanes; ++lane) squares[lane] = points.squares[candidates[at + lane]];
        const Floats both = hn::Mul(hn::Set(kFloats, points.squares[query]), hn::LoadU(kFloats, squares));
        const Floats distance = angular_distance(kFloats, hn::LoadU(kFloats, distances + at), both);
        // Rounding can leave parallel rows just below 0, and the selection orders distances by their bits.
        hn::StoreU(hn::ZeroIfNegative(distance), kFloats, distances + at);
    }
}

HWY_FLATTEN void measure_roughly(const Points& points, std::size_t query, Index* candidates, std::size_t count,
                                 float* distances) {
    std::fill_n(candidates + count, kNarrowLanes, candidates[0]);
    const auto row = rows_of(points, candidates);
    const float* queried = points.row(query);
    for (std::size_t at = 0, dims = points.dims; at < count; at += kNarrowLanes) {
        const auto own_row = [&](std::size_t lane) { return row(at + lane); };
        hn::StoreU(sum_roughly(own_row, queried, dims, SquaredDifference()), kNarrow, distances + at);
    }
}

/// Ranks `kVectors` vectors of keys from `at` on against all.
template <std::size_t kVectors>
HWY_INLINE void rank_vectors(const Index* keys, std::size_t count, std::size_t at, Index* ranks) {
    constexpr hn::RebindToSigned<decltype(kIndices)> tag;  // AVX2 compares with signs.
    hn::Vec<decltype(tag)> own[kVectors], smaller[kVectors];
    unrolled<kVectors>([&](std::size_t vector) HWY_ATTR {
        own[vector] = hn::BitCast(tag, hn::LoadU(kIndices, keys + at + vector * kLanes));
        smaller[vector] = hn::Zero(tag);
    });
    for (std::size_t other = 0; other < count; ++other) {
        const auto key = hn::BitCast(tag, hn::Set(kIndices, keys[other]));
        unrolled<kVectors>([&](std::size_t vector) HWY_ATTR {
            smaller[vector] = hn::Sub(smaller[vector], hn::VecFromMask(tag, hn::Lt(key, own[vector])));
        });
    }
    unrolled<kVectors>([&](std::size_t vector) HWY_ATTR {
        hn::StoreU(hn::BitCast(kIndices, smaller[vector]), kIndices, ranks + at + vector * kLanes);
    });
}

HWY_FLATTEN void count_smaller(const Index* keys, std::size_t count, Index* ranks) {
    std::size_t at = 0;
    for (; at + 3 * kLanes < count; at += 4 * kLanes) rank_vectors<4>(keys, count, at, ranks);
    for (; at + kLanes < count; at += 2 * kLanes) rank_vectors<2>(keys, count, at, ranks);
    if (at < count) rank_vectors<1>(keys, count, at, ranks);
}

std::size_t keep_marked(Index* items, const Index* marks, std::size_t count, Index wanted) {
    std::size_t kept = 0;
    for (std::size_t at = 0; at < count; at += kLanes) {
        auto marked = hn::Eq(hn::LoadU(kIndices, marks + at), hn::Set(kIndices, wanted));
        if (count - at < kLanes) marked = hn::And(marked, hn::FirstN(kIndices, count - at));
        store_chosen(kIndices, hn::LoadU(kIndices, items + at), marked, items + kept);
        kept += hn::CountTrue(kIndices, marked);
    }
    return kept;
}

/// At least `k` of the distances are no greater than this. It is found by bisection among the minima of `groups`.
float bound_of_nearest(const float* distances, std::size_t count, std::size_t k, std::size_t groups, float* minima) {
    Floats greatest = hn::Zero(kFloats);
    for (std::size_t group = 0; group < groups; group += kLanes) {
        Floats least = hn::LoadU(kFloats, distances + group);
        for (std::size_t at = group + groups; at < count; at += groups)
            least = hn::Min(least, hn::LoadU(kFloats, distances + at));
        hn::StoreU(least, kFloats, minima + group);
        greatest = hn::Max(greatest, least);
    }
    Floats low = hn::Zero(kFloats), high = hn::MaxOfLanes(kFloats, greatest);
    for (int step = 0; step < 8; ++step) {
        const Floats middle = hn::Mul(hn::Add(low, high), hn::Set(kFloats, 0.5F));
        std::size_t within = 0;
        for (std::size_t group = 0; group < groups; group += kLanes) {
            within += hn::CountTrue(kFloats, hn::Le(hn::LoadU(kFloats, minima + group), middle));
        }
        const auto enough = hn::FirstN(kFloats, within >= k ? kLanes : 0);
        low = hn::IfThenElse(enough, low, middle);
        high = hn::IfThenElse(enough, middle, high);
    }
    return hn::GetLane(high);
}

std::size_t drop_far_candidates(Candidates candidates, std::size_t count, std::size_t k, float error, float* spare) {
    const std::size_t groups = std::min(round_up(2 * k, kWidestVector), count / kWidestVector * kWidestVector);
    if (groups <= k) return count;
    std::fill_n(candidates.distances + count, kLanes, std::numeric_limits<float>::infinity());
    const Floats bound = hn::Set(
        kFloats, bound_of_nearest(candidates.distances, count, k, groups, spare) * (1 + error) + Points::kLeastError);
    std::size_t kept = 0;
    for (std::size_t at = 0; at < count; at += kLanes) {
        const Floats distance = hn::LoadU(kFloats, candidates.distances + at);
        const auto near = hn::Le(distance, bound);
        store_chosen(kIndices, hn::LoadU(kIndices, candidates.points + at), near, candidates.points + kept);
        store_chosen(kFloats, distance, near, candidates.distances + kept);
        kept += hn::CountTrue(kFloats, near);
    }
    return kept;
}

}  // namespace reseed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reseed {

HWY_EXPORT(dot_products);
HWY_EXPORT(measure_distances);
HWY_EXPORT(measure_roughly);
HWY_EXPORT(count_smaller);
HWY_EXPORT(keep_marked);
HWY_EXPORT(drop_far_candidates);

void dot_products(const float* query, std::size_t dims, const float** rows, std::size_t count, float* products) {
    HWY_DYNAMIC_DISPATCH(dot_products)(query, dims, rows, count, products);
}

void measure_distances(const Points& points, std::size_t query, Index* candidates, std::size_t count,
                       float* distances) {
    HWY_DYNAMIC_DISPATCH(measure_distances)(points, query, candidates, count, distances);
}

void measure_roughly(const Points& points, std::size_t query, Index* candidates, std::size_t count, float* distances) {
    HWY_DYNAMIC_DISPATCH(measure_roughly)(points, query, candidates, count, distances);
}

void count_smaller(const Index* keys, std::size_t count, Index* ranks) {
    HWY_DYNAMIC_DISPATCH(count_smaller)(keys, count, ranks);
}

std::size_t keep_marked(Index* items, const Index* marks, std::size_t count, Index wanted) {
    return HWY_DYNAMIC_DISPATCH(keep_marked)(items, marks, count, wanted);
}

std::size_t drop_far_candidates(Candidates candidates, std::size_t count, std::size_t k, float error, float* spare) {
    return HWY_DYNAMIC_DISPATCH(drop_far_candidates)(candidates, count, k, error, spare);
}

}  // namespace reseed
#endif
