#include "reseed/pipeline/loess.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "reseed/pipeline/small_eigen.hpp"

namespace reseed {
namespace {

struct Knot {
    double x = 0;
    double value = 0;
    double slope = 0;
};

// The rank nearest to the middle of first…last after which x changes.
std::size_t split_rank(const Numbers& x, std::size_t first, std::size_t last) {
    const std::size_t middle = (first + last) / 2;
    for (std::size_t step = 0;; ++step) {
        if (step > middle - first) return middle;
        if (x[middle - step] != x[middle - step + 1]) return middle - step;
        if (middle + step + 1 >= last) return middle;
        if (x[middle + step + 1] != x[middle + step + 2]) return middle + step + 1;
    }
}

// Appends, in ascending order, the knots after `knots.back()` up to and including `upper`.
void place_knots(const Numbers& x, std::size_t first, std::size_t last, double upper, std::size_t most_points,
                 Numbers& knots) {
    if (last - first >= most_points) {
        const std::size_t split = split_rank(x, first, last);
        if (x[split] != knots.back() && x[split] != upper) {
            place_knots(x, first, split, x[split], most_points, knots);
            place_knots(x, split + 1, last, upper, most_points, knots);
            return;
        }
    }
    knots.push_back(upper);
}

// The distance from `centre` to the farthest of its `nearest` points.
double reach(const Numbers& x, double centre, std::size_t nearest) {
    double least = HUGE_VAL;
    for (std::size_t first = 0; first + nearest <= x.size(); ++first) {
        least = std::min(least, std::max(centre - x[first], x[first + nearest - 1] - centre));
    }
    return least;
}

// The first two coefficients of the least-squares quadratic, from the weighted sums of uⁿ and of y·uⁿ.
// As in R, a singular system takes the pseudo-inverse after its columns are scaled to one length.
std::pair<double, double> solve_quadratic(const std::array<double, 5>& powers, const std::array<double, 3>& products) {
    std::array<double, 3> scale{};
    for (std::size_t i = 0; i < 3; ++i) scale[i] = powers[2 * i] > 0 ? 1 / std::sqrt(powers[2 * i]) : 1;
    std::array<double, 9> normal{};
    for (std::size_t i = 0; i < 9; ++i) normal[i] = powers[i / 3 + i % 3] * scale[i / 3] * scale[i % 3];

    const Eigenpairs pairs = symmetric_eigenpairs(normal);
    std::pair<double, double> solution;
    for (std::size_t pair = 0; pair < 3 && pairs.values[pair] > 1e-13 * pairs.values[0]; ++pair) {
        const Numbers& axis = pairs.vectors[pair];
        double along = 0;
        for (std::size_t i = 0; i < 3; ++i) along += axis[i] * scale[i] * products[i] / pairs.values[pair];
        solution.first += along * axis[0] * scale[0];
        solution.second += along * axis[1] * scale[1];
    }
    return solution;
}

Knot fit_knot(const Numbers& x, const Numbers& y, double centre, std::size_t nearest) {
    const double radius = reach(x, centre, nearest);
    std::array<double, 5> powers{};
    std::array<double, 3> products{};
    Numbers on_rim;
    for (std::size_t point = 0; point < x.size(); ++point) {
        const double distance = std::abs(x[point] - centre);
        if (distance == radius) on_rim.push_back(y[point]);
        if (distance >= radius) continue;
        const double u = (x[point] - centre) / radius;
        const double root = 1 - std::abs(u * u * u);
        double term = root * root * root;
        for (std::size_t power = 0; power < powers.size(); ++power, term *= u) {
            powers[power] += term;
            if (power < products.size()) products[power] += term * y[point];
        }
    }
    // The nearest points are all equally far, so none has weight.
    if (powers[0] == 0) return {centre, std::accumulate(on_rim.begin(), on_rim.end(), 0.0) / on_rim.size(), 0};
    const auto [value, slope] = solve_quadratic(powers, products);
    return {centre, value, slope / radius};
}

double hermite(const Knot& left, const Knot& right, double x) {
    const double width = right.x - left.x;
    const double u = (x - left.x) / width;
    const double v = 1 - u;
    return v * v * (1 + 2 * u) * left.value + u * u * (1 + 2 * v) * right.value +
           u * v * (v * left.slope - u * right.slope) * width;
}

}  // namespace

Numbers fit_loess(std::span<const double> x, std::span<const double> y, double span) {
    if (x.empty()) return {};
    Indices order = all_indices(x.size());
    std::ranges::stable_sort(order, {}, [&](Index point) { return x[point]; });
    const Numbers sorted_x = select(Numbers(x.begin(), x.end()), order);
    const Numbers sorted_y = select(Numbers(y.begin(), y.end()), order);

    const auto count = static_cast<double>(x.size());
    const auto nearest = static_cast<std::size_t>(std::clamp(count * span + 1e-5, 1.0, count));
    const auto most_points = static_cast<std::size_t>(std::max(count * (span * 0.2), 1.0));
    const double margin = 0.005 * std::max(sorted_x.back() - sorted_x.front(), 1e-10 * (std::abs(sorted_x[0]) + 1));
    Numbers places{sorted_x.front() - margin};
    place_knots(sorted_x, 0, x.size() - 1, sorted_x.back() + margin, most_points, places);

    std::vector<Knot> knots;
    for (const double place : places) knots.push_back(fit_knot(sorted_x, sorted_y, place, nearest));
    Numbers fitted(x.size());
    std::size_t right = 1;
    for (const Index point : order) {
        while (knots[right].x < x[point]) ++right;
        fitted[point] = hermite(knots[right - 1], knots[right], x[point]);
    }
    return fitted;
}

}  // namespace reseed
