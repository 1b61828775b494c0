// An input made ready for runs: read, joined, filtered and embedded, with the settings to use.
#pragma once

#include <optional>

#include "reseed/app/options.hpp"
#include "reseed/app/result.hpp"
#include "reseed/core/dataset.hpp"
#include "reseed/experiment/origin.hpp"

namespace reseed {

struct Setup {
    Options options;
    Texts inputs;  ///< As the user named them; empty for data in memory.
    Dataset data;  ///< The analysed cells only.
    Origin origin;
    /// The settings, from the options or the stored clustering. In `sweep`, those that a plain `run` would use.
    Run base;
    std::optional<Factor> stored_labels;  ///< Set if the settings are those of a stored clustering.

    /// The largest usable `dims` and `k`. `base` is within them.
    int most_dims() const;
    int most_neighbors() const;
};

/// A command that makes runs is a plan, and an analysis of the runs that come back in the plan's order.
/// `analyse` finds in the result the tables `labels`, `runs` (a row a run) and `cells` (a row an analysed cell).
struct Design {
    Plan (*plan)(const Setup& setup, Result& result);
    void (*analyse)(const Setup& setup, const RunSet& runs, Result& result);
};

}  // namespace reseed
