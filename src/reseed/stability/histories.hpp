// Runs in the form that the analyses read: cells that have the same label in every run (a history) are counted
// once, and so are runs that give the same partition. Clusters are numbered by first appearance, so that nothing
// computed from here on can depend on what a run called them.
#pragma once

#include <functional>

#include "reseed/stability/contingency.hpp"

namespace reseed {

struct Histories {
    Labels of_cell;  ///< Histories are numbered by first appearance.
    Indices cells;   ///< The number of cells with each history.

    std::vector<BoundedLabels> partitions;  ///< The distinct ones, by first appearance, with a label a history.
    Indices of_run;                         ///< Each run's partition.
    Indices repeats;                        ///< The number of runs that give each partition.
    std::vector<Labels> own_labels;         ///< By run: what it called each cluster of its partition.

    Labels reference;  ///< The fixed reference, if there is one, with a label a history and its own numbers.

    std::size_t runs() const { return of_run.size(); }

    /// Turns a value a history into a value a cell.
    template <class Values>
    Values per_cell(const Values& values) const {
        Values spread;
        spread.reserve(of_cell.size());
        for (const Label history : of_cell) spread.push_back(values[history]);
        return spread;
    }
};

/// `reference` is a clustering to judge in place of the runs' consensus, or empty.
Histories find_histories(const Partitions& runs, LabelView reference = {});

/// For each distinct partition, the table of `groups` (a label a cell, such as its sample) against it.
std::vector<Contingency> tabulate_groups(const Histories& histories, LabelView groups);

/// A value for each pair of items, an item and itself included, in either order.
template <class Value>
class Triangle {
public:
    Triangle() = default;
    explicit Triangle(std::size_t items) : values_(items * (items + 1) / 2) {}

    Value& operator()(std::size_t a, std::size_t b) { return values_[position(a, b)]; }
    const Value& operator()(std::size_t a, std::size_t b) const { return values_[position(a, b)]; }

private:
    static std::size_t position(std::size_t a, std::size_t b) {
        return a < b ? b * (b + 1) / 2 + a : a * (a + 1) / 2 + b;
    }

    std::vector<Value> values_;
};

/// `value(first, second)` for each pair of runs, in the order (0, 1), (0, 2), (1, 2), (0, 3), …
std::vector<double> over_run_pairs(std::size_t runs, const std::function<double(std::size_t, std::size_t)>& value);

}  // namespace reseed
