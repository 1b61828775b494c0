// Whether a difference between two groups is in the counts, and not only in the noise that was clustered.
// The genes are dealt into two halves. Each half finds its own leading components without seeing the groups, and
// scores the cells on the mix of them that best matches the groups. Noise is independent between the halves, so the
// two scores agree only if genes vary together, beyond depth and sample. Time is O(n) beyond a constant.
#pragma once

#include "reseed/stability/splits/cloud.hpp"

namespace reseed {

/// All is missing if there are too few cells or genes.
struct Halves {
    double agreement = kMissingNumber;    ///< The correlation of the two scores.
    double agreement_z = kMissingNumber;  ///< The same in standard errors. Noise gives up to about 3.
    double match_z = kMissingNumber;      ///< Likewise, for the correlation of their sum with the groups.
    /// How much flatter than a bell curve, skewed or not, the cells lie along the difference, in standard errors.
    double lumps_z = kMissingNumber;

    /// Nothing varies in these cells but noise.
    bool only_noise() const { return agreement_z < 3; }
    /// Both halves show the difference between the groups.
    bool confirms() const { return agreement_z > 4 && match_z > 5; }
    bool two_lumps() const { return confirms() && lumps_z > 1.65; }
};

/// `data` must have counts.
Halves compare_halves(const SplitData& data, std::span<const Index> first, std::span<const Index> second);

/// About the bytes that one comparison holds, on counts with so many `cells` and `entries`.
std::size_t halves_memory(std::size_t cells, std::size_t entries);

}  // namespace reseed
