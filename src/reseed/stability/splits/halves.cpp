#include "reseed/stability/splits/halves.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "reseed/core/parallel.hpp"
#include "reseed/core/random.hpp"
#include "reseed/pipeline/dense_simd.hpp"

namespace reseed {
namespace {

constexpr std::size_t kMostHalvedCells = 1500;
constexpr std::size_t kMostHalvedGenes = 1000;

/// Vectors over the cells.
using CellVectors = std::vector<Numbers>;

/// The cells of a pair, and what their counts should be without any difference between them.
struct CountedCells {
    SparseMatrix counts;  ///< Of these cells alone.
    Indices cells;
    Labels samples;
    Numbers totals;
    CellVectors depth_terms;  ///< Orthonormal, and centred within samples.

    void remove_depth_and_sample(Numbers& values) const;
};

void project_out(Numbers& values, const CellVectors& orthonormal) {
    for (const Numbers& unit : orthonormal) add_scaled(values, -dense_dot(values, unit), unit);
}

/// Adds what is new in `vector`, if anything is.
void extend_basis(CellVectors& orthonormal, Numbers vector) {
    project_out(vector, orthonormal);
    const double length = std::sqrt(dense_dot(vector, vector));
    if (length < 1e-6) return;
    for (double& value : vector) value /= length;
    orthonormal.push_back(std::move(vector));
}

void CountedCells::remove_depth_and_sample(Numbers& values) const {
    centre_within(values, samples);
    project_out(values, depth_terms);
}

CountedCells count_cells(const SplitData& data, Indices cells) {
    CountedCells counted{unpacked(select_cells(*data.counts, cells)), std::move(cells)};
    for (std::size_t at = 0; at < counted.cells.size(); ++at) {
        const auto values = counted.counts.values_of(at);
        counted.totals.push_back(std::max(1.0, std::accumulate(values.begin(), values.end(), 0.0)));
        counted.samples.push_back(data.sample_of(counted.cells[at]));
    }
    for (const int power : {1, 2}) {
        Numbers term;
        for (const double total : counted.totals) term.push_back(std::pow(std::log(total), power));
        centre_within(term, counted.samples);
        extend_basis(counted.depth_terms, std::move(term));
    }
    return counted;
}

/// Of the genes that are not rare, those that exceed Poisson noise most, in that order.
Indices dispersed_genes(const CountedCells& counted) {
    const double fewest_cells = std::max(5.0, 0.03 * counted.cells.size());
    struct Sums {
        double cells = 0;
        double counts = 0;
        double squares = 0;
    };
    std::vector<Sums> sums(counted.counts.genes);
    for (std::size_t at = 0; at < counted.cells.size(); ++at) {
        const auto genes = counted.counts.genes_of(at);
        const auto values = counted.counts.values_of(at);
        const double weight = 1 / counted.totals[at];
        for (std::size_t entry = 0; entry < genes.size(); ++entry) {
            Sums& of_gene = sums[genes[entry]];
            of_gene.cells += 1;
            of_gene.counts += values[entry];
            of_gene.squares += weight * values[entry] * values[entry];
        }
    }
    const double total = std::accumulate(counted.totals.begin(), counted.totals.end(), 0.0);
    Indices genes = all_indices(sums.size());
    std::erase_if(genes, [&](Index gene) { return sums[gene].cells < fewest_cells; });
    const auto chi_square = [&](Index gene) {
        return sums[gene].squares * total / sums[gene].counts - sums[gene].counts;
    };
    std::ranges::stable_sort(genes, std::greater{}, chi_square);
    genes.resize(std::min(genes.size(), kMostHalvedGenes));
    return genes;
}

// Unlike the logarithm of a normalised count, a Pearson residual has the same mean at every depth. Residuals are
// scaled and clipped, so that neither one gene nor one cell can make a component.
void to_residuals(Numbers& gene, const CountedCells& counted, NumberView rates) {
    constexpr double kDispersion = 0.1;
    constexpr double kClip = 3;
    for (std::size_t at = 0; at < gene.size(); ++at) {
        const double expected = rates[counted.samples[at]] * counted.totals[at];
        gene[at] = (gene[at] - expected) / std::sqrt(expected * (1 + kDispersion * expected) + 1e-9);
    }
    const double scale = std::sqrt(gene.size() / (dense_dot(gene, gene) + 1e-9));
    for (double& value : gene) value = std::min(std::max(value * scale, -kClip), kClip);
}

CellVectors gene_residuals(const CountedCells& counted, const Indices& genes) {
    // All other genes share a spare place, which spares a branch that cannot be predicted.
    Indices position(counted.counts.genes, genes.size());
    for (Index at = 0; at < genes.size(); ++at) position[genes[at]] = at;
    Numbers sample_totals(label_bound(counted.samples));
    CellVectors residuals(genes.size() + 1, Numbers(counted.cells.size()));
    std::vector<Numbers> rates(genes.size() + 1, sample_totals);
    for (std::size_t at = 0; at < counted.cells.size(); ++at) {
        const Label sample = counted.samples[at];
        sample_totals[sample] += counted.totals[at];
        const auto present = counted.counts.genes_of(at);
        const auto values = counted.counts.values_of(at);
        for (std::size_t entry = 0; entry < present.size(); ++entry) {
            residuals[position[present[entry]]][at] = values[entry];
            rates[position[present[entry]]][sample] += values[entry];
        }
    }
    residuals.pop_back();
    for (std::size_t gene = 0; gene < genes.size(); ++gene) {
        std::ranges::transform(rates[gene], sample_totals, rates[gene].begin(), std::divides());
        to_residuals(residuals[gene], counted, rates[gene]);
    }
    return residuals;
}

/// By subspace iteration from a random start. It need not converge: any axes that ignore the groups make a fair test.
CellVectors leading_components(const CountedCells& counted, const CellVectors& genes, std::uint64_t stream) {
    constexpr std::size_t kComponents = 3;
    constexpr int kRounds = 8;
    Random random{stream};
    CellVectors images(kComponents, Numbers(counted.cells.size()));
    for (Numbers& image : images) std::ranges::generate(image, [&] { return random.uniform(); });
    for (int round = 0;; ++round) {
        CellVectors components;
        for (Numbers& image : images) {
            counted.remove_depth_and_sample(image);
            extend_basis(components, std::move(image));
        }
        if (round == kRounds) return components;
        images.assign(components.size(), Numbers(counted.cells.size()));
        for (const Numbers& gene : genes) {
            for (std::size_t at = 0; at < images.size(); ++at)
                add_scaled(images[at], dense_dot(gene, components[at]), gene);
        }
    }
}

/// The projection of `sides` on the components, with a mean square of 1.
Numbers matching_score(const CellVectors& components, NumberView sides) {
    Numbers score(sides.size());
    for (const Numbers& component : components) add_scaled(score, dense_dot(component, sides), component);
    const double scale = std::sqrt(score.size() / dense_dot(score, score));
    for (double& value : score) value *= scale;
    return score;
}

/// Each cell's place on the difference between the groups' means, found without that cell.
Numbers score_on_difference(const CountedCells& counted, const CellVectors& genes, NumberView sides) {
    Numbers score(sides.size());
    for (const Numbers& gene : genes) {
        const double difference = dense_dot(gene, sides);
        for (std::size_t at = 0; at < score.size(); ++at) score[at] += gene[at] * (difference - gene[at] * sides[at]);
    }
    counted.remove_depth_and_sample(score);
    return score;
}

// L-moments are linear in the sorted values, so a few stray cells cannot hide two lumps, as they do from kurtosis.
// A bell curve's L-kurtosis is 0.1226, with variance 0.088 / n; bending it into a log-normal adds 0.775 L-skewness².
double lumpiness(Numbers scores) {
    std::ranges::sort(scores);
    double scale = 0;
    double skewness = 0;
    double kurtosis = 0;
    for (std::size_t rank = 0; rank < scores.size(); ++rank) {
        const double place = (2.0 * rank + 1) / scores.size() - 1;
        scale += scores[rank] * place;
        skewness += scores[rank] * (3 * place * place - 1) / 2;
        kurtosis += scores[rank] * (5 * place * place - 3) * place / 2;
    }
    return (0.1226 + 0.775 * std::pow(skewness / scale, 2) - kurtosis / scale) / std::sqrt(0.088 / scores.size());
}

struct HalfScores {
    Numbers on_components;
    Numbers on_difference;
};

Halves compare_scores(HalfScores one, const HalfScores& other, NumberView sides) {
    Numbers products = one.on_components;
    for (std::size_t at = 0; at < products.size(); ++at) products[at] *= other.on_components[at];
    add_scaled(one.on_components, 1, other.on_components);
    add_scaled(one.on_difference, 1, other.on_difference);
    // Shallow cells are noisier in both halves, so the standard error comes from the products themselves.
    return {.agreement = mean(products),
            .agreement_z = mean(products) * products.size() / std::sqrt(dense_dot(products, products)),
            .match_z = pearson(one.on_components, sides) * std::sqrt(sides.size()),
            .lumps_z = std::isnan(mean(products))
                           ? kMissingNumber
                           : std::max(lumpiness(one.on_components), lumpiness(one.on_difference))};
}

}  // namespace

Halves compare_halves(const SplitData& data, std::span<const Index> first, std::span<const Index> second) {
    constexpr std::size_t kFewestCells = 30;
    constexpr std::size_t kFewestGenes = 50;
    Indices cells(first.begin(), first.end());
    cells.insert(cells.end(), second.begin(), second.end());
    const Indices kept = evenly_thinned(all_indices(cells.size()), kMostHalvedCells);
    const CountedCells counted = count_cells(data, select(cells, kept));
    const Indices genes = dispersed_genes(counted);
    if (kept.size() < kFewestCells || genes.size() < kFewestGenes) return {};

    Numbers sides;
    for (const Index at : kept) sides.push_back(at < first.size() ? 0 : 1);
    counted.remove_depth_and_sample(sides);
    std::array<HalfScores, 2> scores;
    parallel_each(2, [&](std::size_t half) {
        Indices dealt;
        for (std::size_t at = half; at < genes.size(); at += 2) dealt.push_back(genes[at]);
        const CellVectors residuals = gene_residuals(counted, dealt);
        scores[half] = {matching_score(leading_components(counted, residuals, half), sides),
                        score_on_difference(counted, residuals, sides)};
    });
    return compare_scores(scores[0], scores[1], sides);
}

// The cells' unpacked counts, and the residuals of one half.
std::size_t halves_memory(std::size_t cells, std::size_t entries) {
    const std::size_t depth = entries / std::max<std::size_t>(cells, 1);
    return std::min(cells, kMostHalvedCells) * (depth + kMostHalvedGenes / 2) * sizeof(double);
}

}  // namespace reseed
