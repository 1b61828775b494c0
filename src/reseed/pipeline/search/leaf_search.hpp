// Finds the leaves that Annoy's query collects. Its queue yields them by descending (priority, node number), because
// no node outranks its parent. So every branch above a threshold can be opened at once, and the leaves cut afterwards.
#pragma once

#include <vector>

#include "reseed/pipeline/search/forest.hpp"

namespace reseed {

/// Holds scratch memory, so each thread needs its own.
class LeafSearch {
public:
    /// A query stops once its leaves hold `wanted` points, counting repeats.
    LeafSearch(const Points& points, const Forest& forest, std::size_t wanted);

    /// Appends the leaves of the query for `point`, in no particular order. `beyond_own` promises that it
    /// takes all of the point's own leaves.
    void collect(std::size_t point, bool beyond_own, std::vector<TreeNode>& leaves);

private:
    struct Branch {
        float priority;  ///< The least margin on its path, each signed towards it.
        Index tree;
        TreeNode node;
    };
    struct Branches {
        Buffer<Branch> items;
        std::size_t count = 0;

        std::span<Branch> all() { return {items.data(), count}; }
    };

    template <class Source>
    void sort_out(std::size_t count, Source source);
    void open_trees();
    void open_splits(const float* query);
    void lower_threshold();
    std::size_t points_found();
    void cut(std::vector<TreeNode>& leaves);

    const Points& points_;
    const Forest& forest_;
    std::size_t wanted_;
    float threshold_ = 0;
    float usual_cut_ = 0;  ///< Of recent queries. It sets the first threshold, and never changes a result.
    Branches splits_, leaves_, deferred_, current_;
    /// The own leaves of trees not yet descended. No other leaf of such a tree ranks above minus that priority.
    std::vector<Branch> closed_;
    Buffer<const float*> normals_;
    Buffer<float> products_;
    std::vector<Branch> borderline_;
};

}  // namespace reseed
