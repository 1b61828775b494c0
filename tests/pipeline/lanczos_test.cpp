#include "reseed/pipeline/lanczos.hpp"

#include <gmock/gmock.h>

#include "dense_counts.hpp"

namespace reseed {
namespace {

// Checks the pairs of the diagonal matrix with this spectrum, and returns the number of products they took.
std::size_t expect_largest_pairs(Numbers spectrum, std::size_t wanted) {
    std::size_t products = 0;
    const auto multiply = [&](std::span<const double> x) {
        ++products;
        Numbers product(x.size());
        std::ranges::transform(x, spectrum, product.begin(), std::multiplies{});
        return product;
    };
    const Eigenpairs pairs = largest_eigenpairs(multiply, spectrum.size(), wanted);
    const std::size_t taken = products;
    const double tolerance = 1e-12 * std::ranges::max(spectrum);
    for (std::size_t i = 0; i < pairs.values.size(); ++i) {
        Numbers scaled = pairs.vectors[i];
        for (double& entry : scaled) entry *= pairs.values[i];
        EXPECT_THAT(multiply(pairs.vectors[i]), testing::Pointwise(testing::DoubleNear(tolerance), scaled));
        for (std::size_t j = 0; j <= i; ++j) EXPECT_NEAR(plain_dot(pairs.vectors[i], pairs.vectors[j]), i == j, 1e-12);
    }
    std::erase(spectrum, 0.0);
    std::ranges::sort(spectrum, std::greater{});
    spectrum.resize(std::min(wanted, spectrum.size()));
    EXPECT_THAT(pairs.values, testing::Pointwise(testing::DoubleNear(tolerance), spectrum));
    return taken;
}

Numbers decaying_spectrum(std::size_t size) {
    Numbers spectrum;
    for (std::size_t i = 0; i < size; ++i) spectrum.push_back(1e6 + 1e7 / std::sqrt(i + 1));
    return spectrum;
}

TEST(Lanczos, StopsLongBeforeTheWholeSpace) { EXPECT_LT(expect_largest_pairs(decaying_spectrum(1000), 20), 200); }

TEST(Lanczos, FindsEveryCopyAmongFewDistinctValues) {
    Numbers spectrum;
    for (int i = 0; i < 240; ++i) spectrum.push_back(i % 12);
    expect_largest_pairs(spectrum, 30);
    expect_largest_pairs(Numbers(40, 3.0), 5);
}

TEST(Lanczos, FindsCopiesAmongManyDistinctValues) {
    Numbers spectrum = decaying_spectrum(200);
    std::fill_n(spectrum.begin() + 1, 6, spectrum[1]);
    expect_largest_pairs(spectrum, 10);
}

TEST(Lanczos, LeavesOutTheNullSpace) {
    Numbers spectrum = decaying_spectrum(7);
    spectrum.resize(500);
    EXPECT_LT(expect_largest_pairs(spectrum, 20), 20);
    expect_largest_pairs(Numbers(5, 0.0), 2);
    expect_largest_pairs({4}, 3);
}

}  // namespace
}  // namespace reseed
