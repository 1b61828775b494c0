// The assessment that every part of `analyse_runs` starts from, with the names by which the user knows its clusters.
#pragma once

#include "reseed/app/analysis/analyse_runs.hpp"
#include "reseed/stability/verdict.hpp"

namespace reseed {

struct JudgedRuns : Assessment {
    explicit JudgedRuns(const Evidence& evidence);

    const Evidence& evidence;
    Texts names;  ///< Of the consensus clusters, then of the extra ones.
    std::vector<Trade> trades;
    std::vector<Border> borders;
    Labels trades_with;  ///< By consensus cluster: the one across its most crossed border, if it has any.

    /// Empty for `kAbsent`.
    std::string name(Label label) const { return label == kAbsent ? "" : names[label]; }
    Factor named(Labels labels) const { return drop_unused_levels({std::move(labels), names}); }
    /// "cluster 3", "clusters 3, 7 and 12"
    std::string in_words(const Indices& clusters) const;
    /// The consensus clusters for which `test(cluster)` holds.
    Indices clusters_where(const std::function<bool(Index)>& test) const;
    /// With a row for each consensus cluster: its name and size.
    Table cluster_table() const;

    /// The column that `--option` names. Throws `Unavailable`, listing the columns, if there is none.
    Factor metadata(std::string_view option, std::string_view column) const;
    /// `--sample`, or else the column in which readers and Seurat put the sample; empty if there is none.
    std::string sample_column() const;
    /// Throws `Unavailable` if there is one cluster, or too many for `analysis` to compare.
    void require_several_clusters(std::string_view analysis) const;
};

/// Null if it is missing.
Json number_or_null(double value);

}  // namespace reseed
