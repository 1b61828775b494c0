// Vector kernels in double precision. Sums run in a fixed number of lanes, so every processor gives the same bits.
#pragma once

#include <cstddef>
#include <span>

#include "reseed/core/matrix.hpp"
#include "reseed/core/round_up.hpp"

namespace reseed {

/// The rows given to the matrix kernels are a multiple of this long.
constexpr std::size_t kDenseLanes = 8;
/// The number of rows in a panel.
constexpr std::size_t kPanelRows = 8;

constexpr std::size_t padded_to_lanes(std::size_t size) { return round_up(size, kDenseLanes); }

double dense_dot(std::span<const double> first, std::span<const double> second);

/// sum += factor · terms
void add_scaled(std::span<double> sum, double factor, std::span<const double> terms);

/// sum += Σ factors[i] · (row `rows[i]` of `matrix`), whose rows are `stride` apart.
void add_scaled_rows(std::span<double> sum, std::span<const double> factors, const Index* rows, const double* matrix,
                     std::size_t stride);

/// y += (P + Pᵀ)·x, for the square matrix P of `width` rows that is zero but for its last ones, the `panel`.
void add_panel_product(const double* panel, std::size_t width, const double* x, double* y);

}  // namespace reseed
