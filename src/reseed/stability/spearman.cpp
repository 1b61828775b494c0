#include "reseed/stability/spearman.hpp"

#include <algorithm>
#include <cmath>

namespace reseed {
namespace {

bool has_ties(Numbers values) {
    std::ranges::sort(values);
    return std::ranges::adjacent_find(values) != values.end();
}

/// Of all orders of `count` ranks, the share whose squared rank differences add up to `squares` or more.
double exact_rank_tail(std::size_t count, double squares) {
    Indices order = all_indices(count);
    double orders = 0;
    double reaching = 0;
    do {
        double sum = 0;
        for (std::size_t rank = 0; rank < count; ++rank) {
            const double difference = static_cast<double>(rank) - order[rank];
            sum += difference * difference;
        }
        ++orders;
        reaching += sum >= squares ? 1 : 0;
    } while (std::ranges::next_permutation(order).found);
    return reaching / orders;
}

/// The same from the Edgeworth series of Best and Roberts (1975), algorithm AS 89.
double series_rank_tail(double count, double squares) {
    const double b = 1 / count;
    const double z = (6 * (squares - 1) / (count * (count * count - 1)) - 1) * std::sqrt(count - 1);
    double series = 0;
    for (const double coefficient :
         {-0.00046 * b * b, 0.0131 * b * b, b * (0.0072 - 0.0831 * b), -b * (0.0879 + 0.0151 * b),
          -0.0758 + b * (0.1033 + 0.3932 * b), 0.2274 + b * (0.2531 + 0.1745 * b)}) {
        series = series * z * z + coefficient;
    }
    return std::erfc(z / std::sqrt(2.0)) / 2 + z * b * series * std::exp(-z * z / 2);
}

}  // namespace

RankTest spearman_test(NumberView x, NumberView y) {
    Numbers first;
    Numbers second;
    for (std::size_t pair = 0; pair < x.size(); ++pair) {
        if (std::isnan(x[pair]) || std::isnan(y[pair])) continue;
        first.push_back(x[pair]);
        second.push_back(y[pair]);
    }
    RankTest test{first.size()};
    if (test.pairs >= 3) test.rho = spearman(first, second);
    if (std::isnan(test.rho)) return test;

    const auto count = static_cast<double>(test.pairs);
    if (has_ties(first) || has_ties(second)) {
        const double unexplained = 1 - test.rho * test.rho;
        test.p_value =
            unexplained > 0 ? student_p_value(test.rho * std::sqrt((count - 2) / unexplained), count - 2) : 0;
    } else {
        const double squares = std::round(count * (count * count - 1) * (1 + std::abs(test.rho)) / 6);
        const double tail = test.pairs < 10 ? exact_rank_tail(test.pairs, squares) : series_rank_tail(count, squares);
        test.p_value = std::clamp(2 * tail, 0.0, 1.0);
    }
    return test;
}

}  // namespace reseed
