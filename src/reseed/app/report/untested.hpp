#pragma once

#include <string>

#include "reseed/app/result.hpp"

namespace reseed {

/// The sentences that say which questions about the clustering this result leaves open.
std::string untested_in_words(const Result& result);

}  // namespace reseed
