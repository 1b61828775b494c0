#include "reseed/stability/short_list.hpp"

#include <algorithm>
#include <cmath>

namespace reseed {

double ResolutionScores::margin() const {
    return std::fmin(seed_jaccard - kSeedJaccard, subsample_jaccard - kHoldingJaccard);
}

std::vector<ResolutionChoice> choose_resolutions(std::span<const ResolutionScores> scores) {
    std::vector<ResolutionChoice> choices;
    std::vector<std::size_t> candidates;  // the best of each plateau, where that is stable
    while (choices.size() < scores.size()) {
        const std::size_t begin = choices.size();
        std::size_t best = begin;
        std::size_t end = begin;
        for (; end < scores.size() && scores[end].clusters == scores[begin].clusters; ++end) {
            if (scores[end].margin() > scores[best].margin()) best = end;
        }
        choices.resize(end, {begin, end});
        if (scores[best].stable()) candidates.push_back(best);
    }
    if (candidates.empty()) return choices;

    std::ranges::stable_sort(candidates, std::greater{}, [&](std::size_t at) { return scores[at].margin(); });
    const auto finest = std::ranges::max(candidates, {}, [&](std::size_t at) { return scores[at].clusters; });
    const auto widest = std::ranges::max(candidates, {}, [&](std::size_t at) { return choices[at].plateau(); });
    choices[candidates.front()].firmest = true;
    choices[finest].finest = true;
    choices[widest].widest = choices[widest].plateau() > 1;
    return choices;
}

}  // namespace reseed
