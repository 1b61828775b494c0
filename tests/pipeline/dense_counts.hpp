// Counts as plain dense rows, and the textbook computations on them that the pipeline is compared with.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "reseed/core/random.hpp"
#include "reseed/core/table.hpp"

namespace reseed {

using DenseRows = std::vector<Numbers>;

inline SparseMatrix sparse_of(const DenseRows& rows) {
    SparseMatrix matrix{.genes = rows.front().size()};
    for (const Numbers& row : rows) {
        for (Index gene = 0; gene < row.size(); ++gene) {
            if (row[gene] == 0) continue;
            matrix.columns.push_back(gene);
            matrix.values.push_back(static_cast<float>(row[gene]));
        }
        matrix.offsets.push_back(matrix.values.size());
    }
    return matrix;
}

/// Genes differ in how often they occur, and counts have a long tail. They are multiples of `unit`.
inline DenseRows random_counts(std::size_t cells, std::size_t genes, double density, double unit = 1) {
    Random random{cells, genes};
    DenseRows rows(cells, Numbers(genes));
    for (Numbers& row : rows) {
        for (std::size_t gene = 0; gene < genes; ++gene) {
            const bool present = random.uniform() < 2 * density * (gene + 1) / genes;
            if (present) row[gene] = unit * std::floor(1 / (1.001 - random.uniform()) + 0.5);
        }
    }
    return rows;
}

inline DenseRows transposed(const DenseRows& rows) {
    DenseRows columns(rows.front().size());
    for (const Numbers& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) columns[column].push_back(row[column]);
    }
    return columns;
}

inline double plain_dot(const Numbers& first, const Numbers& second) {
    return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
}

inline double plain_mean(const Numbers& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

inline double plain_variance(Numbers values) {
    const double mean = plain_mean(values);
    for (double& value : values) value -= mean;
    return plain_dot(values, values) / (values.size() - 1);
}

/// The columns of UD in the SVD of the matrix with these `columns`, longest first, by one-sided Jacobi rotations.
inline DenseRows plain_scores(DenseRows columns) {
    for (int sweep = 0; sweep < 12; ++sweep) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                Numbers& a = columns[j];
                Numbers& b = columns[i];
                const double angle = std::atan2(2 * plain_dot(a, b), plain_dot(a, a) - plain_dot(b, b)) / 2;
                const double cosine = std::cos(angle);
                const double sine = std::sin(angle);
                for (std::size_t row = 0; row < a.size(); ++row) {
                    const double old = a[row];
                    a[row] = cosine * old + sine * b[row];
                    b[row] = cosine * b[row] - sine * old;
                }
            }
        }
    }
    std::ranges::sort(columns, std::greater{}, [](const Numbers& column) { return plain_dot(column, column); });
    return columns;
}

}  // namespace reseed
