// Seurat's ScaleData: z = min(10, (y − mean) / sd) of each gene's log-normalised values y.
//
// Z is dense, but all the cells without a gene share one value of it. So Z = S − 1·shiftsᵀ with S as sparse as
// the counts, and rows of S are made on demand. Each ends with a 1 in an extra column, which carries the shifts.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "reseed/core/matrix.hpp"
#include "reseed/core/table.hpp"

namespace reseed {

struct SparseRows {
    std::vector<std::size_t> offsets{0};
    Buffer<Index> columns;
    Buffer<double> values;

    std::size_t size() const { return offsets.size() - 1; }
};

class ScaledGenes {
public:
    /// Keeps those of the distinct `genes` that vary, in ascending order. `counts` must outlive this.
    ScaledGenes(const SparseMatrix& counts, Indices genes);

    std::size_t cells() const { return counts_.cells(); }
    std::size_t genes() const { return shifts_.size(); }
    std::size_t nonzeros() const { return nonzeros_; }
    const Numbers& shifts() const { return shifts_; }

    /// The rows of [S 1] for the cells from `begin` to `end`.
    SparseRows rows(std::size_t begin, std::size_t end) const;

private:
    void use_genes(const Indices& genes);
    void append_normalized(std::size_t cell, SparseRows& rows) const;

    const SparseMatrix& counts_;
    Numbers totals_;
    Indices column_of_gene_;
    Numbers inverse_deviations_;
    Numbers shifts_;
    std::size_t nonzeros_ = 0;
};

}  // namespace reseed
