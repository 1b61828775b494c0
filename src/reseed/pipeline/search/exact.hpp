// Exact neighbours: every point against every tile of points whose bounding box comes near enough to matter.
#pragma once

#include "reseed/pipeline/search/points.hpp"

namespace reseed {

NearestPoints exact_nearest(const Points& points, std::size_t k);

}  // namespace reseed
