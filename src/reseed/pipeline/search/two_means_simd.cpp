#include <algorithm>
#include <span>
#include <utility>

#include "reseed/pipeline/search/two_means.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reseed/pipeline/search/two_means_simd.cpp"
#include <hwy/foreach_target.h>

#include "reseed/pipeline/search/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace reseed::HWY_NAMESPACE {

/// Writes the rows of one draw of each lane's node as columns.
HWY_INLINE void draw_columns(const Points& points, const Index* draws, float* columns) {
    const auto row = rows_of(points, draws);
    for (std::size_t first = 0; first < points.dims; first += kSpan) {
        float* place = columns + first * kLanes;
        transpose([&](std::size_t lane) { return row(lane * kTwoMeansDraws) + first; },
                  [](Floats values) HWY_ATTR { return values; },
                  [&](std::size_t column, Floats values)
                      HWY_ATTR { hn::Store(values, kFloats, place + column * kLanes); });
    }
}

HWY_NOINLINE float distance_in_order(const float* centre, const float* row, std::size_t dims) {
    float sum = 0;
    for (std::size_t dim = 0; dim < dims; ++dim) sum += (centre[dim] - row[dim]) * (centre[dim] - row[dim]);
    return sum;
}

// By straight distance, a vector holds several coordinates. That sums in another order, but only the choice of centre
// depends on the sums, so they are redone in order just when the two scores are within rounding of each other.

HWY_INLINE auto clearly_differ(const Points& points, Narrow first, Narrow second) {
    const Narrow factor = hn::Set(kNarrow, 1 + 2 * points.relative_error());
    return hn::Lt(hn::MulAdd(hn::Min(first, second), factor, hn::Set(kNarrow, Points::kLeastError)),
                  hn::Max(first, second));
}

/// The nodes of one group. A node's winner is the centre that its last draw joins; the other is its loser.
struct Contest {
    std::size_t nodes;
    const Index* draws;
    float* centres;
    const float* offered[kNarrowLanes];
    std::int32_t winner_at[kNarrowLanes];  ///< 0 or a row's length, from the node's first centre.
    float winner_counts[kNarrowLanes], loser_counts[kNarrowLanes];
    float before[kNarrowLanes], after[kNarrowLanes];         ///< The winner's weight in its mean, and the whole weight.
    Narrow to_winner[kNarrowLanes], to_loser[kNarrowLanes];  ///< Parts of the distances from the next draw.
};

/// Moves each winner, and measures both centres against the draw of `step`. `kStride` is 0 unless it is known.
template <std::size_t kStride>
HWY_INLINE void move_and_measure(const Points& points, Contest& contest, std::size_t step) {
    const std::size_t stride = kStride == 0 ? points.stride : kStride, end = kStride == 0 ? points.dims : kStride;
    const float* rows = points.values.data();
    const Index* draw = contest.draws + step;
    float* centres = contest.centres;
    for (std::size_t node = 0, nodes = contest.nodes; node < nodes; ++node, centres += 2 * stride) {
        const float* next = rows + draw[node * kTwoMeansDraws] * stride;
        const float* offered = std::exchange(contest.offered[node], next);
        float* winner = centres + contest.winner_at[node];
        const float* loser = centres + stride - contest.winner_at[node];
        const Floats before = hn::Set(kFloats, contest.before[node]), after = hn::Set(kFloats, contest.after[node]);
        Floats to_winner = hn::Zero(kFloats), to_loser = to_winner;
        for (std::size_t at = 0; at < end; at += kLanes) {
            const Floats weighted = hn::Mul(hn::Load(kFloats, winner + at), before);
            const Floats mean = hn::Div(hn::Add(weighted, hn::Load(kFloats, offered + at)), after);
            const Floats drawn = hn::Load(kFloats, next + at);
            hn::Store(mean, kFloats, winner + at);
            to_winner = SquaredDifference()(mean, drawn, to_winner);
            to_loser = SquaredDifference()(hn::Load(kFloats, loser + at), drawn, to_loser);
        }
        contest.to_winner[node] = fold(to_winner);
        contest.to_loser[node] = fold(to_loser);
    }
}

