#include "reseed/io/counts.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>
#include <optional>
#include <tuple>

#include "reseed/core/elementary.hpp"
#include "reseed/core/errors.hpp"
#include "reseed/core/words.hpp"
#include "reseed/io/headings.hpp"
#include "reseed/io/names.hpp"

namespace reseed {
namespace {

/// Even log2 of counts per million stays below this.
constexpr float kHighestLog = 25;
/// Fewer counts may all be 1 by chance.
constexpr std::size_t kFewestTellingOnes = 1000;

/// Whether any value is of each kind.
struct ValueCensus {
    bool negative;
    bool fractional;
    bool beyond_logs;
};

ValueCensus take_census(const CountMatrix& matrix) {
    constexpr float kWholeFrom = 0x1p23F;  // Adding this rounds to a whole number.
    std::atomic<Index> found = 0;
    for_each_cell(matrix, [&](std::size_t cell, CellReader& reader) {
        Index kinds = 0;
        for (const float value : reader.values_of(cell)) {
            const Index fractional =
                static_cast<Index>(value < kWholeFrom) & static_cast<Index>(value + kWholeFrom - kWholeFrom != value);
            kinds |= static_cast<Index>(value < 0) | fractional << 1 | static_cast<Index>(value > kHighestLog) << 2;
        }
        if ((kinds & ~found) != 0) found |= kinds;
    });
    return {(found & 1) != 0, (found & 2) != 0, (found & 4) != 0};
}

/// Up to a few hundred cells with several values each, spread over the matrix.
SparseMatrix some_cells(const CountMatrix& matrix) {
    Indices cells;
    for (std::size_t cell = 0; cell < matrix.cells(); ++cell) {
        if (matrix.entries_of(cell) == 0) continue;
        cells.push_back(static_cast<Index>(cell));
        cell += matrix.cells() / 256;
    }
    return unpacked(select_cells(matrix, cells));
}

/// Whether all of several cells have the same total of `transform(value)`, as after normalising.
template <class Transform>
bool have_equal_totals(std::span<const std::span<const float>> cells, Transform transform) {
    Numbers totals;
    for (const auto values : cells) {
        double& total = totals.emplace_back();
        for (const float value : values) total += transform(value);
    }
    return totals.size() > 2 && std::ranges::max(totals) < 1.01 * std::ranges::min(totals);
}

/// Corrected or shared-out counts stay mostly near whole numbers, where logarithms fall only by chance.
bool are_mostly_whole(std::span<const std::span<const float>> cells) {
    std::size_t whole = 0;
    std::size_t count = 0;
    for (const auto values : cells) {
        whole += std::ranges::count_if(
            values, [](float value) { return value > 0.5F && std::abs(value - std::round(value)) < 0.1F; });
        count += values.size();
    }
    return 2 * whole > count;
}

/// Whether most cells are log(1 + factor × count): their two lowest values then stand for counts of 1 and 2.
bool are_logs_of_counts(std::span<const std::span<const float>> cells, double log_of_base) {
    const auto unlogged = [&](double value) { return portable::exp(value * log_of_base) - 1; };
    const auto is_log = [&](std::span<const float> values) {
        const float lowest = std::ranges::min(values);
        float second = kHighestLog;
        for (const float value : values) second = value > lowest ? std::min(second, value) : second;
        return std::abs(unlogged(second) / unlogged(lowest) - 2) < 0.01;
    };
    return 2 * static_cast<std::size_t>(std::ranges::count_if(cells, is_log)) > cells.size();
}

std::string describe_values(ValueKind kind) {
    switch (kind) {
        case ValueKind::counts:
            return "counts";
        case ValueKind::fractional_counts:
            return "fractional counts";
        case ValueKind::normalized:
            return "normalised values";
        case ValueKind::log_normalized:
            return "log-normalised values";
        case ValueKind::scaled:
            break;
    }
    return "scaled or negative values";
}

/// Whether it tells only which genes were detected, if even that.
bool holds_only_ones(const CountMatrix& matrix) {
    return all_cells(matrix, [](std::span<const float> values) {
        return std::ranges::all_of(values, [](float value) { return value == 1; });
    });
}

std::string first_negative(const CountMatrix& matrix, const Texts& cells, const Texts& genes) {
    CellReader reader(matrix, matrix.cells());
    for (std::size_t cell = 0; cell < matrix.cells(); ++cell) {
        const auto values = reader.values_of(cell);
        const auto found = std::ranges::find_if(values, [](float value) { return value < 0; });
        if (found == values.end()) continue;
        return fmt::format(" ({} for gene {} in cell {})", *found,
                           in_quotes(genes[reader.genes_of(cell)[found - values.begin()]]), in_quotes(cells[cell]));
    }
    return "";
}

constexpr std::string_view kWithoutCounts = "give the raw counts, or start from your own --embedding or --graph";

/// Keeps the matrix unless it is scaled, and says why if it is not counts.
void set_expression(Dataset& dataset, CountMatrix matrix, Texts genes, std::string_view source) {
    const ValueKind kind = judge_values(matrix);
    if (kind >= ValueKind::log_normalized) {
        dataset.why_no_counts =
            fmt::format("{} holds {}{}, not counts; {}.", source, describe_values(kind),
                        kind == ValueKind::scaled ? first_negative(matrix, dataset.cells, genes) : "", kWithoutCounts);
    } else if (kind != ValueKind::counts) {
        dataset.notices.push_back(
            fmt::format("{} holds {} with no sign of a logarithm, which are used as counts.", source,
                        kind == ValueKind::normalized ? describe_values(kind) : "fractional values"));
    } else if (matrix.entries() >= kFewestTellingOnes && holds_only_ones(matrix)) {
        dataset.notices.push_back(fmt::format("{} holds only 0 and 1, which are used as counts.", source));
    }
    if (kind != ValueKind::scaled)
        dataset.expression = {std::move(matrix), std::move(genes), kind == ValueKind::log_normalized};
}

struct JudgedCandidate {
    const Candidate* candidate;
    std::string source;
    ValueKind kind = ValueKind::scaled;
    bool binary = false;
    bool empty = false;
    std::string fault;  ///< Why it cannot be read, which matters only if nothing else will do.

