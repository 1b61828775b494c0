#include "reseed/stability/histories.hpp"

#include <algorithm>
#include <unordered_map>

#include "reseed/core/hash.hpp"
#include "reseed/core/parallel.hpp"

namespace reseed {
namespace {

/// Groups of cells, each known by its first cell.
struct CellGroups {
    Labels of_cell;
    Indices founders;
};

/// Divides each group by `labels`. Cells that agree with their founder stay, and only the others are looked up.
void divide_groups(CellGroups& groups, LabelView labels) {
    Labels expected;
    for (const Index founder : groups.founders) expected.push_back(labels[founder]);
    std::unordered_map<std::uint64_t, Label> offshoots;
    for (Index cell = 0; cell < labels.size(); ++cell) {
        Label& group = groups.of_cell[cell];
        if (labels[cell] == expected[group]) continue;
        const std::uint64_t key = static_cast<std::uint64_t>(group) << 32 | static_cast<Index>(labels[cell]);
        const auto [offshoot, is_new] = offshoots.try_emplace(key, static_cast<Label>(groups.founders.size()));
        if (is_new) groups.founders.push_back(cell);
        group = offshoot->second;
    }
}

Labels labels_at(LabelView labels, const Indices& cells) {
    Labels picked(cells.size());
    for (std::size_t position = 0; position < cells.size(); ++position) picked[position] = labels[cells[position]];
    return picked;
}

void add_partitions(const Partitions& runs, const Indices& founders, Histories& histories) {
    std::vector<BoundedLabels> renamed(runs.size());
    std::vector<std::string> hashes(runs.size());
    histories.own_labels.resize(runs.size());
    parallel_each(runs.size(), [&](std::size_t run) {
        const Labels own = labels_at(runs[run], founders);
        renamed[run] = BoundedLabels(relabel_by_first_appearance(own));
        hashes[run] = hash_values(renamed[run].labels);
        Labels& names = histories.own_labels[run];
        for (std::size_t history = 0; history < own.size(); ++history) {
            if (renamed[run].labels[history] == std::ssize(names)) names.push_back(own[history]);
        }
    });
    std::unordered_map<std::string, Index> known;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        const auto [partition, is_new] = known.try_emplace(hashes[run], static_cast<Index>(known.size()));
        if (is_new) histories.partitions.push_back(std::move(renamed[run]));
        histories.of_run.push_back(partition->second);
    }
    histories.repeats.resize(known.size());
    for (const Index partition : histories.of_run) ++histories.repeats[partition];
}

}  // namespace

Histories find_histories(const Partitions& runs, LabelView reference) {
    const std::size_t cells = runs.empty() ? 0 : runs.front().size();
    CellGroups groups{Labels(cells, 0), Indices(cells == 0 ? 0 : 1, 0)};
    for (const LabelView run : runs) {
        check_cancelled();
        divide_groups(groups, run);
    }
    if (!reference.empty()) divide_groups(groups, reference);
    std::ranges::sort(groups.founders);

    Histories histories{.of_cell = relabel_by_first_appearance(groups.of_cell),
                        .cells = Indices(groups.founders.size())};
    for (const Label history : histories.of_cell) ++histories.cells[history];
    add_partitions(runs, groups.founders, histories);
    if (!reference.empty()) histories.reference = labels_at(reference, groups.founders);
    return histories;
}

std::vector<Contingency> tabulate_groups(const Histories& histories, LabelView groups) {
    std::vector<Contingency> tables(histories.partitions.size());
    parallel_each(tables.size(), [&](std::size_t partition) {
        tables[partition] = tabulate(groups, histories.per_cell(histories.partitions[partition].labels));
    });
    return tables;
}

std::vector<double> over_run_pairs(std::size_t runs, const std::function<double(std::size_t, std::size_t)>& value) {
    std::vector<double> values;
    for (std::size_t second = 1; second < runs; ++second) {
        for (std::size_t first = 0; first < second; ++first) values.push_back(value(first, second));
    }
    return values;
}

}  // namespace reseed
