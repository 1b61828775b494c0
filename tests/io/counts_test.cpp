#include "reseed/io/counts.hpp"

#include <numeric>

#include "tests/io/helpers.hpp"

namespace reseed {
namespace {

/// Applies `change(count, cell total)` to the non-zeros, and then keeps the first `genes`.
ValueKind kind_after(const std::function<double(double, double)>& change, std::size_t genes = 400) {
    Rows rows = random_counts(50, 400, 2);
    for (auto& row : rows) {
        const double total = std::accumulate(row.begin(), row.end(), 0.0);
        for (float& count : row) count = count == 0 ? 0 : static_cast<float>(change(count, total));
        row.resize(genes);
    }
    return judge_values(sparse_of(rows));
}

}  // namespace

TEST(Counts, WholeAndCorrectedCountsAreCounts) {
    EXPECT_EQ(kind_after([](double count, double) { return count; }), ValueKind::counts);
    EXPECT_EQ(kind_after([](double count, double) { return count * 1e7; }), ValueKind::counts);
    EXPECT_EQ(kind_after([](double count, double) { return count * 0.7; }), ValueKind::fractional_counts);
    EXPECT_EQ(kind_after([](double count, double) { return std::min(count, 9.0) - 0.03; }),
              ValueKind::fractional_counts);
}

TEST(Counts, LogarithmsAreNeverTakenForCounts) {
    for (const std::size_t genes : {400, 20}) {
        EXPECT_EQ(kind_after([](double count, double total) { return std::log1p(count / total * 1e4); }, genes),
                  ValueKind::log_normalized);
        EXPECT_EQ(kind_after([](double count, double total) { return std::log2(1 + count / total * 1e6); }, genes),
                  ValueKind::log_normalized);
        EXPECT_EQ(kind_after([](double count, double) { return std::log1p(count); }, genes), ValueKind::log_normalized);
        // Most of these are whole numbers.
        EXPECT_EQ(kind_after([](double count, double) { return std::log2(1 + count); }, genes),
                  ValueKind::log_normalized);
    }
}

TEST(Counts, NormalisedAndScaledValuesAreToldApart) {
    EXPECT_EQ(kind_after([](double count, double total) { return count / total * 1e4; }), ValueKind::normalized);
    EXPECT_EQ(kind_after([](double count, double) { return count - 2; }), ValueKind::scaled);
}

}  // namespace reseed
