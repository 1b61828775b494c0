#include "reseed/core/dataset.hpp"

#include <algorithm>

namespace reseed {

void keep_cells(Dataset& dataset, std::span<const Index> cells) {
    const bool in_order = std::ranges::is_sorted(cells);
    if (in_order && cells.size() == dataset.cells.size()) return;
    dataset.cells = select(dataset.cells, cells);
    dataset.metadata = dataset.metadata.select_rows(cells);
    if (dataset.expression) {
        SparseMatrix& matrix = dataset.expression->matrix;
        if (in_order) {
            restrict_to(matrix, cells, all_indices(matrix.genes));
        } else {
            matrix = select_cells(matrix, cells);
        }
    }
    for (auto& embedding : dataset.embeddings) embedding.value = select_cells(embedding.value, cells);
    for (auto& graph : dataset.graphs) graph.value = induced_subgraph(graph.value, cells);
    if (dataset.umap) dataset.umap = select_cells(*dataset.umap, cells);
}

}  // namespace reseed
