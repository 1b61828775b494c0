#include "reseed/pipeline/pca.hpp"

#include <algorithm>
#include <cmath>

#include "reseed/core/parallel.hpp"
#include "reseed/pipeline/dense_simd.hpp"
#include "reseed/pipeline/gram.hpp"

namespace reseed {
namespace {

// The vector x′ for which [S X]·x′ = Z·x.
Buffer<double> with_shift(const PcaOperator& matrix, std::span<const double> x) {
    Buffer<double> extended(padded_to_lanes(matrix.columns()), 0.0);
    std::ranges::copy(x, extended.begin());
    for (std::size_t term = 0; term < matrix.shifts.size(); ++term) {
        extended[x.size() + term] = -dense_dot(x, matrix.shifts[term]);
    }
    return extended;
}

bool has_few_entries(std::size_t genes, std::size_t nonzeros) { return 16 * nonzeros < genes * genes; }

// The largest eigenpairs of ZᵀZ.
Eigenpairs principal_axes(const PcaOperator& matrix, std::size_t components) {
    const std::size_t genes = matrix.genes;
    const MatrixProduct sparse_part =
        has_few_entries(genes, matrix.nonzeros) ? two_step_product(matrix) : gram_product(matrix);
    const auto multiply = [&](std::span<const double> x) {
        Numbers product = sparse_part(with_shift(matrix, x));
        for (std::size_t term = 0; term < matrix.shifts.size(); ++term) {
            add_scaled(product, -product[genes + term], matrix.shifts[term]);
        }
        product.resize(genes);
        return product;
    };
    return largest_eigenpairs(multiply, genes, components);
}

Embedding project_cells(const PcaOperator& matrix, const std::vector<Numbers>& axes) {
    const std::size_t width = padded_to_lanes(axes.size());
    Buffer<double> loadings(matrix.columns() * width, 0.0);
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        const double largest = std::ranges::max(axes[axis], {}, [](double loading) { return std::abs(loading); });
        const Buffer<double> extended = with_shift(matrix, axes[axis]);
        for (std::size_t column = 0; column < matrix.columns(); ++column) {
            loadings[column * width + axis] = largest < 0 ? -extended[column] : extended[column];
        }
    }

    Embedding scores(matrix.cells, axes.size());
    scores.precise.resize(scores.values.size());
    parallel_for(matrix.cells, 64, [&](std::size_t begin, std::size_t end) {
        const SparseRows rows = matrix.rows(begin, end);
        Numbers sums;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const std::size_t first = rows.offsets[row];
            sums.assign(width, 0.0);
            add_scaled_rows(sums, std::span(rows.values).subspan(first, rows.offsets[row + 1] - first),
                            &rows.columns[first], loadings.data(), width);
            std::copy_n(sums.begin(), axes.size(), scores.row(begin + row).begin());
            std::copy_n(sums.begin(), axes.size(), scores.precise.data() + (begin + row) * axes.size());
        }
    });
    return scores;
}

}  // namespace

PcaResult compute_pca(const PcaOperator& matrix, std::size_t components) {
    const Eigenpairs axes = principal_axes(matrix, components);
    PcaResult result{.scores = project_cells(matrix, axes.vectors)};
    for (const double value : axes.values) result.deviations.push_back(std::sqrt(value / (matrix.cells - 1)));
    return result;
}

std::size_t pca_memory(std::size_t cells, std::size_t genes, double density) {
    constexpr std::size_t kBytesPerEntry = 24;  // A column and a value, in lists that grow by doubling.
    const auto nonzeros = static_cast<std::size_t>(density * cells * genes);
    return has_few_entries(genes, nonzeros) ? kBytesPerEntry * nonzeros : gram_memory(genes, density);
}

}  // namespace reseed