/// Annoy's own scores. At a tie neither centre moves, so the draw is replaced by `zeros`.
HWY_NOINLINE void score_in_order(const Points& points, Contest& contest, const float* zeros, float* winners,
                                 float* losers) {
    for (std::size_t node = 0; node < contest.nodes; ++node) {
        const float *centres = contest.centres + 2 * node * points.stride, *drawn = contest.offered[node];
        const std::size_t at = contest.winner_at[node];
        winners[node] = contest.winner_counts[node] * distance_in_order(centres + at, drawn, points.dims);
        losers[node] = contest.loser_counts[node] * distance_in_order(centres + points.stride - at, drawn, points.dims);
        if (winners[node] == losers[node]) contest.offered[node] = zeros;
    }
}

/// With a node in each lane.
HWY_INLINE void choose_winners(const Points& points, Contest& contest, const float* zeros) {
    const Narrow one = hn::Set(kNarrow, 1);
    const Narrow winner_count = hn::LoadU(kNarrow, contest.winner_counts);
    const Narrow loser_count = hn::LoadU(kNarrow, contest.loser_counts);
    Narrow winner = hn::Mul(winner_count, sum_each(contest.to_winner));
    Narrow loser = hn::Mul(loser_count, sum_each(contest.to_loser));
    const auto doubtful = hn::AndNot(clearly_differ(points, winner, loser), hn::FirstN(kNarrow, contest.nodes));
    if (HWY_UNLIKELY(!hn::AllFalse(kNarrow, doubtful))) {
        float winners[kNarrowLanes] = {}, losers[kNarrowLanes] = {};
        score_in_order(points, contest, zeros, winners, losers);
        winner = hn::LoadU(kNarrow, winners), loser = hn::LoadU(kNarrow, losers);
    }
    const auto swap = hn::Lt(loser, winner), tie = hn::Eq(loser, winner);
    const Narrow count = hn::IfThenElse(swap, loser_count, winner_count), more = hn::Add(count, one);
    hn::StoreU(hn::IfThenElse(swap, winner_count, loser_count), kNarrow, contest.loser_counts);
    hn::StoreU(hn::IfThenElse(tie, count, more), kNarrow, contest.winner_counts);
    hn::StoreU(hn::IfThenElse(tie, one, count), kNarrow, contest.before);
    hn::StoreU(hn::IfThenElse(tie, one, more), kNarrow, contest.after);
    constexpr hn::RebindToSigned<decltype(kNarrow)> places;
    const auto other = hn::Set(places, static_cast<std::int32_t>(points.stride));
    const auto flip = hn::IfThenElseZero(hn::RebindMask(places, swap), other);
    hn::StoreU(hn::Xor(hn::LoadU(places, contest.winner_at), flip), places, contest.winner_at);
}

/// A choice is a long chain of operations that wait for each other, so all groups make theirs side by side.
template <std::size_t kStride>
HWY_FLATTEN void two_means_together(const Points& points, const Index* draws, std::size_t nodes, float* centres,
                                    float* zeros) {
    std::fill_n(zeros, points.stride, 0.0F);
    Contest all[kTwoMeansBatch / kNarrowLanes] = {};  // GCC for ARM refuses an implicit constructor here.
    const std::span contests(all, round_up(nodes, kNarrowLanes) / kNarrowLanes);
    for (std::size_t first = 0; Contest & contest : contests) {
        contest.nodes = std::min(kNarrowLanes, nodes - first);
        contest.draws = draws + first * kTwoMeansDraws;
        contest.centres = centres + 2 * first * points.stride;
        for (std::size_t lane = 0; lane < kNarrowLanes; ++lane)
            contest.to_winner[lane] = contest.to_loser[lane] = hn::Zero(kNarrow);  // NEON's vectors start unset.
        std::ranges::fill(contest.offered, zeros);
        for (float* ones : {contest.winner_counts, contest.loser_counts, contest.before, contest.after})
            std::fill_n(ones, kNarrowLanes, 1.0F);
        first += kNarrowLanes;
    }
    for (std::size_t centre = 0; centre < 2 * nodes; ++centre) {
        std::copy_n(points.row(draws[centre / 2 * kTwoMeansDraws + centre % 2]), points.stride,
                    centres + centre * points.stride);
    }
    for (std::size_t step = 2; step < kTwoMeansDraws; ++step) {
        for (Contest& contest : contests) move_and_measure<kStride>(points, contest, step);
        for (Contest& contest : contests) choose_winners(points, contest, zeros);
    }
    for (Contest& contest : contests) move_and_measure<kStride>(points, contest, 0);  // For the last move alone.
}

