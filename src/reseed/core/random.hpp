// The generator for every draw that need not match another tool. The standard library's distributions
// differ between platforms, so draws are made from these members alone.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>

#include "reseed/core/matrix.hpp"

namespace reseed {

/// SplitMix64. Streams with different descriptions, such as {seed, tree}, are unrelated.
class Random {
public:
    Random(std::initializer_list<std::uint64_t> description) {
        for (const std::uint64_t part : description) state_ = next() ^ mix(part);
    }

    std::uint64_t next() { return mix(state_ += 0x9E3779B97F4A7C15); }

    /// In [0, 1).
    double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

    /// In [0, bound).
    Index below(std::size_t bound) { return static_cast<Index>((static_cast<__uint128_t>(next()) * bound) >> 64); }

    void shuffle(std::span<Index> items) {
        for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
    }

    /// `size` of the numbers below `count`, without replacement, ascending.
    Indices sample(std::size_t count, std::size_t size) {
        Indices chosen;
        for (Index item = 0; item < count && chosen.size() < size; ++item) {
            if (below(count - item) < size - chosen.size()) chosen.push_back(item);
        }
        return chosen;
    }

private:
    static std::uint64_t mix(std::uint64_t bits) {
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
        return bits ^ (bits >> 31);
    }

    std::uint64_t state_ = 0;
};

}  // namespace reseed
