// Seeded runs for the tests of the analyses.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "reseed/core/labels.hpp"
#include "reseed/core/random.hpp"
#include "reseed/core/table.hpp"

namespace reseed {

inline Partitions views_of(const std::vector<Labels>& runs) { return {runs.begin(), runs.end()}; }

/// {{0, 3}, {1, 2}} is 0 0 0 1 1.
inline Labels in_blocks(std::initializer_list<std::pair<Label, std::size_t>> blocks) {
    Labels labels;
    for (const auto& [label, size] : blocks) labels.insert(labels.end(), size, label);
    return labels;
}

inline Labels random_labels(std::size_t cells, std::size_t clusters, Random& random) {
    Labels labels(cells);
    for (Label& label : labels) label = static_cast<Label>(random.below(clusters));
    return labels;
}

struct NoisyRunOptions {
    std::size_t runs = 12;
    std::size_t cells = 300;
    std::size_t clusters = 6;
    double absent = 0;
};

/// Versions of one partition that merge, split and scatter its clusters. Some runs repeat the one before.
inline std::vector<Labels> noisy_runs(std::uint64_t seed, const NoisyRunOptions& options = {}) {
    Random random{seed};
    const Labels truth = random_labels(options.cells, options.clusters, random);
    std::vector<Labels> runs;
    while (runs.size() < options.runs) {
        Labels run = truth;
        const Labels chosen = random_labels(2, 2 * options.clusters, random);
        for (std::size_t cell = 0; cell < run.size(); ++cell) {
            if (run[cell] == chosen[0]) run[cell] = 0;
            if (run[cell] == chosen[1] && cell % 2 == 0) run[cell] = static_cast<Label>(options.clusters);
            if (random.uniform() < 0.04) run[cell] = static_cast<Label>(random.below(options.clusters));
            if (random.uniform() < options.absent) run[cell] = kAbsent;
        }
        runs.push_back(runs.size() % 4 == 3 ? runs.back() : run);
    }
    return runs;
}

/// The same partitions under other numbers, with some left unused.
inline std::vector<Labels> renamed_runs(std::vector<Labels> runs, Random random) {
    for (Labels& run : runs) {
        Indices names = all_indices(2 * label_bound(run));
        random.shuffle(names);
        for (Label& label : run) label = label == kAbsent ? kAbsent : static_cast<Label>(names[label]);
    }
    return runs;
}

}  // namespace reseed
