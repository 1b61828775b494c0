// Silhouette widths by Euclidean distance, the same to the last bit on any processor.
#pragma once

#include "reseed/core/table.hpp"

namespace reseed {

struct SilhouetteOptions {
    /// Beyond this many cells, widths are those within a seeded sample of this size. Time grows with its square.
    std::size_t most_cells = 20'000;
};

/// By cell; 0 for one alone in its cluster. Missing outside the sample, without a label, or with one cluster.
Numbers silhouette_widths(const Embedding& embedding, LabelView labels, const SilhouetteOptions& options = {});

}  // namespace reseed