/// One node has nothing to do while it waits, so it moves both centres and then keeps one move.
HWY_FLATTEN void two_means_alone(const Points& points, const Index* draws, float* centres) {
    constexpr auto tag = kNarrow;
    const std::size_t stride = points.stride;
    const auto row = rows_of(points, draws);
    float* seconds = centres + stride;
    std::copy_n(row(0), stride, centres);
    std::copy_n(row(1), stride, seconds);

    const Narrow one = hn::Set(tag, 1);
    Narrow first_count = one, second_count = one;
    auto first_won = hn::FirstN(tag, 0), second_won = first_won;
    for (std::size_t step = 2; step <= kTwoMeansDraws; ++step) {
        const float* offered = row(step - 1);
        const float* next = row(std::min(step, kTwoMeansDraws - 1));
        const auto moved = [&](float* centre, std::size_t at, Narrow count, auto won) HWY_ATTR {
            const Narrow old = hn::Load(tag, centre + at);
            const Narrow mean = hn::Div(hn::Add(hn::Mul(old, count), hn::Load(tag, offered + at)), hn::Add(count, one));
            const Narrow kept = hn::IfThenElse(won, mean, old);
            hn::Store(kept, tag, centre + at);
            return SquaredDifference()(kept, hn::Load(tag, next + at));
        };
        Narrow first = moved(centres, 0, first_count, first_won), second = moved(seconds, 0, second_count, second_won);
        for (std::size_t at = hn::Lanes(tag); at < points.dims; at += hn::Lanes(tag)) {
            first = hn::Add(first, moved(centres, at, first_count, first_won));
            second = hn::Add(second, moved(seconds, at, second_count, second_won));
        }
        first_count = hn::Add(first_count, hn::IfThenElseZero(first_won, one));
        second_count = hn::Add(second_count, hn::IfThenElseZero(second_won, one));
        first = hn::Mul(first_count, hn::SumOfLanes(tag, first));
        second = hn::Mul(second_count, hn::SumOfLanes(tag, second));
        if (HWY_UNLIKELY(!hn::AllTrue(tag, clearly_differ(points, first, second)))) {
            first = hn::Mul(first_count, hn::Set(tag, distance_in_order(centres, next, points.dims)));
            second = hn::Mul(second_count, hn::Set(tag, distance_in_order(seconds, next, points.dims)));
        }
        first_won = hn::Lt(first, second);
        second_won = hn::Lt(second, first);
    }
}

