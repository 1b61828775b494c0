#include "reseed/pipeline/scale.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <limits>

#include "reseed/pipeline/normalize.hpp"
#include "reseed/pipeline/ordered_sums.hpp"

namespace reseed {
namespace {

constexpr double kMostDeviations = 10;
constexpr Index kUnusedGene = std::numeric_limits<Index>::max();

// Most of a cell's counts are the same few small numbers, whose logarithms are worth remembering.
class CellLogarithms {
public:
    explicit CellLogarithms(double total) : total_(total) {}

    double of(float count) {
        const auto slot = static_cast<std::size_t>(std::min(count, static_cast<float>(kSlots - 1)));
        if (counts_[slot] != count) {
            counts_[slot] = count;
            logarithms_[slot] = log_normalize(count, total_);
        }
        return logarithms_[slot];
    }

private:
    static constexpr std::size_t kSlots = 32;
    double total_;
    std::array<float, kSlots> counts_{};
    std::array<double, kSlots> logarithms_{};
};

}  // namespace

ScaledGenes::ScaledGenes(const SparseMatrix& counts, Indices genes) : counts_(counts), totals_(cell_totals(counts)) {
    std::ranges::sort(genes);
    use_genes(genes);
    std::atomic<std::size_t> nonzeros = 0;
    const auto moments = sum_over_cells<Moments>(counts, genes.size(), [&](std::size_t cell, Moments* sums) {
        SparseRows row;
        append_normalized(cell, row);
        for (std::size_t entry = 0; entry < row.values.size(); ++entry) sums[row.columns[entry]].add(row.values[entry]);
        nonzeros += row.values.size();
    });
    nonzeros_ = nonzeros;

    Indices varying;
    for (std::size_t column = 0; column < genes.size(); ++column) {
        const double deviation = std::sqrt(moments[column].variance(cells()));
        if (deviation == 0) continue;
        varying.push_back(genes[column]);
        inverse_deviations_.push_back(1 / deviation);
        shifts_.push_back(moments[column].mean(cells()) / deviation);
    }
    use_genes(varying);
}

void ScaledGenes::use_genes(const Indices& genes) {
    column_of_gene_.assign(counts_.genes, kUnusedGene);
    for (Index column = 0; column < genes.size(); ++column) column_of_gene_[genes[column]] = column;
}

void ScaledGenes::append_normalized(std::size_t cell, SparseRows& rows) const {
    const auto genes = counts_.genes_of(cell);
    const auto counts = counts_.values_of(cell);
    // Whether a gene is used cannot be predicted, so the entries are picked without a branch.
    thread_local Indices picked;
    picked.resize(std::max(picked.size(), genes.size()));
    Index* entries = picked.data();
    std::size_t used = 0;
    for (std::size_t entry = 0; entry < genes.size(); ++entry) {
        entries[used] = static_cast<Index>(entry);
        used += column_of_gene_[genes[entry]] != kUnusedGene ? 1 : 0;
    }

    const std::size_t first = rows.values.size();
    rows.columns.resize(first + used);
    rows.values.resize(first + used);
    CellLogarithms logarithms(totals_[cell]);
    for (std::size_t i = 0; i < used; ++i) {
        rows.columns[first + i] = column_of_gene_[genes[entries[i]]];
        rows.values[first + i] = logarithms.of(counts[entries[i]]);
    }
}

SparseRows ScaledGenes::rows(std::size_t begin, std::size_t end) const {
    SparseRows rows;
    const std::size_t expected = (nonzeros_ / cells() + 2) * (end - begin) * 5 / 4;
    rows.columns.reserve(expected);
    rows.values.reserve(expected);
    for (std::size_t cell = begin; cell < end; ++cell) {
        append_normalized(cell, rows);
        for (std::size_t entry = rows.offsets.back(); entry < rows.values.size(); ++entry) {
            const Index column = rows.columns[entry];
            rows.values[entry] =
                std::min(rows.values[entry] * inverse_deviations_[column], kMostDeviations + shifts_[column]);
        }
        rows.columns.push_back(static_cast<Index>(genes()));
        rows.values.push_back(1);
        rows.offsets.push_back(rows.values.size());
    }
    return rows;
}

}  // namespace reseed
