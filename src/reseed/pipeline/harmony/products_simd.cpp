#include <cmath>

#include "reseed/pipeline/harmony/products.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reseed/pipeline/harmony/products_simd.cpp"
#include <hwy/foreach_target.h>

#include "reseed/pipeline/harmony/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace reseed::harmony::HWY_NAMESPACE {

// A product is made a tile at a time. A tile's sums stay in registers, and each runs over the inner index in order, so
// the shape of the tiles never shows in the result.
template <std::size_t kRows, std::size_t kVectors>
HWY_INLINE void multiply_tile(const LeftMatrix& left, std::size_t first_row, const double* right, std::size_t width,
                              double* product) {
    const double* rows[kRows];
    Vector sums[kRows][kVectors];
    for (std::size_t row = 0; row < kRows; ++row) {
        rows[row] = left.values + (left.chosen ? left.chosen[first_row + row] : first_row + row) * left.row_step;
        for (Vector& sum : sums[row]) sum = all(0);
    }
    const std::size_t step = left.column_step;
    for (std::size_t at = 0, end = left.columns * step; at < end; at += step, right += width) {
        for (std::size_t row = 0; row < kRows; ++row) {
            const Vector factor = all(rows[row][at]);
            for (std::size_t part = 0; part < kVectors; ++part) {
                sums[row][part] = hn::Add(sums[row][part], hn::Mul(factor, load(right + part * kStep)));
            }
        }
    }
    for (std::size_t row = 0; row < kRows; ++row) {
        for (std::size_t part = 0; part < kVectors; ++part) {
            store(sums[row][part], product + (first_row + row) * width + part * kStep);
        }
    }
}

// Rows `begin` to `end`, from `column` on, in strips of `kVectors` vectors and then in narrower ones.
template <std::size_t kRows, std::size_t kVectors>
HWY_INLINE void multiply_strips(const LeftMatrix& left, std::size_t begin, std::size_t end, std::size_t column,
                                const double* right, std::size_t width, double* product) {
    for (; column + kVectors * kStep <= width; column += kVectors * kStep) {
        for (std::size_t row = begin; row < end; row += kRows) {
            multiply_tile<kRows, kVectors>(left, row, right + column, width, product + column);
        }
    }
    if constexpr (kVectors > 1) multiply_strips<kRows, kVectors - 1>(left, begin, end, column, right, width, product);
}

void multiply_kernel(const LeftMatrix& left, const double* right, std::size_t width, double* product) {
    constexpr std::size_t kTileRows = 4;
    constexpr std::size_t kTileVectors = kStep == kLanes ? 5 : 2;  // The widest vectors come with 32 registers.
    const std::size_t tiled = left.rows / kTileRows * kTileRows;
    if (tiled > 0) multiply_strips<kTileRows, kTileVectors>(left, 0, tiled, 0, right, width, product);
    if (tiled < left.rows) multiply_strips<1, 7>(left, tiled, left.rows, 0, right, width, product);
}

void add_multiple_kernel(double* sum, double factor, const double* terms, std::size_t width) {
    for (std::size_t at = 0; at < width; at += kStep) {
        store(hn::Add(load(sum + at), hn::Mul(all(factor), load(terms + at))), sum + at);
    }
}

double dot_product_kernel(const double* first, const double* second, std::size_t width) {
    return sum_along(width, [&](std::size_t at) HWY_ATTR { return hn::Mul(load(first + at), load(second + at)); });
}

double squared_distance_kernel(const double* first, const double* second, std::size_t width) {
    return sum_along(width, [&](std::size_t at) HWY_ATTR {
        const Vector difference = hn::Sub(load(first + at), load(second + at));
        return hn::Mul(difference, difference);
    });
}

double normalize_row_kernel(double* row, std::size_t width) {
    const double length = std::sqrt(dot_product_kernel(row, row, width));
    const Vector scale = all(length > 0 ? 1 / length : 1);
    for (std::size_t at = 0; at < width; at += kStep) store(hn::Mul(load(row + at), scale), row + at);
    return length;
}

Index least_cost_kernel(double* values, const double* offsets, double shift, const double* factors, std::size_t width) {
    Vector least = all(HUGE_VAL);
    for (std::size_t at = 0; at < width; at += kStep) {
        const Vector cost =
            hn::Mul(hn::Add(hn::Add(load(values + at), load(offsets + at)), all(shift)), load(factors + at));
        store(cost, values + at);
        least = hn::Min(least, cost);
    }
    least = hn::MinOfLanes(Tag(), least);
    // Backwards and without a branch, since the place is as good as random.
    Vector place = all(static_cast<double>(width));
    for (std::size_t at = width; at > 0; at -= kStep) {
        const auto here = hn::Eq(load(values + at - kStep), least);
        place = hn::IfThenElse(here, hn::Add(hn::Iota(Tag(), 0), all(static_cast<int>(at - kStep))), place);
    }
    return static_cast<Index>(hn::GetLane(hn::MinOfLanes(Tag(), place)));
}

}  // namespace reseed::harmony::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reseed::harmony {

HWY_EXPORT(multiply_kernel);
HWY_EXPORT(add_multiple_kernel);
HWY_EXPORT(dot_product_kernel);
HWY_EXPORT(squared_distance_kernel);
HWY_EXPORT(normalize_row_kernel);
HWY_EXPORT(least_cost_kernel);

void multiply(const LeftMatrix& left, const double* right, std::size_t width, double* product) {
    HWY_DYNAMIC_DISPATCH(multiply_kernel)(left, right, width, product);
}

void add_multiple(double* sum, double factor, const double* terms, std::size_t width) {
    HWY_DYNAMIC_DISPATCH(add_multiple_kernel)(sum, factor, terms, width);
}

double dot_product(const double* first, const double* second, std::size_t width) {
    return HWY_DYNAMIC_DISPATCH(dot_product_kernel)(first, second, width);
}

double squared_distance(const double* first, const double* second, std::size_t width) {
    return HWY_DYNAMIC_DISPATCH(squared_distance_kernel)(first, second, width);
}

double normalize_row(double* row, std::size_t width) { return HWY_DYNAMIC_DISPATCH(normalize_row_kernel)(row, width); }

Index least_cost(double* values, const double* offsets, double shift, const double* factors, std::size_t width) {
    return HWY_DYNAMIC_DISPATCH(least_cost_kernel)(values, offsets, shift, factors, width);
}

}  // namespace reseed::harmony
#endif
