// UMAP's stochastic gradient descent for one block of points, a point to a lane. Only the block's own points move,
// and they see all others where the last sweep left them, so blocks may run in any order.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "reseed/core/matrix.hpp"

namespace reseed {

constexpr std::size_t kUmapBlock = 64;

struct UmapPoint {
    float x;
    float y;
};

/// An edge moves both its ends, and its head then meets five random points: two pulls to five pushes.
struct UmapRound {
    std::array<const Index*, 2> pulls;  ///< Each lists a neighbour for every point of the block.
    std::array<Index, 5> pushes;        ///< Each is the first of a block's worth of points.
};

/// Writes to `moved` where the `rounds` take the block that starts at `points[first]`.
void move_umap_block(const UmapPoint* points, std::size_t first, std::span<const UmapRound> rounds, float rate,
                     UmapPoint* moved);

}  // namespace reseed
