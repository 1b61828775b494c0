#include "reseed/pipeline/gram.hpp"

#include <algorithm>
#include <numeric>

#include "reseed/pipeline/dense_simd.hpp"
#include "reseed/pipeline/ordered_sums.hpp"

namespace reseed {
namespace {

constexpr std::size_t kBatchEntries = 50'000;  // With their index by column, these fit in a core's own cache.
constexpr std::size_t kProductParts = 16;

// The lower triangle of a symmetric matrix in panels of equally long rows, with half of each diagonal entry.
class Triangle {
public:
    explicit Triangle(std::size_t size) : size_(padded_to_lanes(size)), entries_(start_of(size_), 0.0) {}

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

// Some cells' rows, and where each column occurs in them.
struct RowBatch {
    struct Place {
        Index row_start;
        Index entry;
    };
    SparseRows rows;
    Indices starts;
    Buffer<Place> places;
};

RowBatch index_by_column(SparseRows rows, std::size_t columns) {
    RowBatch batch{.starts = Indices(columns + 2)};
    for (const Index column : rows.columns) ++batch.starts[column + 2];
    std::partial_sum(batch.starts.begin(), batch.starts.end(), batch.starts.begin());
    batch.places.resize(rows.columns.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const auto row_start = static_cast<Index>(rows.offsets[row]);
        for (Index entry = row_start; entry < rows.offsets[row + 1]; ++entry) {
            batch.places[batch.starts[rows.columns[entry] + 1]++] = {row_start, entry};
        }
    }
    batch.rows = std::move(rows);
    return batch;
}

// Working on one row of the triangle at a time keeps its scattered sums in the nearest cache.
void add_batch_to_row(const RowBatch& batch, std::size_t column, double* sums) {
    const Index* columns = batch.rows.columns.data();
    const double* values = batch.rows.values.data();
    for (std::size_t place = batch.starts[column]; place < batch.starts[column + 1]; ++place) {
        const auto [row_start, entry] = batch.places[place];
        const double factor = values[entry];
#pragma GCC unroll 4
        for (std::size_t other = row_start; other < entry; ++other) sums[columns[other]] += factor * values[other];
        sums[column] += factor * factor / 2;
    }
}

}  // namespace

MatrixProduct gram_product(const ScaledGenes& scaled) {
    const std::size_t columns = scaled.genes() + 1;
    const std::size_t batch_cells = std::max<std::size_t>(kBatchEntries / (scaled.nonzeros() / scaled.cells() + 1), 64);
    const std::size_t round_cells = batch_cells * thread_count();
    Triangle gram(columns);
    for (std::size_t first = 0; first < scaled.cells(); first += round_cells) {
        const std::size_t cells = std::min(round_cells, scaled.cells() - first);
        std::vector<RowBatch> batches((cells + batch_cells - 1) / batch_cells);
        parallel_for(cells, batch_cells, [&](std::size_t begin, std::size_t end) {
            batches[begin / batch_cells] = index_by_column(scaled.rows(first + begin, first + end), columns);
        });
        for (const RowBatch& batch : batches) {
            parallel_for(columns, 32, [&](std::size_t begin, std::size_t end) {
                for (std::size_t column = begin; column < end; ++column)
                    add_batch_to_row(batch, column, gram.row(column));
            });
        }
    }
    return [gram = std::move(gram)](std::span<const double> x) { return gram.multiply(x); };
}

MatrixProduct two_step_product(const ScaledGenes& scaled) {
    return [rows = scaled.rows(0, scaled.cells())](std::span<const double> x) {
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
