#include "reseed/io/processed_values.hpp"

#include <algorithm>
#include <cmath>

#include "reseed/core/elementary.hpp"
#include "reseed/core/errors.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/io/names.hpp"

namespace reseed {
namespace {

/// A largest value that is round, and that several entries share, is where they were clipped.
double limit_of(const SparseMatrix& scaled) {
    const float largest = std::ranges::max(scaled.values);
    return std::fmod(largest, 0.5F) == 0 && std::ranges::count(scaled.values, largest) > 1 ? largest : 0;
}

/// All of them, if none is marked.
Texts marked_variable(const Records& records) {
    const Column* marks = records.gene_columns.find("highly_variable");
    Texts genes;
    for (std::size_t gene = 0; marks != nullptr && gene < marks->size(); ++gene) {
        if (marks->text(gene) == "true") genes.push_back(records.genes[gene]);
    }
    return genes.empty() ? records.genes : genes;
}

Numbers size_factors_of(const Candidate& logs, const Dataset& dataset) {
    const Expression& counts = dataset.expression.value();
    const Texts names = logs.features().names;
    const Texts variable = ids_as_names(marked_variable(dataset.records), counts);
    const NameIndex in_variable(variable);
    const NameIndex in_counts(counts.genes);
    Indices columns;
    Indices genes;
    for (Index column = 0; column < std::min(names.size(), logs.matrix.columns); ++column) {
        if (in_variable.find(names[column]) == kNoRow || in_counts.find(names[column]) == kNoRow) continue;
        columns.push_back(column);
        genes.push_back(in_counts.find(names[column]));
    }
    if (columns.empty() || logs.matrix.cells != counts.matrix.cells()) return {};

    const CountMatrix values = to_counts(logs.matrix, logs.name, columns);
    Numbers factors(values.cells(), kMissingNumber);
    parallel_for(values.cells(), 1024, [&](std::size_t begin, std::size_t end) {
        CellReader logged(values, end);
        CellReader counted(counts.matrix, end);
        for (std::size_t cell = begin; cell < end; ++cell) {
            if (values.entries_of(cell) == 0) continue;
            const Index gene = genes[logged.genes_of(cell).front()];
            const auto own = counted.genes_of(cell);
            const auto found = std::ranges::lower_bound(own, gene);
            if (found == own.end() || *found != gene) continue;
            factors[cell] = (portable::exp(static_cast<double>(logged.values_of(cell).front())) - 1) /
                            counted.values_of(cell)[found - own.begin()];
        }
    });
    return factors;
}

}  // namespace

void read_processed_values(Dataset& dataset, std::span<const Candidate> candidates) {
    for (const Candidate& candidate : candidates) {
        try {
            const CountMatrix sample = first_lines(candidate.matrix, candidate.name);
            const ValueKind kind = judge_values(sample);
            if (kind == ValueKind::scaled && dataset.scaled_limit == 0)
                dataset.scaled_limit = limit_of(unpacked(sample));
            if (kind == ValueKind::log_normalized && dataset.size_factors.empty())
                dataset.size_factors = size_factors_of(candidate, dataset);
        } catch (const InputError&) {
            continue;  // These are only hints, and the PCs decide.
        }
    }
}

}  // namespace reseed
