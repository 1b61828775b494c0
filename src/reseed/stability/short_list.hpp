// Which resolutions to look at. A resolution is stable when it has several clusters and even the weakest comes back,
// under other seeds and in subsamples. At most three stable ones are listed, no two from one plateau.
#pragma once

#include "reseed/stability/persistence.hpp"

namespace reseed {

/// Other seeds are a milder test than subsamples, so the weakest cluster has to do better than `kHoldingJaccard`.
constexpr double kSeedJaccard = 0.85;

struct ResolutionScores {
    std::size_t clusters = 0;
    double seed_jaccard = 0;                    ///< The weakest cluster's.
    double subsample_jaccard = kMissingNumber;  ///< Likewise. If it is missing, seeds alone decide.

    /// How far the weakest cluster is above the nearer of its two thresholds.
    double margin() const;
    bool stable() const { return clusters > 1 && margin() >= 0; }
};

struct ResolutionChoice {
    std::size_t plateau_begin = 0;  ///< The stretch of adjacent resolutions that have as many clusters.
    std::size_t plateau_end = 0;
    bool firmest = false;  ///< The stable one with the largest margin.
    bool finest = false;   ///< The stable one with most clusters.
    bool widest = false;   ///< From the stable plateau that has most resolutions, if it has several.

    std::size_t plateau() const { return plateau_end - plateau_begin; }
    bool listed() const { return firmest || finest || widest; }
};

/// `scores` are in order of resolution.
std::vector<ResolutionChoice> choose_resolutions(std::span<const ResolutionScores> scores);

}  // namespace reseed
