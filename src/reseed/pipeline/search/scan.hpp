// The vector kernels of the exact search, on runs of points that are stored column by column.
#pragma once

#include <cstddef>

#include "reseed/pipeline/search/distance.hpp"

namespace reseed {

constexpr std::size_t kTilePoints = 128;

/// The squared distance from each point of `tile` to the box between two corners. Rounding is monotonic, so this is
/// never more than the computed distance to any point in the box.
void distances_to_box(const float* tile, std::size_t dims, const float* low, const float* high, float* distances);

/// Writes the points of `tile`, numbered from `first`, whose squared distance from `query` is at most `bound`, and
/// returns their number.
std::size_t scan_tile(const float* tile, std::size_t dims, Index first, const float* query, float bound,
                      Candidates found);

}  // namespace reseed
