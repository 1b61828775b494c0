#include "reseed/community/leiden_random.hpp"

#include <limits>
#include <utility>

#include "reseed/community/seed_range.hpp"

namespace reseed {
namespace {

std::uint32_t twister_seed(LeidenFlavor flavor, std::int64_t seed) {
    if (!is_leidenalg(flavor)) return narrow_seed<std::uint32_t>(seed, "scanpy's igraph flavour");
    return seed == 0 ? 4357 : narrow_seed<std::int32_t>(seed, "scanpy's leidenalg flavour");
}

}  // namespace

LeidenRandom::LeidenRandom(LeidenFlavor flavor, std::int64_t seed)
    : flavor_(flavor), twister_(twister_seed(flavor, seed)) {}

double LeidenRandom::real() {
    const std::uint64_t high = twister_() >> 5;
    return static_cast<double>(high << 26 | twister_() >> 6) * 0x1p-53;
}

void LeidenRandom::shuffle(std::span<Index> items) {
    for (auto left = static_cast<Index>(items.size()); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
}

std::uint32_t LeidenRandom::word() {
    std::uint32_t bits = twister_();
    if (flavor_ == LeidenFlavor::igraph) return bits << 31 | twister_() >> 1;
    while (flavor_ == LeidenFlavor::igraph_legacy && bits == std::numeric_limits<std::uint32_t>::max())
        bits = twister_();
    return bits;
}

Index LeidenRandom::below(Index bound) {
    if (bound == 1) return 0;
    while (true) {
        const std::uint64_t product = std::uint64_t{word()} * bound;
        const auto low = static_cast<std::uint32_t>(product);
        if (low >= bound || low >= -bound % bound) return static_cast<Index>(product >> 32);
    }
}

}  // namespace reseed
