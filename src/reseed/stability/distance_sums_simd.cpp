#include "reseed/stability/distance_sums_simd.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reseed/stability/distance_sums_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reseed::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using QueryTag = hn::CappedTag<float, QueryPanel::kWidth / 4>;

HWY_INLINE hn::Vec<QueryTag> add_square(hn::Vec<QueryTag> sum, const float* queries, hn::Vec<QueryTag> coordinate) {
    const auto gap = hn::Sub(hn::LoadU(QueryTag(), queries), coordinate);
    return hn::Add(sum, hn::Mul(gap, gap));
}

HWY_INLINE void add_root(float* sums, hn::Vec<QueryTag> squares) {
    hn::StoreU(hn::Add(hn::LoadU(QueryTag(), sums), hn::Sqrt(squares)), QueryTag(), sums);
}

// Four vectors of queries at a time, to hide the latency of the additions.
void add_distances_kernel(const float* panel, const float* points, std::size_t count, std::size_t dims, float* sums) {
    const QueryTag d;
    const std::size_t lanes = hn::Lanes(d);
    for (std::size_t first = 0; first < QueryPanel::kWidth; first += 4 * lanes) {
        for (std::size_t point = 0; point < count; ++point) {
            auto squares0 = hn::Zero(d), squares1 = squares0, squares2 = squares0, squares3 = squares0;
            for (std::size_t dim = 0; dim < dims; ++dim) {
                const auto coordinate = hn::Set(d, points[point * dims + dim]);
                const float* queries = panel + dim * QueryPanel::kWidth + first;
                squares0 = add_square(squares0, queries, coordinate);
                squares1 = add_square(squares1, queries + lanes, coordinate);
                squares2 = add_square(squares2, queries + 2 * lanes, coordinate);
                squares3 = add_square(squares3, queries + 3 * lanes, coordinate);
            }
            add_root(sums + first, squares0);
            add_root(sums + first + lanes, squares1);
            add_root(sums + first + 2 * lanes, squares2);
            add_root(sums + first + 3 * lanes, squares3);
        }
    }
}

}  // namespace reseed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reseed {

HWY_EXPORT(add_distances_kernel);

std::array<double, QueryPanel::kWidth> sum_distances(const QueryPanel& queries, const Embedding& points,
                                                     std::size_t begin, std::size_t end) {
    constexpr std::size_t kBatch = 64;  // Few enough to sum in single precision.
    std::array<double, QueryPanel::kWidth> totals{};
    for (; begin < end; begin += kBatch) {
        std::array<float, QueryPanel::kWidth> sums{};
        HWY_DYNAMIC_DISPATCH(add_distances_kernel)
        (queries.values.data(), points.row(begin).data(), std::min(kBatch, end - begin), points.dims, sums.data());
        for (std::size_t query = 0; query < sums.size(); ++query) totals[query] += sums[query];
    }
    return totals;
}

}  // namespace reseed
#endif
