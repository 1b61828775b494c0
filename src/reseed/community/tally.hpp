#pragma once

#include <span>
#include <vector>

#include "reseed/core/labels.hpp"

namespace reseed {

/// Totals positive weights by label, and lists the labels in order of first encounter.
template <class Weight>
class Tally {
public:
    /// Makes room for the labels below `bound`.
    void allow(std::size_t bound) {
        if (bound < met_.size()) return;
        totals_.resize(bound);
        met_.resize(bound + 1);
    }

    template <class Addend>
    void add(Label label, Addend weight) {
        // Whether a label is new cannot be predicted, so it is written down either way.
        met_[count_] = label;
        count_ += totals_[label] == Weight{};
        totals_[label] += weight;
    }

    LabelView labels() const { return {met_.data(), count_}; }
    Weight operator[](Label label) const { return totals_[label]; }

    void clear() {
        for (const Label label : labels()) totals_[label] = {};
        count_ = 0;
    }

private:
    std::vector<Weight> totals_;
    Labels met_;
    std::size_t count_ = 0;
};

}  // namespace reseed
