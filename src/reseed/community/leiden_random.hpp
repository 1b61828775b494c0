// The random numbers of scanpy's Leiden: one Mersenne Twister, which each flavour seeds and reads in its own way.
#pragma once

#include <cstdint>
#include <random>
#include <span>

#include "reseed/community/cluster.hpp"

namespace reseed {

class LeidenRandom {
public:
    /// Throws `InputError` for a seed that the flavour rejects.
    LeidenRandom(LeidenFlavor flavor, std::int64_t seed);

    /// In [0, 1).
    double real();
    /// In [0, bound).
    Index below(Index bound);
    void shuffle(std::span<Index> items);

private:
    std::uint32_t word();

    LeidenFlavor flavor_;
    std::mt19937 twister_;
};

}  // namespace reseed
