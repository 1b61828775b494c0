#include "reseed/pipeline/gram.hpp"

#include <algorithm>
#include <numeric>

#include "reseed/pipeline/dense_simd.hpp"
#include "reseed/pipeline/ordered_sums.hpp"

namespace reseed {
namespace {

constexpr std::size_t kBatchBytes = 800'000;  // What stays in a core's own cache.
constexpr double kCommonShare = 0.15;
constexpr std::size_t kProductParts = 16;

// The lower triangle of a symmetric matrix in panels of equally long rows, with half of each diagonal entry.
class SymmetricPanels {
public:
    explicit SymmetricPanels(std::size_t size) : size_(padded_to_lanes(size)), entries_(start_of(size_), 0.0) {}

    double* row(std::size_t row) { return entries_.data() + start_of(row); }

    Numbers multiply(std::span<const double> x) const {
        const std::size_t panels = size_ / kPanelRows;
        return ordered_sums<double>(panels, kProductParts, size_, [&](std::size_t item, double* sums) {
            const std::size_t first_row = (panels - 1 - item) * kPanelRows;
            add_panel_product(entries_.data() + start_of(first_row), first_row + kPanelRows, x.data(), sums);
        });
    }

private:
    static std::size_t start_of(std::size_t row) {
        const std::size_t panel = row / kPanelRows;
        return (panel * kPanelRows / 2 + row % kPanelRows) * (panel + 1) * kPanelRows;
    }

    std::size_t size_;
    Buffer<double> entries_;
};

// Columns that occur in many cells, for which vector arithmetic on zeros beats scattered sums without them.
// Which they are changes no result, so the first cells suffice to choose them.
struct CommonColumns {
    explicit CommonColumns(const PcaOperator& matrix) : before(matrix.columns() + 1) {
        const SparseRows sample = matrix.rows(0, std::min<std::size_t>(matrix.cells, 512));
        Indices occurrences(matrix.columns());
        for (const Index column : sample.columns) ++occurrences[column];
        for (Index column = 0; column < occurrences.size(); ++column) {
            if (occurrences[column] > kCommonShare * sample.size()) columns.push_back(column);
            before[column + 1] = static_cast<Index>(columns.size());
        }
    }

    bool has(std::size_t column) const { return before[column + 1] > before[column]; }
    std::size_t stride() const { return padded_to_lanes(columns.size()); }

    Indices columns;
    Indices before;  // For each column, how many common ones precede it.
};

// Some cells' rows, split into a dense part for the common columns and a sparse one, and indexed by column.
class RowBatch {
public:
    RowBatch() = default;

    RowBatch(const SparseRows& rows, const CommonColumns& common)
        : stride_(common.stride()),
          dense_(rows.size() * stride_, 0.0),
          starts_(common.before.size() + 1),
          rows_(rows.values.size()),
          rare_end_(rows.values.size()),
          factors_(rows.values.size()) {
        for (const Index column : rows.columns) ++starts_[column + 2];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (Index row = 0; row < rows.size(); ++row) {
            for (std::size_t entry = rows.offsets[row]; entry < rows.offsets[row + 1]; ++entry) {
                const Index column = rows.columns[entry];
                const Index place = starts_[column + 1]++;
                rows_[place] = row;
                factors_[place] = rows.values[entry];
                if (common.has(column)) {
                    dense_[row * stride_ + common.before[column]] = rows.values[entry];
                } else {
                    rare_.columns.push_back(column);
                    rare_.values.push_back(rows.values[entry]);
                    rare_end_[place] = static_cast<Index>(rare_.values.size());
                }
            }
            rare_.offsets.push_back(rare_.values.size());
        }
    }

    // Adds the products of `column` with the first common columns.
    void add_common_products(std::size_t column, std::span<double> sums) const {
        const std::size_t first = starts_[column];
        add_scaled_rows(sums, std::span(factors_).subspan(first, starts_[column + 1] - first), rows_.data() + first,
                        dense_.data(), stride_);
    }

