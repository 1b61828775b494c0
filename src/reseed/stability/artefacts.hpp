// Signs that a cluster, however repeatable, may reflect a batch or the quality of its cells.
#pragma once

#include "reseed/stability/statistics.hpp"

namespace reseed {

struct MainSample {
    Label sample = kAbsent;
    double share = kMissingNumber;  ///< Of the cluster's cells that have a sample.
    bool flagged = false;           ///< The share is over 90% and ten cells, while the sample's share of all is not.
};

/// By cluster.
std::vector<MainSample> find_main_samples(LabelView clusters, LabelView samples);

enum class Standing : std::uint8_t { ordinary, low, high };

struct QualityCheck {
    double median = kMissingNumber;
    /// High if the median is over twice that of all cells, and a cell of the cluster exceeds one outside it in over
    /// 90% of such pairs; low likewise.
    Standing standing = Standing::ordinary;
};

/// By cluster, for a measure such as the counts in a cell.
std::vector<QualityCheck> check_quality(LabelView clusters, NumberView measure);

}  // namespace reseed
