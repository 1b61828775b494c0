// One matrix from the split layers of a Seurat 5 assay, read in place.
#pragma once

#include <vector>

#include "reseed/io/stored_matrix.hpp"

namespace reseed::r {

/// A sparse matrix stored by cell, with the places of its cells and genes in the whole.
struct Piece {
    StoredMatrix matrix;
    Indices cells;
    Indices genes;
};

/// A cell that is in no piece has no counts.
StoredMatrix join_pieces(std::vector<Piece> pieces, std::size_t cells, std::size_t genes, std::string_view source);

}  // namespace reseed::r
