// An input made ready for runs: read, joined, filtered and embedded, with the settings to use.
#pragma once

#include <optional>

#include "reseed/app/input/roster.hpp"
#include "reseed/app/options.hpp"
#include "reseed/app/result.hpp"
#include "reseed/core/dataset.hpp"
#include "reseed/experiment/origin.hpp"
#include "reseed/experiment/store.hpp"

namespace reseed {

/// `origin` points into `data`, so a prepared Setup stays where it is.
struct Setup {
    Options options;
    Texts inputs;  ///< As the user named them; empty for data in memory.
    Dataset data;  ///< The analysed cells only.
    Roster roster;
    Origin origin;
    std::string embedding_name;  ///< Of a supplied embedding; empty if it was computed, or if there is none.
    std::string graph_name;      ///< Of `origin.graph`.
    /// The settings, from the options or the stored clustering. In `sweep`, those that a plain `run` would use.
    Run base;
    std::optional<Factor> stored_labels;  ///< Set if the settings are those of a stored clustering.

    /// The largest usable `dims` and `k`. `base` is within them.
    int most_dims() const;
    int most_neighbors() const;
    bool starts_from_counts() const { return origin.graph == nullptr && embedding_name.empty(); }
};

/// Given `options`, `data` and `roster`, decides where the pipeline starts, with which cells and which settings.
void choose_start(Setup& setup, Result& result);

/// Computes the principal components of the counts, or finds them in the store.
void embed_setup(Setup& setup, const Store& store, Result& result);

/// Brings `base` within what the data allow, with a notice.
void clamp_settings(Setup& setup, Result& result);

}  // namespace reseed
