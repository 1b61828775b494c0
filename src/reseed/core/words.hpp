// Numbers and lists as they stand in sentences for the user.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace reseed {

/// "12,811"
std::string with_commas(std::size_t number);

/// "1 cell", "12,811 cells"
std::string counted(std::size_t number, std::string_view noun);

/// "all 9 clusters", "both runs", "the 1 type"
std::string all_counted(std::size_t number, std::string_view noun);

std::string capitalized(std::string text);

/// With spaces for control characters, since users' names must not be able to steer a terminal.
std::string without_controls(std::string text);

/// "0%", "<0.1%", "4.2%", "63%", "99.8%": never rounds to none or to all.
std::string percent(double share);

/// "350 MB", "1.2 GB"
std::string byte_size(std::size_t bytes);

/// "a, b and c"; past `most` items, "a, b and 5 more".
std::string listed(std::span<const std::string> items, std::size_t most = 12);

}  // namespace reseed
