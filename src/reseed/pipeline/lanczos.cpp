// Lanczos with full reorthogonalisation and no restarts: a few hundred vectors of genes cost little memory.
#include "reseed/pipeline/lanczos.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reseed/core/parallel.hpp"
#include "reseed/core/random.hpp"
#include "reseed/pipeline/dense_simd.hpp"

namespace reseed {
namespace {

constexpr double kResidualTolerance = 1e-13;  // Of a pair's own eigenvalue.
constexpr double kNegligible = 1e-11;         // Of the largest eigenvalue.
constexpr std::size_t kStepsPerCheck = 12;

class Lanczos {
public:
    Lanczos(const MatrixProduct& multiply, std::size_t size) : multiply_(multiply), size_(size) { start_afresh(); }

    std::size_t steps() const { return projected_.diagonal.size(); }

    // Returns false once the basis spans all of the matrix's range.
    bool step() {
        const Buffer<double>& latest = basis_.back();
        const bool fresh = steps() == 0 || projected_.beside.back() == 0;
        const Numbers product = multiply_(latest);
        Buffer<double> next(product.begin(), product.end());
        const double diagonal = dense_dot(latest, next);
        add_scaled(next, -diagonal, latest);
        if (!fresh) add_scaled(next, -projected_.beside.back(), basis_[steps() - 1]);
        const double length = orthogonalize(next);
        scale_ = std::max(scale_, diagonal);

        const bool closed = length <= kNegligible * scale_;
        projected_.diagonal.push_back(diagonal);
        projected_.beside.push_back(closed ? 0 : length);
        if (steps() == size_ || (fresh && closed && diagonal <= kNegligible * scale_)) return false;
        may_repeat_ = may_repeat_ || length <= std::sqrt(kNegligible) * scale_;
        closed ? start_afresh() : extend(std::move(next), length);
        return true;
    }

    // One Krylov space holds one vector of each eigenvalue. At any sign that some repeat, which only tiny or
    // artificial data show, the answer stays no, so that the whole range is explored.
    bool converged(std::size_t wanted) {
        if (may_repeat_) return false;
        Numbers values = tridiagonal_eigenvalues(projected_);
        values.resize(wanted);
        const auto repeats = [&](double larger, double smaller) { return larger - smaller <= kNegligible * scale_; };
        may_repeat_ = std::ranges::adjacent_find(values, repeats) != values.end();
        return !may_repeat_ && std::ranges::all_of(values, [&](double value) { return has_converged(value); });
    }

    Eigenpairs pairs(std::size_t wanted) const {
        Eigenpairs pairs = tridiagonal_eigenpairs(projected_);
        const auto positive = std::ranges::count_if(pairs.values, [&](double v) { return v > kNegligible * scale_; });
        pairs.values.resize(std::min(wanted, static_cast<std::size_t>(positive)));
        pairs.vectors.resize(pairs.values.size());
        parallel_each(pairs.values.size(), [&](std::size_t pair) {
            Buffer<double> vector(size_, 0.0);
            for (std::size_t i = 0; i < steps(); ++i) add_scaled(vector, pairs.vectors[pair][i], basis_[i]);
            pairs.vectors[pair].assign(vector.begin(), vector.end());
        });
        return pairs;
    }

private:
    // Returns the length that is left. A second pass is needed only if the first took most of it.
    double orthogonalize(Buffer<double>& vector) const {
        double squared = dense_dot(vector, vector);
        for (int pass = 0; pass < 2; ++pass) {
            for (const Buffer<double>& other : basis_) add_scaled(vector, -dense_dot(other, vector), other);
            const double before = std::exchange(squared, dense_dot(vector, vector));
            if (squared > before / 2) break;
        }
        return std::sqrt(squared);
    }

    void extend(Buffer<double> vector, double length) {
        for (double& entry : vector) entry /= length;
        basis_.push_back(std::move(vector));
    }

    void start_afresh() {
        Random random{steps()};
        Buffer<double> vector(size_);
        for (double& entry : vector) entry = random.uniform() - 0.5;
        const double length = orthogonalize(vector);
        extend(std::move(vector), length);
    }

    // A pair's residual is the last off-diagonal entry times the last entry of its projected unit vector.
    // That vector follows from the eigenvalue by recurrence, up from a last entry of 1.
    bool has_converged(double value) const {
        const double enough = projected_.beside.back() / (kResidualTolerance * value);
        double below = 0;
        double entry = 1;
        double squares = 1;
        for (std::size_t row = steps() - 1; row > 0 && squares < enough * enough; --row) {
            const double above = (value - projected_.diagonal[row]) * entry - projected_.beside[row] * below;
            below = std::exchange(entry, above / projected_.beside[row - 1]);
            squares += entry * entry;
        }
        return squares >= enough * enough;
    }

    const MatrixProduct& multiply_;
    std::size_t size_;
    std::vector<Buffer<double>> basis_;
    Tridiagonal projected_;
    double scale_ = 0;
    bool may_repeat_ = false;
};

}  // namespace

Eigenpairs largest_eigenpairs(const MatrixProduct& multiply, std::size_t size, std::size_t wanted) {
    Lanczos lanczos(multiply, size);
    while (lanczos.step()) {
        check_cancelled();
        const bool due = lanczos.steps() >= 3 * wanted && lanczos.steps() % kStepsPerCheck == 0;
        if (due && lanczos.converged(wanted)) break;
    }
    return lanczos.pairs(wanted);
}

}  // namespace reseed
