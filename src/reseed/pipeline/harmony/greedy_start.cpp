#include <algorithm>
#include <cmath>
#include <numeric>

#include "reseed/core/elementary.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/pipeline/harmony/kmeans.hpp"
#include "reseed/pipeline/harmony/products.hpp"
#include "reseed/pipeline/harmony/starts.hpp"

namespace reseed::harmony {
namespace {

/// Points are added one at a time. Each is the best of a few, drawn in proportion to their squared distance from those
/// already chosen. `draws` has one number for the first point, and `trials` for each other.
Indices greedy_points(const Rows& points, std::span<const double> squares, std::span<const double> draws,
                      std::size_t trials) {
    Indices chosen;
    Indices candidates{static_cast<Index>(draws[0] * static_cast<double>(points.count))};
    std::vector<double> nearest(points.count, HUGE_VAL);
    std::vector<double> cumulative(points.count);
    Rows distances;
    for (draws = draws.subspan(1);; draws = draws.subspan(trials)) {
        check_cancelled();
        const CentreTable table(select_rows(points, candidates));
        distances.reshape(points.count, candidates.size());
        multiply(rows_of(points, 0, points.count), table.columns[0], distances.width, distances[0]);
        std::vector<double> totals(candidates.size());
        for (std::size_t point = 0; point < points.count; ++point) {
            for (std::size_t trial = 0; trial < candidates.size(); ++trial) {
                double& distance = distances[point][trial];
                distance = std::min(nearest[point], std::max(0.0, distance + table.squares[0][trial] + squares[point]));
                totals[trial] += distance;
            }
        }
        const auto best = std::ranges::min_element(totals) - totals.begin();
        chosen.push_back(candidates[best]);
        if (draws.empty()) return chosen;

        for (std::size_t point = 0; point < points.count; ++point) nearest[point] = distances[point][best];
        std::partial_sum(nearest.begin(), nearest.end(), cumulative.begin());
        candidates.clear();
        for (const double draw : draws.first(trials)) {
            const auto found = std::lower_bound(cumulative.begin(), cumulative.end() - 1, draw * totals[best]);
            candidates.push_back(static_cast<Index>(found - cumulative.begin()));
        }
    }
}

double mean_coordinate_variance(const Rows& points) {
    HardClusters whole{Rows(1, points.columns), Indices(points.count, 0)};
    move_to_means(points, whole);
    return total_squared_distance(points, whole) / static_cast<double>(points.count * points.columns);
}

}  // namespace

Rows greedy_start(const Rows& points, std::size_t clusters, Stream& stream) {
    const std::size_t trials = 2 + static_cast<std::size_t>(portable::log(static_cast<double>(clusters)));
    const std::size_t draws_each = 1 + (clusters - 1) * trials;
    std::vector<double> draws(kAttempts * draws_each);
    for (double& draw : draws) draw = stream.real();
    std::vector<double> squares(points.count);
    for (std::size_t point = 0; point < points.count; ++point) {
        squares[point] = dot_product(points[point], points[point], points.width);
    }
    const double tolerance = 1e-4 * mean_coordinate_variance(points);

    return best_attempt(points, [&](std::size_t attempt) {
        const auto own_draws = std::span(draws).subspan(attempt * draws_each, draws_each);
        HardClusters result{select_rows(points, greedy_points(points, squares, own_draws, trials)), {}};
        result.homes = nearest_centres(points, result.centres);
        for (int step = 0; step < 25; ++step) {
            const Rows before = result.centres;
            move_to_means(points, result);
            result.homes = nearest_centres(points, result.centres);
            if (squared_distance(before[0], result.centres[0], before.values.size()) <= tolerance) break;
        }
        return result;
    });
}

}  // namespace reseed::harmony
