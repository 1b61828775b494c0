// The settings of a sweep, and the parts of `analyse_sweep`.
#pragma once

#include <array>

#include "reseed/app/setup.hpp"
#include "reseed/stability/recovery.hpp"

namespace reseed {

/// Settings are numbered with the resolution changing fastest, then dims, then k. The plan has each setting's seeds in
/// that order, then each resolution's subsamples.
struct Grid {
    struct Axis {
        std::string option;
        Numbers values;          ///< Ascending, and within what the data allow.
        std::size_t usual = 0;   ///< The one nearest to what a plain run would use.
        std::size_t stride = 1;  ///< From a setting to that with the next value.
        std::string noun;        ///< "PCs"

        double value_in(std::size_t setting) const { return values[setting / stride % values.size()]; }
    };

    explicit Grid(const Setup& setup);

    const Setup& setup;
    Axis resolution;
    Axis dims;
    Axis k;

    std::array<const Axis*, 3> axes() const { return {&resolution, &dims, &k}; }
    std::size_t settings() const { return k.stride * k.values.size(); }
    std::size_t seeds() const { return setup.options.seeds.size(); }
    /// The default setting: the grid point nearest to what a plain run would use.
    std::size_t centre() const;
    /// The settings that differ from `centre` on this axis alone, itself included.
    Indices along(const Axis& axis) const;

    Run run(std::size_t setting) const;
    Indices seed_rows(std::size_t setting) const;
    /// For a position on the axis of resolutions.
    Indices subsample_rows(std::size_t position) const;

    /// "resolution 0.8, 30 PCs and 20 neighbours"
    std::string in_words(std::size_t setting) const;
    /// "resolution 0.2 to 2 and 10 to 50 PCs"
    std::string extent_in_words() const;
    /// The columns `resolution`, `dims` and `k`, with a row for each of `settings`.
    Table table(const Indices& settings) const;
};

/// What is kept of the runs at one setting. Only `consensus` has the size of the cells.
struct SettingSummary {
    Labels consensus;  ///< Only along the axis of resolutions.
    Indices sizes;
    std::vector<Recovery> recovery;
    double disagreement = 0;  ///< The mean of 1 − ARI.
    double cii = 0;
};

/// The tables `variance` and `anova`: how much is the settings, and how much the seed?
void report_variance(const Grid& grid, const RunSet& runs, std::span<const SettingSummary> settings, Result& result);

/// The tables `resolutions`, `tree` and `flow`, the short list, and each resolution's consensus in `cells`.
void report_resolutions(const Grid& grid, const RunSet& runs, std::span<const SettingSummary> settings, Result& result);

/// The `reseed run` that examines a setting further, for a POSIX shell. Empty if the input is not a file.
std::string follow_up_command(const Setup& setup, const Run& run);

}  // namespace reseed
