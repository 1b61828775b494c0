// The vector kernels that split a node of a tree. Each gives the very bits of Annoy's plain loops.
#pragma once

#include <cstddef>

#include "reseed/pipeline/search/points.hpp"

namespace reseed {

struct MarginCounts {
    std::size_t positive = 0;
    std::size_t zero = 0;
};

/// Each member's `offset` + `normal` · coordinates. Adds to `counts`.
void measure_margins(const Points& points, const Index* members, std::size_t count, const float* normal, float offset,
                     float* margins, MarginCounts& counts);

/// A node's points, each with the least distance to a plane on its path so far.
struct Members {
    Index* points;
    float* clearances;
};

/// Lowers the clearances to the margins, then sorts the members by their margins' sign bits, keeping their order.
/// `spare` must have room for `count` and two vectors more.
void partition_members(Members members, std::size_t count, const float* margins, bool positive_first,
                       std::size_t first_count, Members spare);

}  // namespace reseed
