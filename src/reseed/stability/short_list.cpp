#include "reseed/stability/short_list.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace reseed {

namespace {

/// Of the stable resolutions of a plateau that are as good as its best, the one nearest to its middle.
std::optional<std::size_t> best_of_plateau(std::span<const ResolutionScores> plateau) {
    constexpr double kAsGood = 0.01;
    const double best = std::ranges::max(plateau, {}, &ResolutionScores::margin).margin();
    Indices good = all_indices(plateau.size());
    std::erase_if(good, [&](Index at) { return !plateau[at].stable() || plateau[at].margin() < best - kAsGood; });
    if (good.empty()) return std::nullopt;
    return std::ranges::min(good, {}, [&](Index at) { return std::abs(2.0 * at + 1 - plateau.size()); });
}

}  // namespace

double ResolutionScores::margin() const {
    return std::fmin(seed_jaccard - kSeedJaccard, subsample_jaccard - kHoldingJaccard);
}

std::vector<ResolutionChoice> choose_resolutions(std::span<const ResolutionScores> scores) {
    std::vector<ResolutionChoice> choices;
    std::vector<std::size_t> candidates;  // the best of each plateau, where that is stable
    while (choices.size() < scores.size()) {
        const std::size_t begin = choices.size();
        std::size_t end = begin;
        while (end < scores.size() && scores[end].clusters == scores[begin].clusters) ++end;
        choices.resize(end, {begin, end});
        if (const auto best = best_of_plateau(scores.subspan(begin, end - begin))) candidates.push_back(begin + *best);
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
