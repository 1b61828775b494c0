#pragma once

#include <string>

namespace reseed {

/// Such as "0.1.0".
std::string version();

}  // namespace reseed
