#include "layers.hpp"

#include <algorithm>
#include <numeric>

#include "reseed/core/table.hpp"
#include "reseed/io/checked_matrix.hpp"
#include "reseed/io/features.hpp"

namespace reseed::r {
namespace {

struct Layout {
    std::vector<Piece> pieces;
    Indices piece_of;  ///< For each cell.
    Offsets start_of;  ///< For each cell, in its piece's arrays.
    Offsets offsets;
};

/// The indices or the values of all pieces, in the order of the cells.
class JoinedArray : public Array {
public:
    JoinedArray(std::shared_ptr<const Layout> layout, bool indices) : layout_(std::move(layout)), indices_(indices) {}

    std::size_t size() const override { return layout_->offsets.back(); }

    void read(std::size_t first, Target target) const override {
        const Offsets& offsets = layout_->offsets;
        std::size_t cell = std::ranges::upper_bound(offsets, first) - offsets.begin() - 1;
        Indices genes;
        for (std::size_t at = first, end = first + size_of(target); at < end; at = offsets[++cell]) {
            const Target part = part_of(target, at - first, std::min(end, offsets[cell + 1]) - at);
            const Piece& piece = layout_->pieces[layout_->piece_of[cell]];
            const std::size_t start = layout_->start_of[cell] + at - offsets[cell];
            if (!indices_) {
                piece.matrix.values->read(start, part);
                continue;
            }
            genes.resize(size_of(part));
            piece.matrix.indices->read(start, std::span(genes));
            for (Index& gene : genes) gene = gene < piece.genes.size() ? piece.genes[gene] : kNoRow;
            convert_numbers(std::span<const Index>(genes), part);
        }
    }

private:
    std::shared_ptr<const Layout> layout_;
    bool indices_;
};

}  // namespace

StoredMatrix join_pieces(std::vector<Piece> pieces, std::size_t cells, std::size_t genes, std::string_view source) {
    const auto layout =
        std::make_shared<Layout>(Layout{std::move(pieces), Indices(cells), Offsets(cells), Offsets(cells + 1)});
    for (Index number = 0; number < layout->pieces.size(); ++number) {
        const Piece& piece = layout->pieces[number];
        check_name_count(piece.cells.size(), piece.matrix.cells, "cell", source);
        check_name_count(piece.genes.size(), piece.matrix.columns, "feature", source);
        const Offsets offsets = CheckedMatrix(piece.matrix, source).offsets();
        for (std::size_t line = 0; line < piece.cells.size(); ++line) {
            const Index cell = piece.cells[line];
            layout->piece_of.at(cell) = number;
            layout->start_of[cell] = offsets[line];
            layout->offsets[cell + 1] = offsets[line + 1] - offsets[line];
        }
    }
    std::partial_sum(layout->offsets.begin(), layout->offsets.end(), layout->offsets.begin());
    return {.cells = cells,
            .columns = genes,
            .by_cell = true,
            .values = std::make_shared<JoinedArray>(layout, false),
            .indices = std::make_shared<JoinedArray>(layout, true),
            .offsets = view_array(std::span<const std::size_t>(layout->offsets))};
}

}  // namespace reseed::r
