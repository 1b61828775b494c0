#include "reseed/stability/variance.hpp"

#include <utility>

#include "reseed/core/parallel.hpp"
#include "reseed/core/random.hpp"
#include "reseed/stability/contingency.hpp"

namespace reseed {
namespace {

using PartitionPairs = std::vector<std::pair<LabelView, LabelView>>;

PartitionPairs all_pairs_across(std::span<const RunGroup> groups) {
    PartitionPairs pairs;
    for (std::size_t group = 1; group < groups.size(); ++group) {
        for (const RunGroup& earlier : groups.first(group)) {
            for (const LabelView first : earlier.runs) {
                for (const LabelView second : groups[group].runs) pairs.emplace_back(first, second);
            }
        }
    }
    return pairs;
}

/// Groups take turns as the first of a pair, which leaves less to chance than drawing both.
PartitionPairs sampled_pairs_across(std::span<const RunGroup> groups, std::size_t count) {
    Random random{groups.size(), count};
    const auto any_run = [&](std::size_t group) {
        const Partitions& runs = groups[group % groups.size()].runs;
        return runs[random.below(runs.size())];
    };
    PartitionPairs pairs;
    for (std::size_t pair = 0; pair < count; ++pair) {
        const LabelView first = any_run(pair);
        pairs.emplace_back(first, any_run(pair + 1 + random.below(groups.size() - 1)));
    }
    return pairs;
}

}  // namespace

DisagreementSplit split_disagreement(std::span<const RunGroup> groups, const SplitOptions& options) {
    const std::size_t size = groups.front().runs.size();
    const std::size_t runs = groups.size() * size;
    const std::size_t pairs_within = runs * (size - 1) / 2;
    const std::size_t pairs_across = runs * (runs - size) / 2;

    DisagreementSplit split;
    split.sampled = pairs_across > options.most_pairs;
    const auto pairs = split.sampled ? sampled_pairs_across(groups, options.most_pairs) : all_pairs_across(groups);
    Numbers distances(pairs.size());
    parallel_each(pairs.size(), [&](std::size_t pair) {
        distances[pair] = 1 - adjusted_rand_index(pairs[pair].first, pairs[pair].second);
    });
    split.pairs_across = pairs.size();
    split.across = mean(distances);
    for (const RunGroup& group : groups) split.within += group.disagreement / groups.size();

    // The sum of squares about a set's centre is the sum of its squared distances over its size.
    const double total = (pairs_within * split.within + pairs_across * split.across) / runs;
    split.between_share = 1 - share_of(pairs_within * split.within / size, total);
    return split;
}

TwoWayAnova two_way_anova(std::span<const Numbers> rows) {
    // Measured from one of the values, so that equal values leave no rounding error to be shared out.
    const auto value = [&](std::size_t row, std::size_t column) { return rows[row][column] - rows[0][0]; };
    const std::size_t height = rows.size();
    const std::size_t width = rows.front().size();
    Numbers row_means(height);
    Numbers column_means(width);
    for (std::size_t row = 0; row < height; ++row) {
        for (std::size_t column = 0; column < width; ++column) {
            row_means[row] += value(row, column) / width;
            column_means[column] += value(row, column) / height;
        }
    }
    const double grand_mean = mean(row_means);

    TwoWayAnova anova{{height - 1}, {width - 1}, {(height - 1) * (width - 1)}};
    const auto add = [](AnovaTerm& term, double deviation) { term.sum_of_squares += deviation * deviation; };
    for (std::size_t row = 0; row < height; ++row) {
        for (std::size_t column = 0; column < width; ++column) {
            add(anova.rows, row_means[row] - grand_mean);
            add(anova.columns, column_means[column] - grand_mean);
            add(anova.interaction, value(row, column) - row_means[row] - column_means[column] + grand_mean);
        }
    }
    const double total = anova.rows.sum_of_squares + anova.columns.sum_of_squares + anova.interaction.sum_of_squares;
    for (AnovaTerm* term : {&anova.rows, &anova.columns, &anova.interaction}) {
        term->eta_squared = share_of(term->sum_of_squares, total);
    }
    return anova;
}

}  // namespace reseed
