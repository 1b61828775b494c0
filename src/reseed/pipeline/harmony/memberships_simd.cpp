#include <algorithm>
#include <bit>
#include <cstdint>
#include <numbers>

#include "reseed/pipeline/harmony/memberships.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reseed/pipeline/harmony/memberships_simd.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "reseed/pipeline/harmony/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace reseed::harmony::HWY_NAMESPACE {

using Bits = hn::RebindToUnsigned<Tag>;

// Adding this rounds a small number to a whole one, which then stands in the low bits.
constexpr double kRounder = 0x1.8p52;

// The sum of coefficient(i) × xⁱ for i from `kFirst` to `kLast`, as even and odd halves that do not wait on each other.
template <int kFirst, int kLast, class Coefficient>
HWY_INLINE Vector every_other_term(Vector square, Coefficient coefficient) {
    constexpr double kCoefficient = coefficient(kFirst);
    if constexpr (kFirst + 2 > kLast) {
        return all(kCoefficient);
    } else {
        return hn::Add(all(kCoefficient), hn::Mul(square, every_other_term<kFirst + 2, kLast>(square, coefficient)));
    }
}

template <int kDegree, class Coefficient>
HWY_INLINE Vector polynomial(Vector x, Coefficient coefficient) {
    const Vector square = hn::Mul(x, x);
    return hn::Add(every_other_term<0, kDegree>(square, coefficient),
                   hn::Mul(x, every_other_term<1, kDegree>(square, coefficient)));
}

struct ExpSeries {
    constexpr double operator()(int power) const { return power == 0 ? 1 : (*this)(power - 1) / power; }
};
struct LogSeries {
    constexpr double operator()(int power) const { return 2.0 / (2 * power + 1); }
};

// exp(x) = 2ⁿ exp(r), with |r| ≤ ln 2 / 2. ln 2 is taken in two parts, of which the first times n is exact.
HWY_INLINE Vector vector_exp(Vector x) {
    constexpr double kHigh = 0x1.62e42fefp-1;
    constexpr double kLow = 0x1.473de6af278edp-34;
    const Vector rounded = hn::Add(hn::Mul(x, all(std::numbers::log2e)), all(kRounder));
    const Vector n = hn::Sub(rounded, all(kRounder));
    const Vector r = hn::Sub(hn::Sub(x, hn::Mul(n, all(kHigh))), hn::Mul(n, all(kLow)));
    const auto exponent = hn::ShiftLeft<52>(hn::BitCast(Bits(), rounded));
    return hn::BitCast(Tag(), hn::Add(hn::BitCast(Bits(), polynomial<12>(r, ExpSeries())), exponent));
}

// ln(x) = n ln 2 + 2 artanh((m − 1) / (m + 1)), where x = 2ⁿ m and m lies between √½ and √2.
template <int kDegree = 9>
HWY_INLINE Vector vector_log(Vector x) {
    const auto bits_of = [](double value) HWY_ATTR { return hn::BitCast(Bits(), all(value)); };
    const auto lowest = bits_of(std::numbers::sqrt2 / 2);
    const auto moved = hn::Add(hn::BitCast(Bits(), hn::Max(x, all(1e-300))), hn::Sub(bits_of(1), lowest));
    const Vector biased = hn::BitCast(Tag(), hn::Or(hn::ShiftRight<52>(moved), bits_of(kRounder)));
    const Vector n = hn::Sub(biased, all(kRounder + 1023));
    const Vector m = hn::BitCast(Tag(), hn::Add(hn::And(moved, hn::Set(Bits(), (1ULL << 52) - 1)), lowest));
    const Vector s = hn::Div(hn::Sub(m, all(1)), hn::Add(m, all(1)));
    return hn::Add(hn::Mul(n, all(std::numbers::ln2)), hn::Mul(s, polynomial<kDegree>(hn::Mul(s, s), LogSeries())));
}

void exponentiate_kernel(double* values, std::size_t width, double shift, double factor) {
    for (std::size_t at = 0; at < width; at += kStep) {
        const Vector exponent = hn::Mul(hn::Add(load(values + at), all(shift)), all(factor));
        store(vector_exp(hn::Min(hn::Max(exponent, all(-700)), all(700))), values + at);
    }
}

void take_logarithms_kernel(double* values, std::size_t width) {
    for (std::size_t at = 0; at < width; at += kStep) store(vector_log(load(values + at)), values + at);
}

// A block's cells lie scattered, so each row is asked for this many cells before its turn.
constexpr std::size_t kAhead = 4;

HWY_INLINE void prefetch_row(const double* row, std::size_t width) {
    for (std::size_t at = 0; at < width; at += kLanes) hwy::Prefetch(row + at);
}

