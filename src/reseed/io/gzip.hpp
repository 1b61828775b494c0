#pragma once

#include <string>
#include <string_view>

namespace reseed {

/// One gzip member with no time stamp, so that equal input gives equal bytes. Levels run from 1 (fast) to 12.
std::string gzip(std::string_view bytes, int level = 6);

/// Of one or more members. Throws `InputError`, naming `source`, if they are damaged or cut short.
std::string gunzip(std::string_view bytes, std::string_view source);

}  // namespace reseed
