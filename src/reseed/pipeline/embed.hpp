// From raw counts to principal components, as Seurat's NormalizeData, FindVariableFeatures, ScaleData and RunPCA.
// Time is linear in the non-zero counts, and the result does not depend on the thread count or SIMD target.
#pragma once

#include <span>
#include <string>

#include "reseed/core/dataset.hpp"

namespace reseed {

struct EmbedOptions {
    int n_genes = 2000;   ///< How many variable genes to choose. Raising it lets in weaker signal and more noise.
    Indices genes;        ///< The user's own variable genes, if any. They replace that choice.
    int components = 50;  ///< Fewer are faster, and the leading ones stay the same to about 1e-10.
};

struct EmbedResult {
    Embedding embedding;  ///< Has fewer than `components` dimensions, with a notice, if the data allow no more.
    Numbers deviations;   ///< The standard deviation of each component, descending.
    Indices genes;        ///< The variable genes, most variable first; or the user's, in their order.
    Notices notices;
};

/// Cells without any count are allowed. Throws `InputError` if there are under 3 cells, or if nothing varies.
EmbedResult embed_counts(const SparseMatrix& counts, const EmbedOptions& options = {});

/// The positions in `genes` of the `wanted` names, in their order and without repeats. A name may be spelt as
/// Seurat spells it, with "-" for "_" and "|". Unknown names get a notice; if none is known, throws `InputError`.
Indices find_genes(std::span<const std::string> genes, std::span<const std::string> wanted, Notices& notices);

}  // namespace reseed
