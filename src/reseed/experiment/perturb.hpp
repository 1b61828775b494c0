// The embedding that a run sees under a data condition. Every draw derives from the condition alone.
#pragma once

#include "reseed/experiment/origin.hpp"
#include "reseed/experiment/plan.hpp"

namespace reseed {

/// The original cell behind each row of the condition's data.
Indices cells_under(const Condition& condition, std::size_t cells);

/// The counts that the pipeline starts from. A subsample of cells keeps every gene, as Seurat's `subset` does.
SparseMatrix counts_under(const Condition& condition, const SparseMatrix& counts);

/// From counts, the pipeline is redone from normalisation on. A supplied embedding is kept, and only its rows change.
Embedding embedding_under(const Condition& condition, const Origin& origin);

}  // namespace reseed