    // Adds the products of the rare `column` with the rare columns up to it.
    void add_rare_products(std::size_t column, double* sums) const {
        for (std::size_t place = starts_[column]; place < starts_[column + 1]; ++place) {
            const double factor = factors_[place];
            for (std::size_t other = rare_.offsets[rows_[place]]; other < rare_end_[place]; ++other) {
                sums[rare_.columns[other]] += factor * rare_.values[other];
            }
        }
    }

private:
    std::size_t stride_ = 0;
    Buffer<double> dense_;
    SparseRows rare_;
    Indices starts_;  // Of each column's entries in the three arrays below.
    Buffer<Index> rows_;
    Buffer<Index> rare_end_;  // Just past the entry itself in `rare_`.
    Buffer<double> factors_;
};

// Each sum grows in cell order. Working on one column's sums at a time keeps them in the nearest cache.
class GramSums {
public:
    explicit GramSums(const CommonColumns& common)
        : common_(common),
          columns_(common.before.size() - 1),
          gram_(columns_),
          with_common_(columns_ * common.stride(), 0.0) {}

    void add(const RowBatch& batch) {
        parallel_for(columns_, 32, [&](std::size_t begin, std::size_t end) {
            for (std::size_t column = begin; column < end; ++column) {
                batch.add_common_products(column, {with_common(column), padded_to_lanes(partners(column))});
                if (!common_.has(column)) batch.add_rare_products(column, gram_.row(column));
            }
        });
    }

    SymmetricPanels finish() && {
        for (std::size_t column = 0; column < columns_; ++column) {
            for (std::size_t slot = 0; slot < partners(column); ++slot) {
                const std::size_t other = common_.columns[slot];
                gram_.row(std::max(column, other))[std::min(column, other)] = with_common(column)[slot];
            }
            gram_.row(column)[column] /= 2;
        }
        return std::move(gram_);
    }

private:
    double* with_common(std::size_t column) { return with_common_.data() + column * common_.stride(); }
    std::size_t partners(std::size_t column) const {
        return common_.has(column) ? common_.before[column + 1] : common_.columns.size();
    }

    const CommonColumns& common_;
    std::size_t columns_;
    SymmetricPanels gram_;
    Buffer<double> with_common_;
};

}  // namespace

MatrixProduct gram_product(const PcaOperator& matrix) {
    const CommonColumns common(matrix);
    const std::size_t batch_cells =
        std::max<std::size_t>(kBatchBytes / (8 * common.stride() + 8 * matrix.nonzeros / matrix.cells), 64);
    const std::size_t round_cells = batch_cells * thread_count();
    GramSums sums(common);
    for (std::size_t first = 0; first < matrix.cells; first += round_cells) {
        const std::size_t cells = std::min(round_cells, matrix.cells - first);
        std::vector<RowBatch> batches((cells + batch_cells - 1) / batch_cells);
        parallel_for(cells, batch_cells, [&](std::size_t begin, std::size_t end) {
            batches[begin / batch_cells] = RowBatch(matrix.rows(first + begin, first + end), common);
        });
        for (const RowBatch& batch : batches) sums.add(batch);
    }
    return [gram = std::move(sums).finish()](std::span<const double> x) { return gram.multiply(x); };
}

std::size_t gram_memory(std::size_t genes, double density) {
    constexpr double kDensityOfCommon = 0.4;  // In real counts it is higher, and so they are fewer.
    const auto common = static_cast<std::size_t>(std::min(1.0, density / kDensityOfCommon) * genes);
    return sizeof(double) * genes * (genes / 2 + common);
}

MatrixProduct two_step_product(const PcaOperator& matrix) {
    return [rows = matrix.rows(0, matrix.cells)](std::span<const double> x) {
        return ordered_sums<double>(rows.size(), kProductParts, x.size(), [&](std::size_t row, double* sums) {
            const std::size_t begin = rows.offsets[row];
            const std::size_t end = rows.offsets[row + 1];
            double along = 0;
            for (std::size_t entry = begin; entry < end; ++entry) along += rows.values[entry] * x[rows.columns[entry]];
            for (std::size_t entry = begin; entry < end; ++entry)
                sums[rows.columns[entry]] += rows.values[entry] * along;
        });
    };
}

}  // namespace reseed
