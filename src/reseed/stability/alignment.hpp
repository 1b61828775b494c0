// Labels every partition's clusters after those of one reference. A cluster with no partner there takes an extra
// label, which it shares with the clusters of other partitions that resemble the first to have it.
#pragma once

#include "reseed/stability/histories.hpp"

namespace reseed {

struct Alignment {
    std::vector<Labels> labels;  ///< By distinct partition, a label a cluster. Extras follow the reference's.
    std::size_t bound = 0;       ///< Above all those labels.
};

/// `reference` has a label a history.
Alignment align_partitions(const Histories& histories, const BoundedLabels& reference);

}  // namespace reseed
