#include "reseed/pipeline/neighbors.hpp"

#include "reseed/pipeline/search/search.hpp"

namespace reseed {

Neighbors find_neighbors(const Embedding& embedding, const NeighborOptions& options) {
    return NeighborSearch(embedding, static_cast<int>(embedding.dims), options, 1).neighbors(options.seed);
}

}  // namespace reseed
