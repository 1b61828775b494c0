#include "reseed/io/sparse_rows.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "reseed/core/parallel.hpp"

namespace reseed {
namespace {

/// Sorts rows in linear time, by spreading them over all columns and collecting the ones that were touched.
class RowSorter {
public:
    explicit RowSorter(std::size_t width) : width_(width) {}

    /// Returns the new length.
    std::size_t sort(std::span<Index> columns, std::span<float> values) {
        Index rises = 0;
        Index falls = 0;
        for (std::size_t entry = 1; entry < columns.size(); ++entry) {
            rises += columns[entry] > columns[entry - 1] ? 1 : 0;
            falls += columns[entry] < columns[entry - 1] ? 1 : 0;
        }
        if (rises + 1 >= columns.size()) return columns.size();
        if (falls + 1 < columns.size()) return spread_and_collect(columns, values);
        std::ranges::reverse(columns);  // Cell Ranger's own order.
        std::ranges::reverse(values);
        return columns.size();
    }

private:
    std::size_t spread_and_collect(std::span<Index> columns, std::span<float> values) {
        sums_.resize(width_);
        touched_.resize((width_ + 63) / 64);
        for (std::size_t entry = 0; entry < columns.size(); ++entry) {
            sums_[columns[entry]] += values[entry];
            touched_[columns[entry] / 64] |= std::uint64_t{1} << (columns[entry] % 64);
        }
        std::size_t length = 0;
        for (std::size_t word = 0; word < touched_.size(); ++word) {
            for (std::uint64_t bits = std::exchange(touched_[word], 0); bits != 0; bits &= bits - 1) {
                columns[length] = word * 64 + std::countr_zero(bits);
                values[length] = std::exchange(sums_[columns[length]], 0.0F);
                ++length;
            }
        }
        return length;
    }

    std::size_t width_;
    std::vector<float> sums_;
    std::vector<std::uint64_t> touched_;
};

/// Returns the new length.
std::size_t drop_unwanted(std::span<Index> columns, std::span<float> values, std::span<const Index> new_column) {
    Index zeros = 0;
    for (const float value : values) zeros += value == 0 ? 1 : 0;
    if (zeros == 0 && new_column.empty()) return columns.size();
    std::size_t length = 0;
    for (std::size_t entry = 0; entry < columns.size(); ++entry) {
        const Index column = new_column.empty() ? columns[entry] : new_column[columns[entry]];
        const float value = values[entry];
        columns[length] = column;
        values[length] = value;
        length += column != kDroppedColumn && value != 0 ? 1 : 0;
    }
    return length;
}

}  // namespace

void tidy_rows(SparseMatrix& matrix, std::span<const Index> new_column) {
    std::vector<std::size_t>& offsets = matrix.offsets;
    std::vector<std::size_t> lengths(matrix.cells());
    parallel_for(lengths.size(), matrix.cells_holding(kEntriesInBlock), [&](std::size_t begin, std::size_t end) {
        RowSorter sorter(matrix.genes);
        for (std::size_t row = begin; row < end; ++row) {
            const std::span columns(matrix.columns.data() + offsets[row], offsets[row + 1] - offsets[row]);
            const std::span values(matrix.values.data() + offsets[row], columns.size());
            const std::size_t length = sorter.sort(columns, values);
            lengths[row] = drop_unwanted(columns.first(length), values.first(length), new_column);
        }
    });

    std::size_t kept = offsets.front();
    for (std::size_t row = 0; row < lengths.size(); ++row) {
        if (const std::size_t from = std::exchange(offsets[row], kept); from != kept) {
            std::memmove(matrix.columns.data() + kept, matrix.columns.data() + from, lengths[row] * sizeof(Index));
            std::memmove(matrix.values.data() + kept, matrix.values.data() + from, lengths[row] * sizeof(float));
        }
        kept += lengths[row];
    }
    offsets.back() = kept;
    matrix.columns.resize(kept);
    matrix.values.resize(kept);
}

CountMatrix renumber_genes(const CountMatrix& matrix, std::span<const Index> new_column, std::size_t genes) {
    const auto fill = [&](std::size_t begin, std::size_t end, RowPacker& packer) {
        SparseMatrix rows = unpacked(matrix, begin, end);
        rows.genes = genes;
        for (std::size_t entry = 0; entry < rows.values.size(); ++entry) {
            const Index column = new_column[rows.columns[entry]];
            rows.columns[entry] = column == kDroppedColumn ? 0 : column;
            if (column == kDroppedColumn) rows.values[entry] = 0;
        }
        tidy_rows(rows);
        for (std::size_t row = 0; row < rows.cells(); ++row) packer.add(rows.genes_of(row), rows.values_of(row));
    };
    return pack_in_blocks(matrix.cells(), matrix.cells_holding(kEntriesInBlock), genes, fill);
}

void append_row(SparseMatrix& matrix, std::span<const float> values) {
    std::size_t next = matrix.columns.size();
    matrix.columns.resize(next + values.size());
    matrix.values.resize(next + values.size());
    for (Index column = 0; column < values.size(); ++column) {
        matrix.columns[next] = column;
        matrix.values[next] = values[column];
        next += values[column] != 0 ? 1 : 0;
    }
    matrix.columns.resize(next);
    matrix.values.resize(next);
    matrix.offsets.push_back(next);
}

void sort_into_rows(SparseMatrix& matrix, std::span<const Index> rows, std::size_t row_count) {
    matrix.offsets = offsets_by_row(rows, row_count);
    parallel_each(2, [&](std::size_t job) {
        if (job == 0) matrix.columns = group_by_row(matrix.columns, rows, matrix.offsets);
        if (job == 1) matrix.values = group_by_row(matrix.values, rows, matrix.offsets);
    });
    tidy_rows(matrix);
}

Buffer<Index> expand_offsets(std::span<const std::size_t> offsets) {
    Buffer<Index> rows(offsets.back());
    for (Index row = 0; row + 1 < offsets.size(); ++row) {
        std::fill(rows.data() + offsets[row], rows.data() + offsets[row + 1], row);
    }
    return rows;
}

std::vector<std::size_t> offsets_by_row(std::span<const Index> rows, std::size_t row_count) {
    std::vector<std::size_t> offsets(row_count + 1);
    for (const Index row : rows) ++offsets[row + 1];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    return offsets;
}

}  // namespace reseed
