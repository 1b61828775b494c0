// From matrices as others store them, in a file or in the memory of Python or R, to validated matrices and graphs.
// `source` is what a message calls the matrix.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <variant>

#include "reseed/core/graph.hpp"
#include "reseed/core/matrix.hpp"

namespace reseed {

/// Numbers of any type, which several threads may read at once.
class Array {
public:
    /// A number that an integer target cannot hold becomes the target's highest.
    using Target = std::variant<std::span<Index>, std::span<std::int64_t>, std::span<float>, std::span<double>>;

    virtual ~Array() = default;
    virtual std::size_t size() const = 0;
    /// Reads are cheapest between multiples of this.
    virtual std::size_t grain() const { return 1; }
    virtual void read(std::size_t first, Target target) const = 0;
};

using NumberView =
    std::variant<std::span<const std::int8_t>, std::span<const std::uint8_t>, std::span<const std::int16_t>,
                 std::span<const std::uint16_t>, std::span<const std::int32_t>, std::span<const std::uint32_t>,
                 std::span<const std::int64_t>, std::span<const std::uint64_t>, std::span<const float>,
                 std::span<const double>>;

/// The caller keeps the numbers alive.
std::shared_ptr<const Array> view_array(NumberView numbers);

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

/// Repeated entries are summed. Given `genes` (ascending), only those columns are kept.
SparseMatrix to_sparse(const StoredMatrix& stored, std::string_view source, std::span<const Index> genes = {});

/// The first lines, each as a row: enough to judge the values by.
SparseMatrix first_lines(const StoredMatrix& stored, std::string_view source);

/// Edges stay in their stored order, on which Leiden's result depends. Stored zeros are dropped.
Graph to_graph(const StoredMatrix& stored, std::string_view source);

/// Of a dense matrix.
Embedding to_embedding(const StoredMatrix& stored, std::string_view source);

}  // namespace reseed
