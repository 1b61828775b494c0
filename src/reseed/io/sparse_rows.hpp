// Steps that bring compressed rows into the form that `SparseMatrix` promises, with little memory beside the result.
#pragma once

#include <span>
#include <vector>

#include "reseed/core/count_matrix.hpp"

namespace reseed {

/// Sorts each row, sums repeats and drops zeros. Given `new_column` (ascending, but for
/// `kDroppedColumn`), it renumbers the columns too. All must be below `matrix.genes`, which is left as it is.
void tidy_rows(SparseMatrix& matrix, std::span<const Index> new_column = {});

/// Moves each gene to its `new_column` among `genes`, in any order, or drops it. Those that meet are summed.
CountMatrix renumber_genes(const CountMatrix& matrix, std::span<const Index> new_column, std::size_t genes);

/// Adds the non-zeros of `values` as a row.
void append_row(SparseMatrix& matrix, std::span<const float> values);

/// Gives rows to a matrix that has only `columns` and `values`, in any order, and tidies them.
void sort_into_rows(SparseMatrix& matrix, std::span<const Index> rows, std::size_t row_count);

/// The row of each entry.
Buffer<Index> expand_offsets(std::span<const std::size_t> offsets);

/// The offsets of entries once they are grouped by their `rows`.
std::vector<std::size_t> offsets_by_row(std::span<const Index> rows, std::size_t row_count);

/// `entries` grouped by their `rows`, and otherwise in order.
template <class Value>
Buffer<Value> group_by_row(const Buffer<Value>& entries, std::span<const Index> rows,
                           std::vector<std::size_t> offsets) {
    Buffer<Value> grouped(entries.size());
    for (std::size_t entry = 0; entry < entries.size(); ++entry) grouped[offsets[rows[entry]]++] = entries[entry];
    return grouped;
}

}  // namespace reseed
