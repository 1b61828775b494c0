// Cluster labels, and the runs × cells matrix of them that every analysis reads.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace reseed {

/// A cluster's number, from 0. Numbers may be left unused.
using Label = std::int32_t;
/// The label of a cell that was not in a run.
constexpr Label kAbsent = -1;

using Labels = std::vector<Label>;
using LabelView = std::span<const Label>;
/// One view a run, all over the same cells. The caller keeps the labels alive.
using Partitions = std::vector<LabelView>;

/// Labels with names: a categorical column. `kAbsent` is a missing value.
struct Factor {
    Labels codes;
    std::vector<std::string> levels;

    std::size_t size() const { return codes.size(); }
    bool operator==(const Factor&) const = default;
};

/// The highest label plus one.
std::size_t label_bound(LabelView labels);

/// The number of cells with each label below `label_bound`.
std::vector<std::size_t> cluster_sizes(LabelView labels);

/// The number of labels in use.
std::size_t count_clusters(LabelView labels);

/// The same partition, numbered in order of first appearance, so that equal partitions get equal labels.
Labels relabel_by_first_appearance(LabelView labels);

/// Levels are in natural order ("2" before "10"). An empty text is missing.
Factor make_factor(std::span<const std::string> texts);

/// Drops the levels that no cell has, and keeps the order of the rest.
Factor drop_unused_levels(Factor factor);

}  // namespace reseed
