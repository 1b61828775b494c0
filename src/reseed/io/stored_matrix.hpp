// From matrices as others store them, in a file or in the memory of Python or R, to validated matrices and graphs.
// `source` is what a message calls the matrix.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "reseed/core/count_matrix.hpp"
#include "reseed/core/graph.hpp"
#include "reseed/io/array.hpp"
#include "reseed/io/input.hpp"

namespace reseed {

/// A matrix with a row a cell, stored as a series of lines: its rows (CSR, C order) or its columns (CSC, Fortran
/// order). R's genes × cells `dgCMatrix` is therefore stored by cell. Indices may be unsorted or repeat, and zeros
/// may be stored.
struct StoredMatrix {
    std::size_t cells = 0;
    std::size_t columns = 0;
    bool by_cell = true;
    std::shared_ptr<const Array> values;
    std::shared_ptr<const Array> indices;  ///< Null, like `offsets`, if the matrix is dense.
    std::shared_ptr<const Array> offsets;

    std::size_t lines() const { return by_cell ? cells : columns; }
    std::size_t line_length() const { return by_cell ? columns : cells; }
};

/// Where only the totals are known. Shallow cells cannot be told from empty droplets then, and none are counted.
StatedSize stated_size(std::size_t cells, std::size_t entries);
/// Of which only so many `genes` are read. The other columns, such as peaks, may hold most of the entries.
StatedSize stated_size(const StoredMatrix& stored, std::string_view source, std::size_t genes);

/// Repeated entries are summed. Given `genes` (ascending), only those columns are kept.
/// In neither layout is the matrix ever held unpacked.
CountMatrix to_counts(const StoredMatrix& stored, std::string_view source, std::span<const Index> genes = {});

/// The first lines, each as a row: enough to judge the values by.
CountMatrix first_lines(const StoredMatrix& stored, std::string_view source);

/// Edges stay in their stored order, on which Leiden's result depends. Stored zeros are dropped.
Graph to_graph(const StoredMatrix& stored, std::string_view source);

/// Of a dense matrix. One in double precision also gives `Embedding::precise`.
Embedding to_embedding(const StoredMatrix& stored, std::string_view source);

}  // namespace reseed
