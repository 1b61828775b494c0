#include "reseed/pipeline/small_eigen.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <limits>
#include <stdexcept>

namespace reseed {
namespace {

template <class Solver>
Eigenpairs descending_pairs(const Solver& solver, double scale, bool with_vectors) {
    if (solver.info() != Eigen::Success) throw std::runtime_error("An eigendecomposition did not converge.");
    Eigenpairs pairs;
    for (Eigen::Index pair = solver.eigenvalues().size(); pair-- > 0;) {
        pairs.values.push_back(solver.eigenvalues()[pair] * scale);
        if (!with_vectors) continue;
        const auto vector = solver.eigenvectors().col(pair);
        pairs.vectors.emplace_back(vector.data(), vector.data() + vector.size());
    }
    return pairs;
}

Eigenpairs solve_tridiagonal(const Tridiagonal& matrix, bool with_vectors) {
    const auto rows = static_cast<Eigen::Index>(matrix.diagonal.size());
    const Eigen::Map<const Eigen::VectorXd> diagonal(matrix.diagonal.data(), rows);
    const Eigen::Map<const Eigen::VectorXd> beside(matrix.beside.data(), rows - 1);
    // Eigen's test of convergence expects entries of about 1.
    const double scale = std::max(diagonal.cwiseAbs().maxCoeff(), std::numeric_limits<double>::min());
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
    solver.computeFromTridiagonal(diagonal / scale, beside / scale,
                                  with_vectors ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
    return descending_pairs(solver, scale, with_vectors);
}

}  // namespace

Eigenpairs symmetric_eigenpairs(const std::array<double, 9>& entries) {
    const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(Eigen::Matrix3d::Map(entries.data()));
    return descending_pairs(solver, 1, true);
}

Eigenpairs tridiagonal_eigenpairs(const Tridiagonal& matrix) { return solve_tridiagonal(matrix, true); }

Numbers tridiagonal_eigenvalues(const Tridiagonal& matrix) { return solve_tridiagonal(matrix, false).values; }

}  // namespace reseed
