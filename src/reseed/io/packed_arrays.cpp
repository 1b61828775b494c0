#include "reseed/io/packed_arrays.hpp"

#include <algorithm>
#include <utility>

namespace reseed {
namespace {

struct PackedRows {
    CountMatrix matrix;
    std::vector<std::size_t> offsets{0};
};

/// The columns or the values of all rows, whichever `kUnpack` gives.
template <auto kUnpack>
class PackedArray : public Array {
public:
    explicit PackedArray(std::shared_ptr<const PackedRows> rows) : rows_(std::move(rows)) {}

    std::size_t size() const override { return rows_->offsets.back(); }

    void read(std::size_t first, Target target) const override {
        const auto& offsets = rows_->offsets;
        const std::size_t end = first + size_of(target);
        const std::size_t end_row = std::ranges::lower_bound(offsets, end) - offsets.begin();
        CellReader reader(rows_->matrix, end_row);
        for (std::size_t row = std::ranges::upper_bound(offsets, first) - offsets.begin() - 1; row < end_row; ++row) {
            const std::size_t from = std::max(first, offsets[row]), count = std::min(end, offsets[row + 1]) - from;
            convert_numbers((reader.*kUnpack)(row).subspan(from - offsets[row], count),
                            part_of(target, from - first, count));
        }
    }

private:
    std::shared_ptr<const PackedRows> rows_;
};

}  // namespace

StoredMatrix as_stored(CountMatrix rows) {
    const auto packed = std::make_shared<PackedRows>(PackedRows{std::move(rows)});
    const CountMatrix& matrix = packed->matrix;
    for (std::size_t row = 0; row < matrix.cells(); ++row)
        packed->offsets.push_back(packed->offsets.back() + matrix.entries_of(row));
    return {.cells = matrix.cells(),
            .columns = matrix.genes(),
            .values = std::make_shared<PackedArray<&CellReader::values_of>>(packed),
            .indices = std::make_shared<PackedArray<&CellReader::genes_of>>(packed),
            .offsets = view_array(std::span(packed->offsets))};
}

}  // namespace reseed