    /// Zeros and ones come after all else that serves as counts, and zeros alone after all that serves for markers.
    std::pair<ValueKind, bool> standing() const {
        if (!binary) return {kind, false};
        return {empty ? ValueKind::log_normalized : ValueKind::normalized, true};
    }

    std::string content() const {
        if (!fault.empty()) return "unreadable";
        if (empty) return "only zeros";
        return binary ? "only 0 and 1" : describe_values(kind);
    }
};

/// The best comes first.
std::vector<JudgedCandidate> rank_candidates(std::span<const Candidate> candidates, std::string_view source) {
    std::vector<JudgedCandidate> ranked;
    for (const Candidate& candidate : candidates) {
        JudgedCandidate& judged =
            ranked.emplace_back(JudgedCandidate{&candidate, fmt::format("{} ({})", source, candidate.name)});
        try {
            const CountMatrix lines = first_lines(candidate.matrix, judged.source);
            judged.kind = judge_values(lines);
            judged.binary = holds_only_ones(lines);
            judged.empty = lines.entries() == 0;
        } catch (const InputError& error) {
            judged.fault = error.what();
        }
    }
    std::ranges::stable_sort(ranked, {}, [](const JudgedCandidate& judged) {
        return std::tuple(judged.standing(), ~judged.candidate->matrix.columns);
    });
    return ranked;
}

std::string describe_candidates(std::span<const JudgedCandidate> ranked) {
    Texts contents;
    for (const JudgedCandidate& judged : ranked) {
        contents.push_back(fmt::format("{} ({}, {})", judged.candidate->name, judged.content(),
                                       counted(judged.candidate->matrix.columns, "gene")));
    }
    return listed(contents, 5);
}

void load_candidate(Dataset& dataset, const JudgedCandidate& judged, const ReadOptions& options) {
    const StoredMatrix& stored = judged.candidate->matrix;
    Features features = judged.candidate->features();
    check_name_count(dataset.cells.size(), stored.cells, "cell", judged.source);
    check_name_count(features.names.size(), stored.columns, "feature", judged.source);
    if (likeness_to_cells(features.names) > 0 && likeness_to_cells(dataset.cells) < 0) {
        throw InputError("{} has genes as its cells (such as {}) and cells as its genes (such as {}); transpose it.",
                         judged.source, in_quotes(dataset.cells.front()), in_quotes(features.names.front()));
    }
    Genes genes = choose_genes(std::move(features), "", judged.source, dataset.notices);
    options.admit(stated_size(stored, judged.source, genes.columns.size()));
    set_expression(dataset, to_counts(stored, judged.source, genes.columns), std::move(genes.names), judged.source);
    if (dataset.expression) dataset.expression->ids = std::move(genes.ids);
}

}  // namespace

ValueKind judge_values(const CountMatrix& matrix) {
    const ValueCensus census = take_census(matrix);
    if (census.negative) return ValueKind::scaled;
    if (!census.fractional) return ValueKind::counts;
    const SparseMatrix sample = some_cells(matrix);
    std::vector<std::span<const float>> cells(sample.cells());
    for (std::size_t cell = 0; cell < cells.size(); ++cell) cells[cell] = sample.values_of(cell);
    if (!census.beyond_logs && (are_logs_of_counts(cells, 1) || are_logs_of_counts(cells, std::numbers::ln2))) {
        return ValueKind::log_normalized;
    }
    if (have_equal_totals(cells, std::identity()) && !are_mostly_whole(cells)) return ValueKind::normalized;
    return census.beyond_logs || are_mostly_whole(cells) ? ValueKind::fractional_counts : ValueKind::log_normalized;
}

void choose_expression(Dataset& dataset, std::span<const Candidate> candidates, const ReadOptions& options,
                       std::string_view source) {
    const std::string& layer = options.layer;
    if (!layer.empty()) {
        const auto named = std::ranges::find(candidates, layer, &Candidate::name);
        if (named == candidates.end()) {
            Texts names;
            for (const Candidate& candidate : candidates) names.push_back(candidate.name);
            throw InputError("{} has no matrix {} for --layer; it has {}.", source, in_quotes(layer),
                             names.empty() ? "none" : listed(names));
        }
        return load_candidate(dataset, {&*named, fmt::format("{} ({})", source, layer)}, options);
    }

    const auto ranked = rank_candidates(candidates, source);
    if (ranked.empty()) {
        dataset.why_no_counts = fmt::format("{} holds no expression matrix; {}.", source, kWithoutCounts);
        return;
    }
    const JudgedCandidate& best = ranked.front();
    if (ranked.size() == 1 && best.fault.empty()) return load_candidate(dataset, best, options);
    if (best.kind != ValueKind::scaled) load_candidate(dataset, best, options);
    if (best.kind >= ValueKind::log_normalized && !dataset.has_counts()) {
        const auto faulty =
            std::ranges::find_if(ranked, [](const JudgedCandidate& judged) { return !judged.fault.empty(); });
        dataset.why_no_counts = faulty != ranked.end() ? faulty->fault
                                                       : fmt::format("{} holds no counts, only {}; {}.", source,
                                                                     describe_candidates(ranked), kWithoutCounts);
    } else if (dataset.has_counts()) {
        dataset.notices.push_back(
            fmt::format("The counts of {} are taken from its matrix \"{}\"; --layer chooses among {}.", source,
                        best.candidate->name, describe_candidates(ranked)));
    }
}

void set_counts(Dataset& dataset, CountMatrix matrix, Texts genes, std::string_view source) {
    set_expression(dataset, std::move(matrix), std::move(genes), source);
    if (!dataset.expression) throw InputError("{}", dataset.why_no_counts);
}

}  // namespace reseed
