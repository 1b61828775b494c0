#include "reseed/core/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace reseed {

std::string with_commas(std::size_t number) {
    if (number < 1000) return std::to_string(number);
    return fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string counted(std::size_t number, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string all_counted(std::size_t number, std::string_view noun) {
    if (number == 2) return fmt::format("both {}s", noun);
    return (number == 1 ? "the " : "all ") + counted(number, noun);
}

std::string capitalized(std::string text) {
    text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
    return text;
}

std::string without_controls(std::string text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        const bool from_c1 = byte == 0xC2 && (static_cast<unsigned char>(text[at + 1]) & 0xE0) == 0x80;
        if (byte < ' ' || byte == 0x7F || from_c1) text.replace(at, from_c1 ? 2 : 1, " ");
    }
    return text;
}

std::string percent(double share) {
    if (share > 0 && share < 0.001) return "<0.1%";
    if (share > 0.999 && share < 1) return ">99.9%";
    const bool near_an_end = (share > 0 && share < 0.0995) || (share > 0.99 && share < 1);
    return fmt::format("{:.{}f}%", 100 * share, near_an_end ? 1 : 0);
}

std::string byte_size(std::size_t bytes) {
    const double megabytes = static_cast<double>(bytes) / 1e6;
    return megabytes < 1000 ? fmt::format("{:.0f} MB", megabytes) : fmt::format("{:.1f} GB", megabytes / 1000);
}

std::string listed(std::span<const std::string> items, std::size_t most) {
    const std::size_t shown = std::min(most, items.size());
    std::string list;
    for (std::size_t item = 0; item < shown; ++item) {
        if (item > 0) list += item + 1 == items.size() ? " and " : ", ";
        list += items[item];
    }
    if (shown < items.size()) list += fmt::format(" and {} more", with_commas(items.size() - shown));
    return list;
}

}  // namespace reseed
