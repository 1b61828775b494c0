#include "reseed/core/version.hpp"

namespace reseed {

std::string version() { return RESEED_VERSION; }

}  // namespace reseed
