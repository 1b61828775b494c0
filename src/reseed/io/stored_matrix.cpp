#include "reseed/io/stored_matrix.hpp"

#include <algorithm>

#include "reseed/core/errors.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/core/transpose.hpp"
#include "reseed/io/checked_matrix.hpp"
#include "reseed/io/limits.hpp"
#include "reseed/io/sparse_rows.hpp"

namespace reseed {
namespace {

/// Twice what QC asks for, since an entry may be an antibody's or a stored zero.
constexpr std::size_t kEntriesOfSureCell = 400;

/// Which of a line's entries are kept, and where.
struct KeptColumns {
    std::size_t count;
    Indices new_column;  ///< Empty if all are.
};

/// The first `lines` lines as rows.
CountMatrix compressed_lines(const CheckedMatrix& input, std::size_t lines, const KeptColumns& kept) {
    const Offsets& offsets = input.offsets();
    input.require_shelves(offsets[lines]);
    CountMatrix matrix = CountMatrix::of_genes(kept.count);
    SparseMatrix wave{.genes = input.stored().line_length()};
    wave.columns.reserve(std::min(offsets[lines], kWaveEntries));
    wave.values.reserve(wave.columns.capacity());
    for (std::size_t first = 0, end = 0; first < lines; first = end) {
        end = std::min(lines, input.end_of_wave(first));
        wave.offsets.resize(end - first + 1);
        for (std::size_t line = first; line <= end; ++line) wave.offsets[line - first] = offsets[line] - offsets[first];
        input.require_memory(wave.offsets.back(), sizeof(Index) + sizeof(float));
        wave.columns.clear();
        wave.values.clear();
        wave.columns.resize(wave.offsets.back());
        wave.values.resize(wave.offsets.back());
        input.read_indices(offsets[first], wave.columns);
        input.read_values(offsets[first], std::span(wave.values));
        tidy_rows(wave, kept.new_column);
        matrix.append(wave);
    }
    return matrix;
}

CountMatrix dense_lines(const CheckedMatrix& input, std::size_t lines, const KeptColumns& kept) {
    const std::size_t length = input.stored().line_length();
    const Array& array = *input.stored().values;
    const std::size_t band = std::max<std::size_t>(1, block_size(array) / std::max<std::size_t>(1, length));
    input.require_memory(std::min(band, lines) * length, sizeof(float));
    std::vector<CountMatrix> pieces((lines + band - 1) / band);
    const auto read_band = [&](std::size_t piece) {
        const std::size_t count = std::min(band, lines - piece * band);
        Buffer<float> values(count * length);
        input.read_values(piece * band * length, std::span(values));
        SparseMatrix rows{.genes = length};
        for (std::size_t line = 0; line < count; ++line)
            append_row(rows, std::span(values).subspan(line * length, length));
        if (!kept.new_column.empty()) tidy_rows(rows, kept.new_column);
        pieces[piece] = rows;
    };
    parallel_each(pieces.size(), read_band, array.is_tied_to_thread() ? 1 : 0);
    CountMatrix matrix = CountMatrix::of_genes(kept.count);
    for (const CountMatrix& piece : pieces) matrix.append(piece);
    return matrix;
}

CountMatrix lines_as_rows(const CheckedMatrix& input, std::size_t lines, const KeptColumns& kept) {
    return input.stored().indices ? compressed_lines(input, lines, kept) : dense_lines(input, lines, kept);
}

template <class Value>
Buffer<Value> values_by_cell(const CheckedMatrix& input) {
    const StoredMatrix& stored = input.stored();
    Buffer<Value> lines(stored.values->size());
    input.read_values(0, std::span(lines));
    if (stored.by_cell) return lines;
    Buffer<Value> rows(lines.size());
    for (std::size_t cell = 0; cell < stored.cells; ++cell) {
        for (std::size_t column = 0; column < stored.columns; ++column)
            rows[cell * stored.columns + column] = lines[column * stored.cells + cell];
    }
    return rows;
}

}  // namespace

StatedSize stated_size(std::size_t cells, std::size_t entries) {
    return {entries, entries / kEntriesOfSureCell >= cells ? cells : 0};
}

StatedSize stated_size(const StoredMatrix& stored, std::string_view source, std::size_t genes) {
    const CheckedMatrix input(stored, source);
    if (!stored.indices) return {};  // Any row may be an empty droplet.
    const Offsets& offsets = input.offsets();
    if (!stored.by_cell) return stated_size(stored.cells, offsets.back());
    StatedSize size;
    for (std::size_t cell = 0; cell < stored.cells; ++cell) {
        const std::size_t all = offsets[cell + 1] - offsets[cell];
        const std::size_t entries = all - std::min(all, stored.columns - genes);
        size.entries += entries;
        size.cells += entries >= kEntriesOfSureCell ? 1 : 0;
    }
    return size;
}

CountMatrix to_counts(const StoredMatrix& stored, std::string_view source, std::span<const Index> genes) {
    check_limit(stored.columns, kMostFeatures, "feature", source);
    const CheckedMatrix input(stored, source);
    const bool all = genes.empty() || genes.size() == stored.columns;
    if (!stored.by_cell) {
        CountMatrix by_gene = lines_as_rows(input, stored.columns, {stored.cells});
        if (!all) by_gene = select_cells(by_gene, genes);
        return transposed(std::move(by_gene));
    }
    KeptColumns kept{all ? stored.columns : genes.size(), Indices(all ? 0 : stored.columns, kDroppedColumn)};
    for (Index column = 0; !all && column < genes.size(); ++column) kept.new_column[genes[column]] = column;
    return lines_as_rows(input, stored.cells, kept);
}

CountMatrix first_lines(const StoredMatrix& stored, std::string_view source) {
    constexpr std::size_t kEntries = std::size_t{1} << 18;
    const CheckedMatrix input(stored, source);
    const std::size_t lines =
        stored.indices ? input.end_of_run(0, kEntries) : 8 * kEntries / (stored.line_length() + 1) + 1;
    return lines_as_rows(input, std::min(stored.lines(), lines), {stored.line_length()});
}

Embedding to_embedding(const StoredMatrix& stored, std::string_view source) {
    if (stored.indices) throw InputError("{} is sparse, but an embedding must be dense.", source);
    const CheckedMatrix input(stored, source);
    const bool is_double = stored.values->is_double();
    input.require_memory(stored.values->size(), sizeof(float) + (is_double ? sizeof(double) : 0));
    Embedding embedding;
    embedding.cells = stored.cells;
    embedding.dims = stored.columns;
    embedding.values = values_by_cell<float>(input);
    if (is_double) embedding.precise = values_by_cell<double>(input);
    return embedding;
}

}  // namespace reseed
