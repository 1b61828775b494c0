#pragma once

#include <string>

#include "reseed/app/result.hpp"

namespace reseed {

/// A paragraph for a manuscript: what was done to reach this finished result, and what was not tested.
std::string methods_paragraph(const Result& result);

}  // namespace reseed
