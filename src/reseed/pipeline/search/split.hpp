// The vector kernels that split a node of a tree. Each gives the very bits of Annoy's plain loops.
#pragma once

#include <cstddef>

#include "reseed/pipeline/search/points.hpp"

namespace reseed {

/// Two points start the centres, and 200 more are offered to them.
constexpr std::size_t kTwoMeansDraws = 202;
/// The steps of one node wait for each other, so this many nodes are worked on together.
constexpr std::size_t kTwoMeansBatch = 16;

/// From `kTwoMeansDraws` points for each of `nodes`, two rows of `centres` for each. Both hold a whole batch.
void two_means(const Points& points, const Index* draws, std::size_t nodes, float* centres);

struct MarginCounts {
    std::size_t positive = 0;
    std::size_t zero = 0;
};

/// Each member's `offset` + `normal` · coordinates.
MarginCounts measure_margins(const Points& points, const Index* members, std::size_t count, const float* normal,
                             float offset, float* margins);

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
