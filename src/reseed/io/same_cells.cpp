// Cells are paired by their barcodes, and by a checksum of their counts. Equal counts settle the matter. Namesakes
// are the same cells if, among a few dozen of them, nearly each is far closer to its namesake than to any other.
// This costs a pass over the counts and, for each two samples, one over their barcodes. Few need the dot products.
#include "reseed/io/same_cells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "reseed/core/elementary.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/io/names.hpp"

namespace reseed {
namespace {

constexpr std::size_t kFewestSharedCells = 10;
/// With fewer genes, two cells may have equal counts by chance.
constexpr std::size_t kFewestTellingGenes = 20;
constexpr std::size_t kProbeCells = 40;
/// A cell's distance to its namesake must be below this share of that to the nearest other.
constexpr double kNamesakeMargin = 0.85;
/// So long a barcode comes from a droplet, and never from a list that every plate uses up.
constexpr std::size_t kDropletBases = 12;

using CellKeys = std::vector<std::pair<std::size_t, Index>>;
using CellPairs = std::vector<std::pair<Index, Index>>;

struct KeyedSample {
    const Dataset* data = nullptr;
    Indices genes;  ///< Numbered alike in all samples.
    CellKeys by_barcode;
    CellKeys by_counts;

    const CountMatrix& matrix() const { return data->expression->matrix; }
};

/// The bases in a cell's name, without what tools put around them; empty if it has none.
std::string bases_in(std::string_view name) {
    std::string bases;
    while (!name.empty()) {
        const std::size_t length = barcode_length(name);
        bases += name.substr(0, length);
        name.remove_prefix(std::max<std::size_t>(1, length));
    }
    return bases;
}

std::size_t checksum_of_cell(const KeyedSample& sample, CellReader& reader, Index cell) {
    const auto genes = reader.genes_of(cell);
    const auto values = reader.values_of(cell);
    std::uint64_t sum = 0;  // A sum, since the genes may come in another order.
    for (std::size_t entry = 0; entry < genes.size(); ++entry) {
        std::uint64_t bits = std::uint64_t{sample.genes[genes[entry]]} << 32 | std::bit_cast<Index>(values[entry]);
        bits *= 0x9E3779B97F4A7C15;
        sum += (bits ^ bits >> 32) * bits;
    }
    return sum;
}

void add_cell_keys(KeyedSample& sample) {
    const Dataset& data = *sample.data;
    const CountMatrix none;
    CellReader reader(data.expression ? sample.matrix() : none, data.cells.size());
    for (Index cell = 0; cell < data.cells.size(); ++cell) {
        const std::size_t detected = data.expression ? sample.matrix().entries_of(cell) : 0;
        if (data.expression && detected == 0) continue;
        const std::string bases = bases_in(data.cells[cell]);
        sample.by_barcode.emplace_back(std::hash<std::string>()(bases.empty() ? data.cells[cell] : bases), cell);
        if (detected >= kFewestTellingGenes)
            sample.by_counts.emplace_back(checksum_of_cell(sample, reader, cell), cell);
    }
    std::ranges::sort(sample.by_barcode);
    std::ranges::sort(sample.by_counts);
}

CellPairs pair_by_key(const CellKeys& first, const CellKeys& second) {
    CellPairs pairs;
    for (auto one = first.begin(), other = second.begin(); one != first.end() && other != second.end();) {
        if (one->first == other->first) {
            pairs.emplace_back((one++)->second, (other++)->second);
        } else {
            ++(one->first < other->first ? one : other);
        }
    }
    return pairs;
}

/// The roots of a cell's counts in the `shared` genes, scaled to length 1.
std::vector<std::pair<Index, float>> cell_profile(const KeyedSample& sample, Index cell,
                                                  const std::vector<bool>& shared) {
    CellReader reader(sample.matrix());
    const auto genes = reader.genes_of(cell);
    const auto values = reader.values_of(cell);
    std::vector<std::pair<Index, float>> profile;
    float total = 0;
    for (std::size_t entry = 0; entry < genes.size(); ++entry) {
        if (!shared[sample.genes[genes[entry]]]) continue;
        profile.emplace_back(sample.genes[genes[entry]], values[entry]);
        total += values[entry];
    }
    for (auto& [gene, value] : profile) value = std::sqrt(value / total);
    return profile;
}

bool namesakes_are_nearest(const KeyedSample& first, const KeyedSample& second, CellPairs pairs,
                           const std::vector<bool>& shared) {
    // The deepest, since most namesakes of raw droplets are empty.
    std::ranges::stable_sort(pairs, std::greater(), [&](const auto& pair) {
        return std::min(first.matrix().entries_of(pair.first), second.matrix().entries_of(pair.second));
    });
    pairs.resize(std::min(pairs.size(), kProbeCells));
    std::vector<std::vector<std::pair<Index, float>>> others;
    for (const auto& pair : pairs) others.push_back(cell_profile(second, pair.second, shared));

    std::size_t misses = 0;
    for (std::size_t probe = 0; probe < pairs.size(); ++probe) {
        std::vector<float> dense(shared.size());
        for (const auto& [gene, value] : cell_profile(first, pairs[probe].first, shared)) dense[gene] = value;
        const auto distance = [&](const auto& other) {
            double cosine = 0;
            for (const auto& [gene, value] : other) cosine += dense[gene] * value;
            return std::max(0.0, 1 - cosine);
        };
        const double bound = distance(others[probe]) / kNamesakeMargin;
        misses += std::ranges::any_of(
                      others, [&](const auto& other) { return &other != &others[probe] && distance(other) <= bound; })
                      ? 1
                      : 0;
        if (4 * misses > pairs.size()) return false;
    }
    return true;
}

/// However cells are counted, the deep ones stay deep. This settles nearly any two plates at no cost.
bool depths_are_unrelated(const KeyedSample& first, const KeyedSample& second, const CellPairs& pairs) {
    constexpr double kLeastVariance = 0.04;
    constexpr double kLeastCorrelation = 0.3;
    const auto centred_depths = [&](const KeyedSample& sample, auto side) {
        Numbers depths;
        depths.reserve(pairs.size());
        for (const auto& pair : pairs)
            depths.push_back(portable::log(static_cast<double>(sample.matrix().entries_of(pair.*side))));
        const double mean = std::accumulate(depths.begin(), depths.end(), 0.0) / static_cast<double>(depths.size());
        for (double& depth : depths) depth -= mean;
        return depths;
    };
    const auto covariance = [](const Numbers& one, const Numbers& other) {
        return std::inner_product(one.begin(), one.end(), other.begin(), 0.0) / static_cast<double>(one.size());
    };
    const Numbers one = centred_depths(first, &CellPairs::value_type::first);
    const Numbers other = centred_depths(second, &CellPairs::value_type::second);
    return std::min(covariance(one, one), covariance(other, other)) > kLeastVariance &&
           covariance(one, other) < kLeastCorrelation * std::sqrt(covariance(one, one) * covariance(other, other));
}

bool namesakes_are_same(const KeyedSample& first, const KeyedSample& second, const CellPairs& pairs,
                        std::size_t all_genes) {
    // All that there is to go by for ids against symbols, genes against antibodies, or a file with no counts.
    const bool same_droplets = 2 * pairs.size() > std::min(first.by_barcode.size(), second.by_barcode.size()) &&
                               bases_in(first.data->cells[pairs.front().first]).size() >= kDropletBases;
    if (!first.data->expression || !second.data->expression) return same_droplets;
    if (!same_droplets && depths_are_unrelated(first, second, pairs)) return false;

    std::vector<bool> listed_first(all_genes);
    std::vector<bool> shared(all_genes);
    for (const Index gene : first.genes) listed_first[gene] = true;
    for (const Index gene : second.genes) shared[gene] = listed_first[gene];
    const auto shared_genes = static_cast<std::size_t>(std::count(shared.begin(), shared.end(), true));
    const bool comparable =
        shared_genes >= kFewestTellingGenes && 2 * shared_genes > std::min(first.genes.size(), second.genes.size());
    return comparable ? namesakes_are_nearest(first, second, pairs, shared) : same_droplets;
}

CellPairs pair_same_cells(const KeyedSample& first, const KeyedSample& second, std::size_t all_genes) {
    CellPairs pairs = pair_by_key(first.by_counts, second.by_counts);
    const CellPairs namesakes = pair_by_key(first.by_barcode, second.by_barcode);
    if (namesakes.size() >= kFewestSharedCells && namesakes_are_same(first, second, namesakes, all_genes))
        pairs.insert(pairs.end(), namesakes.begin(), namesakes.end());
    std::ranges::sort(pairs);
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    return pairs;
}

}  // namespace

std::vector<SharedCells> find_overlaps(std::span<const Dataset* const> samples) {
    std::unordered_map<std::string_view, Index> gene_numbers;
    std::vector<KeyedSample> keyed;
    for (const Dataset* data : samples) {
        KeyedSample& sample = keyed.emplace_back(KeyedSample{data});
        if (!data->expression) continue;
        for (const std::string& gene : data->expression->genes)
            sample.genes.push_back(gene_numbers.try_emplace(gene, gene_numbers.size()).first->second);
    }
    parallel_each(keyed.size(), [&](std::size_t sample) { add_cell_keys(keyed[sample]); });

    std::vector<std::vector<SharedCells>> found(keyed.size());
    parallel_each(keyed.size(), [&](std::size_t first) {
        for (std::size_t second = first + 1; second < keyed.size(); ++second) {
            const CellPairs pairs = pair_same_cells(keyed[first], keyed[second], gene_numbers.size());
            if (pairs.size() < kFewestSharedCells) continue;
            SharedCells& overlap = found[first].emplace_back(SharedCells{first, second});
            for (const auto& [one, other] : pairs) {
                overlap.in_first.push_back(one);
                overlap.in_second.push_back(other);
            }
        }
    });
    std::vector<SharedCells> overlaps;
    for (auto& part : found) std::ranges::move(part, std::back_inserter(overlaps));
    return overlaps;
}

}  // namespace reseed
