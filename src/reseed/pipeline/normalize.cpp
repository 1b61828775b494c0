#include "reseed/pipeline/normalize.hpp"

#include <numeric>

#include "reseed/core/parallel.hpp"

namespace reseed {

Numbers cell_totals(const SparseMatrix& counts) {
    Numbers totals(counts.cells());
    parallel_for(counts.cells(), 512, [&](std::size_t begin, std::size_t end) {
        for (std::size_t cell = begin; cell < end; ++cell) {
            const auto values = counts.values_of(cell);
            totals[cell] = std::accumulate(values.begin(), values.end(), 0.0);
        }
    });
    return totals;
}

}  // namespace reseed
