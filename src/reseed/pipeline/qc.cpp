#include "reseed/pipeline/qc.hpp"

#include <strings.h>

#include <algorithm>

#include "reseed/core/parallel.hpp"
#include "reseed/pipeline/ordered_sums.hpp"

namespace reseed {
namespace {

constexpr std::size_t kFewestFeatures = 200;
constexpr std::size_t kMostFeatures = 5000;
constexpr Index kFewestCells = 3;
constexpr double kMostMitoPercent = 20;

enum QcStatus : std::uint8_t { kKept, kTooFewGenes, kTooManyGenes, kMitochondrial };

bool has_enough_genes(const SparseMatrix& counts, std::size_t cell) {
    return counts.genes_of(cell).size() >= kFewestFeatures;
}

Indices widespread_genes(const SparseMatrix& counts) {
    const Indices cells_of_gene = sum_over_cells<Index>(counts, counts.genes, [&](std::size_t cell, Index* sums) {
        if (!has_enough_genes(counts, cell)) return;
        for (const Index gene : counts.genes_of(cell)) ++sums[gene];
    });
    Indices genes = all_indices(counts.genes);
    std::erase_if(genes, [&](Index gene) { return cells_of_gene[gene] < kFewestCells; });
    return genes;
}

// Seurat matches names after turning "_" and "|" into "-".
bool is_mitochondrial(const std::string& gene) {
    return strncasecmp(gene.c_str(), "MT", 2) == 0 && gene.find_first_of("-_|") == 2;
}

void measure_cells(const Expression& expression, QcResult& result) {
    const SparseMatrix& matrix = expression.matrix;
    enum Kind : std::uint8_t { dropped, nuclear, mitochondrial };
    std::vector<Kind> kinds(matrix.genes, dropped);
    for (const Index gene : result.genes)
        kinds[gene] = is_mitochondrial(expression.genes[gene]) ? mitochondrial : nuclear;

    result.counts = result.features = result.mito_share = Numbers(matrix.cells());
    parallel_for(matrix.cells(), 512, [&](std::size_t begin, std::size_t end) {
        for (std::size_t cell = begin; cell < end; ++cell) {
            double total = 0;
            double mito = 0;
            std::size_t features = 0;
            for (std::size_t entry = matrix.offsets[cell]; entry < matrix.offsets[cell + 1]; ++entry) {
                const Kind kind = kinds[matrix.columns[entry]];
                if (kind == dropped) continue;
                ++features;
                total += matrix.values[entry];
                if (kind == mitochondrial) mito += matrix.values[entry];
            }
            result.counts[cell] = total;
            result.features[cell] = static_cast<double>(features);
            result.mito_share[cell] = total > 0 ? mito / total : 0;
        }
    });
}

QcStatus judge_cell(const SparseMatrix& counts, const QcResult& measured, std::size_t cell, QcPreset preset) {
    if (preset == QcPreset::none) return kKept;
    if (!has_enough_genes(counts, cell)) return kTooFewGenes;
    if (preset == QcPreset::basic) return kKept;
    if (measured.features[cell] <= kFewestFeatures) return kTooFewGenes;
    if (measured.features[cell] >= kMostFeatures) return kTooManyGenes;
    return measured.mito_share[cell] * 100 < kMostMitoPercent ? kKept : kMitochondrial;
}

}  // namespace

QcResult quality_control(const Expression& expression, QcPreset preset) {
    const SparseMatrix& counts = expression.matrix;
    QcResult result;
    result.genes = preset == QcPreset::none ? all_indices(counts.genes) : widespread_genes(counts);
    measure_cells(expression, result);
    result.status.levels = {"kept", "too few genes", "too many genes", "mitochondrial"};
    for (Index cell = 0; cell < counts.cells(); ++cell) {
        result.status.codes.push_back(judge_cell(counts, result, cell, preset));
        if (result.status.codes.back() == kKept) result.cells.push_back(cell);
    }
    return result;
}

}  // namespace reseed
