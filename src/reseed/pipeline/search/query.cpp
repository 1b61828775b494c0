#include "reseed/pipeline/search/query.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "reseed/core/parallel.hpp"
#include "reseed/pipeline/search/leaf_search.hpp"
#include "reseed/pipeline/search/own_leaves.hpp"
#include "reseed/pipeline/search/selection.hpp"

namespace reseed {
namespace {

/// Answers fewer than 2^16 queries, on one thread.
class ForestQuery {
public:
    ForestQuery(const Points& points, const Forest& forest, std::size_t k) : points_(points), forest_(forest), k_(k) {}

    void answer_all(std::size_t begin, std::size_t end, NearestPoints& nearest) {
        std::array<Index, kWidestVector> cuts;
        for (std::size_t first = begin; first < end; first += kWidestVector) {
            check_cancelled();
            find_cuts(forest_, first, wanted_, cuts.data());
            for (std::size_t point = first; point < std::min(end, first + kWidestVector); ++point) {
                answer(point, cuts[point - first], nearest.of(point));
            }
        }
    }

private:
    void answer(std::size_t point, Index cut, Index* nearest) {
        leaves_.clear();
        if (cut == kCutBeyondOwn || cut == kCutUnknown) {
            search_.collect(point, leaves_);
        } else {
            collect_own(point, cut);
        }
        const std::size_t count = drop_repeats(list_members(forest_, leaves_, candidates_.data()));
        squared_distances(points_, points_.row(point), candidates_.data(), count, distances_.data());
        selector_.select({candidates_.data(), distances_.data()}, count);
        std::copy_n(candidates_.data(), k_, nearest);
    }

    void collect_own(std::size_t point, Index cut) {
        leaves_.resize(forest_.trees.size());
        std::size_t count = 0;
        for (std::size_t entry = point; entry < forest_.own_keys.size(); entry += forest_.tree_stride) {
            const Index key = forest_.own_keys[entry];
            leaves_[count] = {forest_.own_leaves[entry], key & forest_.size_mask};
            count += key >= cut ? 1 : 0;
        }
        leaves_.resize(count);
    }

    std::size_t drop_repeats(std::size_t count) {
        const std::uint16_t stamp = ++stamp_;
        std::size_t kept = 0;
        for (const Index point : std::span(candidates_.data(), count)) {
            candidates_[kept] = point;
            kept += stamps_[point] != stamp ? 1 : 0;
            stamps_[point] = stamp;
        }
        return kept;
    }

    const Points& points_;
    const Forest& forest_;
    std::size_t k_;
    std::size_t wanted_ = k_ * forest_.trees.size();
    LeafSearch search_{points_, forest_, wanted_};
    NearestSelector selector_{points_, k_};
    std::vector<TreeNode> leaves_;
    Indices candidates_ = Indices(wanted_ + 2 * forest_.leaf_limit + kWidestVector);
    std::vector<float> distances_ = std::vector<float>(candidates_.size());
    std::vector<std::uint16_t> stamps_ = std::vector<std::uint16_t>(points_.size());
    std::uint16_t stamp_ = 0;
};

}  // namespace

NearestPoints query_forest(const Points& points, const Forest& forest, std::size_t k) {
    NearestPoints nearest(points.size(), k);
    parallel_for(
        points.size(), round_up(large_block(points.size()), kWidestVector),
        [&](std::size_t begin, std::size_t end) { ForestQuery(points, forest, k).answer_all(begin, end, nearest); });
    return nearest;
}

}  // namespace reseed
