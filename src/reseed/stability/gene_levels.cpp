#include "reseed/stability/gene_levels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "reseed/core/parallel.hpp"
#include "reseed/pipeline/normalize.hpp"

namespace reseed {
namespace {

struct CellValue {
    Index cell;
    float value;
};

/// Turns the matrix around, a block of genes after another. Each band of cells writes its own part of every column.
class GeneColumns {
public:
    explicit GeneColumns(const SparseMatrix& matrix)
        : matrix_(matrix),
          band_(matrix.cells() / 32 + 256),
          next_entry_(matrix.offsets),
          band_starts_((matrix.cells() + band_ - 1) / band_, Indices(matrix.genes)),
          starts_(matrix.genes + 1) {
        parallel_for(matrix.cells(), band_, [&](std::size_t begin, std::size_t end) {
            Indices& counts = band_starts_[begin / band_];
            for (std::size_t entry = matrix.offsets[begin]; entry < matrix.offsets[end]; ++entry) {
                ++counts[matrix.columns[entry]];
            }
        });
        for (std::size_t gene = 0; gene < matrix.genes; ++gene) {
            Index size = 0;
            for (Indices& band : band_starts_) size += std::exchange(band[gene], size);
            starts_[gene + 1] = starts_[gene] + size;
        }
    }

    /// Loads the block that follows the last one, and returns its end.
    std::size_t load_from(std::size_t first_gene) {
        const std::size_t room = std::max<std::size_t>(32 * matrix_.cells(), 1 << 19);
        block_start_ = starts_[first_gene];
        const std::size_t end_gene = std::ranges::upper_bound(starts_, block_start_ + room) - starts_.begin() - 1;
        entries_.resize(std::min(room, starts_.back()));
        parallel_for(matrix_.cells(), band_, [&](std::size_t begin, std::size_t end) {
            std::vector<CellValue*> places;
            for (std::size_t gene = first_gene; gene < end_gene; ++gene) {
                places.push_back(entries_.data() + (starts_[gene] - block_start_) + band_starts_[begin / band_][gene]);
            }
            for (Index cell = begin; cell < end; ++cell) {
                const std::size_t ahead = next_entry_[std::min<std::size_t>(cell + 4, end - 1)];
                __builtin_prefetch(matrix_.columns.data() + ahead);
                __builtin_prefetch(matrix_.values.data() + ahead);
                std::size_t entry = next_entry_[cell];
                for (; entry < matrix_.offsets[cell + 1] && matrix_.columns[entry] < end_gene; ++entry) {
                    *places[matrix_.columns[entry] - first_gene]++ = {cell, matrix_.values[entry]};
                }
                next_entry_[cell] = entry;
            }
        });
        return end_gene;
    }

    std::span<const CellValue> column(std::size_t gene) const {
        return std::span(entries_).subspan(starts_[gene] - block_start_, starts_[gene + 1] - starts_[gene]);
    }

private:
    const SparseMatrix& matrix_;
    std::size_t band_;
    std::vector<std::size_t> next_entry_;  ///< By cell.
    std::vector<Indices> band_starts_;     ///< By band and gene, within the gene's column.
    std::vector<std::size_t> starts_;      ///< By gene, in the whole turned matrix.
    std::size_t block_start_ = 0;
    Buffer<CellValue> entries_;
};

/// Two radix passes order the levels by the leading bits in which they differ; the few left tied are then compared.
void sort_levels(Buffer<CellLevel>& levels, Buffer<CellLevel>& scratch) {
    if (levels.empty()) return;
    // Positive numbers are in the order of their bit patterns.
    const auto bits_of = [](const CellLevel& item) { return std::bit_cast<std::uint64_t>(item.level); };
    std::uint64_t lowest = bits_of(levels.front());
    std::uint64_t highest = lowest;
    for (const CellLevel& item : levels) {
        lowest = std::min(lowest, bits_of(item));
        highest = std::max(highest, bits_of(item));
    }
    constexpr int kWidestDigit = 11;
    const int digit = std::min<int>(kWidestDigit, std::bit_width(levels.size()));
    const int dropped = std::max(0, static_cast<int>(std::bit_width(highest - lowest)) - 2 * digit);
    const auto key_of = [=](const CellLevel& item) { return (bits_of(item) - lowest) >> dropped; };

    const Index mask = (1U << digit) - 1;
    Indices low_places(mask + 1);
    Indices high_places(mask + 1);
    for (const CellLevel& item : levels) {
        ++low_places[key_of(item) & mask];
        ++high_places[key_of(item) >> digit];
    }
    std::exclusive_scan(low_places.begin(), low_places.end(), low_places.begin(), Index{0});
    std::exclusive_scan(high_places.begin(), high_places.end(), high_places.begin(), Index{0});
    scratch.resize(levels.size());
    for (const CellLevel& item : levels) scratch[low_places[key_of(item) & mask]++] = item;
    for (const CellLevel& item : scratch) levels[high_places[key_of(item) >> digit]++] = item;

    const auto lower = [](const CellLevel& a, const CellLevel& b) { return a.level < b.level; };
    for (auto end = levels.begin(); (end = std::is_sorted_until(end, levels.end(), lower)) != levels.end();) {
        const std::uint64_t key = key_of(*end);
        auto begin = end;
        while (begin != levels.begin() && key_of(begin[-1]) == key) --begin;
        while (end != levels.end() && key_of(*end) == key) ++end;
        std::ranges::sort(begin, end, {}, [](const CellLevel& item) { return std::pair(item.level, item.cell); });
    }
}

}  // namespace

void for_each_gene(const Expression& expression, const std::function<void(Index, std::span<const CellLevel>)>& visit) {
    const Numbers totals = expression.log_normalized ? Numbers() : cell_totals(expression.matrix);
    const auto level_of = [&](const CellValue& entry) {
        const double value = entry.value;
        return CellLevel{totals.empty() ? std::expm1(value) : normalize(value, totals[entry.cell]), entry.cell};
    };
    GeneColumns columns(expression.matrix);
    for (std::size_t first = 0, last = 0; first < expression.matrix.genes; first = last) {
        last = columns.load_from(first);
        parallel_for(last - first, 16, [&](std::size_t begin, std::size_t end) {
            Buffer<CellLevel> levels;
            Buffer<CellLevel> scratch;
            for (std::size_t gene = first + begin; gene < first + end; ++gene) {
                levels.clear();
                levels.resize(columns.column(gene).size());
                std::ranges::transform(columns.column(gene), levels.begin(), level_of);
                sort_levels(levels, scratch);
                visit(static_cast<Index>(gene), levels);
            }
        });
    }
}

}  // namespace reseed
