#include <algorithm>
#include <bit>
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

HWY_FLATTEN void squared_distances(const Points& points, const float* query, Index* candidates, std::size_t count,
                                   float* distances) {
    std::fill_n(candidates + count, kLanes, candidates[0]);
    sum_terms(count, rows_of(points, candidates), query, points.dims, SquaredDifference(), distances);
}

void count_smaller(const Index* keys, std::size_t count, Index* ranks) {
    const auto one = hn::Set(kIndices, 1);
    for (std::size_t at = 0; at < count; at += kLanes) {
        const auto own = hn::LoadU(kIndices, keys + at);
        auto rank = hn::Zero(kIndices);
        for (std::size_t other = 0; other < count; ++other) {
            rank = hn::Add(rank, hn::IfThenElseZero(hn::Lt(hn::Set(kIndices, keys[other]), own), one));
        }
        hn::StoreU(rank, kIndices, ranks + at);
    }
}

/// At least `k` of the distances are no greater than this: the k-th least among the minima of 2·k groups.
float bound_of_nearest(float* distances, std::size_t count, std::size_t k, Index* spare) {
    const std::size_t groups = round_up(2 * k, kWidestVector);
    std::fill_n(distances + count, kLanes, std::numeric_limits<float>::infinity());
    for (std::size_t group = 0; group < groups; group += kLanes) {
        Floats least = hn::Set(kFloats, std::numeric_limits<float>::infinity());
        for (std::size_t at = group; at < count; at += groups)
            least = hn::Min(least, hn::LoadU(kFloats, distances + at));
        hn::StoreU(hn::BitCast(kIndices, least), kIndices, spare + group);  // Their bits order as they do.
    }
    Index* ranks = spare + groups;
    count_smaller(spare, groups, ranks);
    Index bound = 0;
    for (std::size_t group = 0; group < groups; ++group) bound = std::max(bound, ranks[group] < k ? spare[group] : 0);
    return std::bit_cast<float>(bound);
}

std::size_t drop_far_candidates(Candidates candidates, std::size_t count, std::size_t k, Index* spare) {
    const Floats bound = hn::Set(kFloats, bound_of_nearest(candidates.distances, count, k, spare));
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
HWY_EXPORT(squared_distances);
HWY_EXPORT(count_smaller);
HWY_EXPORT(drop_far_candidates);

void dot_products(const float* query, std::size_t dims, const float** rows, std::size_t count, float* products) {
    HWY_DYNAMIC_DISPATCH(dot_products)(query, dims, rows, count, products);
}

void squared_distances(const Points& points, const float* query, Index* candidates, std::size_t count,
                       float* distances) {
    HWY_DYNAMIC_DISPATCH(squared_distances)(points, query, candidates, count, distances);
}

void count_smaller(const Index* keys, std::size_t count, Index* ranks) {
    HWY_DYNAMIC_DISPATCH(count_smaller)(keys, count, ranks);
}

std::size_t drop_far_candidates(Candidates candidates, std::size_t count, std::size_t k, Index* spare) {
    return HWY_DYNAMIC_DISPATCH(drop_far_candidates)(candidates, count, k, spare);
}

}  // namespace reseed
#endif
