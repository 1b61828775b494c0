// Neighbour lists turned round: for each item, the items that list it.
#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "reseed/pipeline/search/points.hpp"

namespace reseed {

class Listers {
public:
    /// From `k` entries an item.
    Listers(std::span<const Index> lists, std::size_t k)
        : offsets_(lists.size() / k + 2), listers_(lists.size() + 2 * kWidestVector) {
        for (const Index listed : lists) ++offsets_[listed + 2];
        std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
        for (Index item = 0; item < lists.size() / k; ++item) {
            for (const Index listed : lists.subspan(item * k, k)) listers_[offsets_[listed + 1]++] = item;
        }
    }

    /// Ascending. Two vectors past the end may be read.
    std::span<const Index> of(std::size_t item) const {
        return {listers_.data() + offsets_[item], listers_.data() + offsets_[item + 1]};
    }

private:
    std::vector<std::size_t> offsets_;
    Buffer<Index> listers_;
};

}  // namespace reseed