void sum_rows_kernel(const Rows& rows, std::span<const Index> cells, double* sums) {
    const std::size_t width = rows.width;
    std::fill_n(sums, width, 0.0);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (i + kAhead < cells.size()) prefetch_row(rows[cells[i + kAhead]], width);
        const double* row = rows[cells[i]];
        for (std::size_t at = 0; at < width; at += kStep) store(hn::Add(load(sums + at), load(row + at)), sums + at);
    }
}

double set_memberships_kernel(const Rows& affinities, const Index* affinity_rows, const double* weights,
                              std::span<const Index> cells, Rows& memberships, double* sums) {
    const std::size_t width = memberships.width;
    std::fill_n(sums, width, 0.0);
    double logarithms = 0;
    // A few cells' divisors are found together, so that their sums, divisions and logarithms overlap.
    for (std::size_t first = 0; first < cells.size(); first += kLanes) {
        const std::size_t count = std::min(kLanes, cells.size() - first);
        HWY_ALIGN double divisors[kLanes];
        std::fill_n(divisors, kLanes, 1.0);
        for (std::size_t i = 0; i < count; ++i) {
            const double* row = affinities[affinity_rows[first + i]];
            divisors[i] =
                sum_along(width, [&](std::size_t at) HWY_ATTR { return hn::Mul(load(row + at), load(weights + at)); });
        }
        for (std::size_t i = 0; i < count; ++i) {
            if (first + i + kLanes < cells.size()) prefetch_row(affinities[affinity_rows[first + i + kLanes]], width);
            const double* row = affinities[affinity_rows[first + i]];
            double* shares = memberships[cells[first + i]];
            const Vector scale = all(1 / divisors[i]);
            for (std::size_t at = 0; at < width; at += kStep) {
                const Vector share = hn::Mul(hn::Mul(load(row + at), load(weights + at)), scale);
                store(share, shares + at);
                store(hn::Add(load(sums + at), share), sums + at);
            }
        }
        logarithms += sum_along(kLanes, [&](std::size_t at) HWY_ATTR { return vector_log(load(divisors + at)); });
    }
    return logarithms;
}

template <class Factor>
HWY_INLINE void add_rounded(float& total, const double* memberships, std::size_t width, Factor factor) {
    const auto power_of_two = std::bit_cast<float>(std::bit_cast<std::uint32_t>(total) & 0x7F800000U);
    const Vector rounder = all(kRounder * 0x1p-23 * power_of_two);
    total =
        static_cast<float>(total + sum_along(width, [&](std::size_t at) HWY_ATTR {
                               return hn::Sub(hn::Add(hn::Mul(load(memberships + at), factor(at)), rounder), rounder);
                           }));
}

void add_rounded_terms_kernel(const double* memberships, const double* affinities, const double* mixing,
                              std::size_t width, double sigma, std::array<float, 3>& totals) {
    constexpr int kSingleDegree = 4;  // Enough of the series for single precision.
    add_rounded(totals[0], memberships, width, [&](std::size_t at) HWY_ATTR {
        return hn::Mul(all(-sigma), vector_log<kSingleDegree>(load(affinities + at)));
    });
    add_rounded(totals[1], memberships, width, [&](std::size_t at) HWY_ATTR {
        return hn::Mul(all(sigma), vector_log<kSingleDegree>(load(memberships + at)));
    });
    add_rounded(totals[2], memberships, width, [&](std::size_t at) HWY_ATTR { return load(mixing + at); });
}

}  // namespace reseed::harmony::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reseed::harmony {

HWY_EXPORT(exponentiate_kernel);
HWY_EXPORT(take_logarithms_kernel);
HWY_EXPORT(sum_rows_kernel);
HWY_EXPORT(set_memberships_kernel);
HWY_EXPORT(add_rounded_terms_kernel);

void exponentiate(double* values, std::size_t width, double shift, double factor) {
    HWY_DYNAMIC_DISPATCH(exponentiate_kernel)(values, width, shift, factor);
}

void take_logarithms(double* values, std::size_t width) { HWY_DYNAMIC_DISPATCH(take_logarithms_kernel)(values, width); }

void sum_rows(const Rows& rows, std::span<const Index> cells, double* sums) {
    HWY_DYNAMIC_DISPATCH(sum_rows_kernel)(rows, cells, sums);
}

double set_memberships(const Rows& affinities, const Index* affinity_rows, const double* weights,
                       std::span<const Index> cells, Rows& memberships, double* sums) {
    return HWY_DYNAMIC_DISPATCH(set_memberships_kernel)(affinities, affinity_rows, weights, cells, memberships, sums);
}

void add_rounded_terms(const double* memberships, const double* affinities, const double* mixing, std::size_t width,
                       double sigma, std::array<float, 3>& totals) {
    HWY_DYNAMIC_DISPATCH(add_rounded_terms_kernel)(memberships, affinities, mixing, width, sigma, totals);
}

}  // namespace reseed::harmony
#endif