/// By angle, with a node in each lane of `Tag`. A step reads the coordinates twice: to measure both centres against
/// the draw, and to move the winner.
template <class Tag>
HWY_FLATTEN void two_means_by_angle(Tag tag, const Points& points, const Index* draws, std::size_t nodes,
                                    float* centres, float* spare) {
    using Values = hn::Vec<Tag>;
    constexpr std::size_t kWidth = hn::MaxLanes(Tag());
    const std::size_t length = points.dims * kWidth;
    float* const both[] = {spare, spare + points.stride * kWidth};
    float* drawn = spare + 2 * points.stride * kWidth;
    const auto take = [&](std::size_t step) HWY_ATTR {
        float squares[kWidth];
        for (std::size_t lane = 0; lane < kWidth; ++lane)
            squares[lane] = points.squares[draws[lane * kTwoMeansDraws + step]];
        if constexpr (kWidth == kLanes) {
            draw_columns(points, draws + step, drawn);
        } else {
            std::copy_n(points.row(draws[step]), points.dims, drawn);
        }
        return hn::LoadU(tag, squares);
    };

    const Values zero = hn::Zero(tag), one = hn::Set(tag, 1);
    for (std::size_t centre = 0; centre < 2; ++centre) {
        const Values squares = take(centre), norm = hn::IfThenElse(hn::Gt(squares, zero), hn::Sqrt(squares), one);
        for (std::size_t at = 0; at < length; at += kWidth)
            hn::Store(hn::Div(hn::Load(tag, drawn + at), norm), tag, both[centre] + at);
    }
    Values counts[] = {one, one};
    for (std::size_t step = 2; step < kTwoMeansDraws; ++step) {
        const Values drawn_squares = take(step), norm = hn::Sqrt(drawn_squares);
        Values products[] = {zero, zero}, squares[] = {zero, zero}, scores[2];
        for (std::size_t at = 0; at < length; at += kWidth) {
            unrolled<2>([&](std::size_t centre) HWY_ATTR {
                const Values value = hn::Load(tag, both[centre] + at);
                products[centre] = hn::Add(products[centre], hn::Mul(value, hn::Load(tag, drawn + at)));
                squares[centre] = hn::Add(squares[centre], hn::Mul(value, value));
            });
        }
        unrolled<2>([&](std::size_t centre) HWY_ATTR {
            const Values distance = angular_distance(tag, products[centre], hn::Mul(squares[centre], drawn_squares));
            scores[centre] = hn::IfThenElseZero(hn::Gt(norm, zero), hn::Mul(counts[centre], distance));
        });
        const auto first_wins = hn::Lt(scores[0], scores[1]), second_wins = hn::Lt(scores[1], scores[0]);
        const Values before = hn::IfThenElse(first_wins, counts[0], counts[1]), after = hn::Add(before, one);
        for (std::size_t at = 0; at < length; at += kWidth) {
            const Values first = hn::Load(tag, both[0] + at), second = hn::Load(tag, both[1] + at);
            const Values total = hn::Mul(hn::IfThenElse(first_wins, first, second), before);
            const Values mean = hn::Div(hn::Add(total, hn::Div(hn::Load(tag, drawn + at), norm)), after);
            hn::Store(hn::IfThenElse(first_wins, mean, first), tag, both[0] + at);
            hn::Store(hn::IfThenElse(second_wins, mean, second), tag, both[1] + at);
        }
        counts[0] = hn::IfThenElse(first_wins, after, counts[0]);
        counts[1] = hn::IfThenElse(second_wins, after, counts[1]);
    }
    for (std::size_t centre = 0; centre < 2 * nodes; ++centre) {
        for (std::size_t dim = 0; dim < points.dims; ++dim)
            centres[centre * points.stride + dim] = both[centre % 2][dim * kWidth + centre / 2];
    }
}

void two_means(const Points& points, const Index* draws, std::size_t nodes, float* centres, float* spare) {
    if (!points.angular()) {
        constexpr std::size_t kUsualStride = 32;
        if (nodes == 1) return two_means_alone(points, draws, centres);
        return points.stride == kUsualStride ? two_means_together<kUsualStride>(points, draws, nodes, centres, spare)
                                             : two_means_together<0>(points, draws, nodes, centres, spare);
    }
    for (std::size_t node = 0; node < nodes; node += kLanes) {
        const Index* own_draws = draws + node * kTwoMeansDraws;
        float* own_centres = centres + 2 * node * points.stride;
        node + 1 == nodes
            ? two_means_by_angle(hn::CappedTag<float, 1>(), points, own_draws, 1, own_centres, spare)
            : two_means_by_angle(kFloats, points, own_draws, std::min(kLanes, nodes - node), own_centres, spare);
    }
}

}  // namespace reseed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reseed {

HWY_EXPORT(two_means);

void two_means(const Points& points, const Index* draws, std::size_t nodes, float* centres, float* spare) {
    HWY_DYNAMIC_DISPATCH(two_means)(points, draws, nodes, centres, spare);
}

}  // namespace reseed
#endif
