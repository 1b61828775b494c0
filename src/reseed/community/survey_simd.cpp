#include <algorithm>
#include <bit>

#include "reseed/community/survey.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reseed/community/survey_simd.cpp"
#include <hwy/foreach_target.h>

#include "reseed/core/chosen_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace reseed::HWY_NAMESPACE {

constexpr std::size_t kUnitCount = HWY_MIN(HWY_LANES(Units), kEdgeBlock);
constexpr hn::CappedTag<Units, kUnitCount> kUnitLanes;
using UnitVector = hn::Vec<decltype(kUnitLanes)>;

HWY_INLINE std::uint32_t bits_of(hn::Mask<decltype(kUnitLanes)> mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(kUnitLanes, mask, bytes);
    return bytes[0] | bytes[1] << 8;
}

/// Calls `visit(edge)` for the first edge of each vector in a list's blocks.
template <class Visit>
HWY_INLINE void for_each_vector(const NodeRecord& record, Visit visit) {
    for (std::size_t block = 0, degree = record.degree; block < degree; block += kEdgeBlock) {
        for (std::size_t at = 0; at < kEdgeBlock; at += kUnitCount) visit(block + at);
    }
}

HWY_INLINE const Label* look_up_ends(Survey& survey, const NodeRecord& record) {
    Label* ends = survey.ends.data();
    survey.for_each_end(record, [ends](std::size_t edge, const Label* cluster) { ends[edge] = *cluster; });
    return ends;
}

/// A function that loads a vector of the node's units.
HWY_INLINE auto units_of(const Network& network, const NodeRecord& record) {
    return [edges = reinterpret_cast<const Units*>(record.edges), mask = (1 << network.unit_bits) - 1](std::size_t edge)
               HWY_ATTR { return hn::And(hn::Load(kUnitLanes, edges + edge), hn::Set(kUnitLanes, mask)); };
}

struct Round {
    Units sum;         ///< Of the edges to the cluster.
    std::size_t next;  ///< An edge that is still unread, if there is one.
};

/// Sums the edges to `cluster`, and marks them as read. The next round waits only for the marks, not for the sum.
template <bool kFirst>
HWY_INLINE Round read_cluster(Survey& survey, const NodeRecord& record, Label cluster) {
    const auto load = units_of(survey.network, record);
    const auto wanted = hn::Set(kUnitLanes, cluster);
    const Label* ends = survey.ends.data();
    std::uint32_t* unread = survey.unread.data();
    auto sums = hn::Zero(kUnitLanes);
    std::size_t next = ~std::size_t{0};
    for (std::size_t block = 0, degree = record.degree; block < degree; block += kEdgeBlock, ++unread) {
        auto block_sums = hn::Zero(kUnitLanes);
        std::uint32_t read = 0;
        for (std::size_t at = 0; at < kEdgeBlock; at += kUnitCount) {
            const auto matches = hn::Eq(hn::Load(kUnitLanes, ends + block + at), wanted);
            block_sums = hn::Add(block_sums, hn::IfThenElseZero(matches, load(block + at)));
            read |= bits_of(matches) << at;
        }
        sums = hn::Add(sums, block_sums);
        *unread = (kFirst ? ~0U : *unread) & ~read;
        const std::size_t first = std::countr_zero(*unread);  // `kEdgeBlock` if there is none.
        next = std::min(next, block + first + ((first & kEdgeBlock) << 32));
    }
    return {hn::GetLane(hn::SumOfLanes(kUnitLanes, sums)), next};
}

/// The greatest two of some numbers.
struct TopTwo {
    std::int64_t first;
    std::int64_t second = 0;

    void offer(std::int64_t value) {
        second = std::max(second, std::min(value, first));
        first = std::max(first, value);
    }
};

HWY_FLATTEN Choice survey_node(Survey& survey, const NodeRecord& record, Label own, const Scoring& scoring) {
    constexpr std::int64_t kMostRounds = 16;
    const Label* ends = look_up_ends(survey, record);
    Label clusters[kMostRounds];
    Units sums[kMostRounds];
    std::int64_t rounds = 0;
    Units rest = record.total;
    // A score carries its round in its low bits, so that the best is found without a branch.
    const auto score = [&](Label cluster, Units sum) {
        clusters[rounds] = cluster, sums[rounds] = sum;
        rest -= sum;
        return (sum - scoring.penalty(record, cluster)) * kMostRounds + rounds++;
    };

    Round round = read_cluster<true>(survey, record, own);
    TopTwo scores{score(own, round.sum)}, heaviest{round.sum};
    // Reading on after the winner is clear lengthens its lead, which spares later visits.
    while (rest > 0 && std::int64_t{rest} * (kMostRounds + 2) > scores.first && rounds < kMostRounds) {
        const Label cluster = ends[round.next];
        round = read_cluster<false>(survey, record, cluster);
        scores.offer(score(cluster, round.sum));
        heaviest.offer(round.sum);
    }
    if (scores.first / kMostRounds - scoring.slack(record) <= std::max<std::int64_t>(scores.second / kMostRounds, rest))
        return {};
    const std::int64_t best = scores.first % kMostRounds;
    const auto rival = static_cast<Units>(sums[best] == heaviest.first ? heaviest.second : heaviest.first);
    return {clusters[best], sums[best] - std::max(rival, rest) - record.slack()};
}

/// A cluster's running total is greatest at its last edge, so the greatest of all belongs to the heaviest cluster.
/// No cluster whose units are less than that one's score can win. Clusters may share a total, which then overstates
/// each of them; so the one that seems heaviest is summed again, alone.
HWY_FLATTEN Contenders find_contenders(Survey& survey, const NodeRecord& record, const Scoring& scoring) {
    const Label* ends = look_up_ends(survey, record);
    const auto load = units_of(survey.network, record);
    Units *running = survey.units.data(), *contending = survey.spare.data();
    const auto total = [=, totals = survey.totals.data()](std::size_t edge) -> Units& {
        return totals[static_cast<Index>(ends[edge]) % kTotals];
    };
    for_whole_blocks(record, [=, edges = record.edges, mask = (1 << survey.network.unit_bits) - 1](std::size_t edge) {
        running[edge] = total(edge) += static_cast<Units>(edges[edge]) & mask;
    });
    UnitVector most = hn::Zero(kUnitLanes), holders = most, rivals = most, held = most;
    for_each_vector(record, [&](std::size_t edge) HWY_ATTR {
        const UnitVector sums = hn::Load(kUnitLanes, running + edge);
        holders = hn::IfThenElse(hn::Gt(sums, most), hn::Load(kUnitLanes, ends + edge), holders);
        most = hn::Max(most, sums);
    });
    const UnitVector top = hn::MaxOfLanes(kUnitLanes, most);
    const UnitVector heaviest = hn::MaxOfLanes(kUnitLanes, hn::IfThenElseZero(hn::Eq(most, top), holders));
    for_each_vector(record, [&](std::size_t edge) HWY_ATTR {
        const auto own = hn::Eq(hn::Load(kUnitLanes, ends + edge), heaviest);
        rivals = hn::Max(rivals, hn::IfThenZeroElse(own, hn::Load(kUnitLanes, running + edge)));
        held = hn::Add(held, hn::IfThenElseZero(own, load(edge)));
    });
    const Units needed = hn::GetLane(hn::SumOfLanes(kUnitLanes, held)) -
                         scoring.penalty(record, hn::GetLane(heaviest)) - scoring.slack(record);
    const bool clear = hn::AllTrue(kUnitLanes, hn::Lt(rivals, hn::Set(kUnitLanes, needed)));
    std::size_t count = 0;
    for (std::size_t edge = 0, end = clear ? 0 : record.degree; edge < end; ++edge) {
        contending[count] = static_cast<Units>(edge);
        count += total(edge) >= needed;
    }
    for_whole_blocks(record, [=](std::size_t edge) { total(edge) = 0; });
    return {clear ? hn::GetLane(heaviest) : kAbsent, {contending, count}};
}

/// A neighbour that is left behind loses the edge and may see a rival gain it; one that is joined gains it, less the
/// most that its units were rounded up.
HWY_FLATTEN std::size_t adjust_leads(Survey& survey, const NodeRecord& record, Label from, Label to,
                                     NodeStanding* standings) {
    const auto load = units_of(survey.network, record);
    const Label* ends = survey.ends.data();
    Units *changes = survey.units.data(), *turned = survey.spare.data();
    for_each_vector(record, [&](std::size_t edge) HWY_ATTR {
        const UnitVector units = load(edge), cluster = hn::Load(kUnitLanes, ends + edge);
        const UnitVector loss = hn::Add(units, hn::IfThenElseZero(hn::Eq(cluster, hn::Set(kUnitLanes, from)), units));
        const UnitVector gain = hn::Sub(units, hn::Set(kUnitLanes, 1));
        const auto joined = hn::Eq(cluster, hn::Set(kUnitLanes, to));
        hn::Store(hn::IfThenElse(joined, gain, hn::Neg(loss)), kUnitLanes, changes + edge);
    });
    std::size_t count = 0;
    for_whole_blocks(record, [&, edges = record.edges, bits = survey.network.unit_bits](std::size_t edge) {
        const Index slot = edges[edge] >> bits;
        const Units before = standings[slot].surplus, after = standings[slot].surplus = before + changes[edge];
        turned[count] = static_cast<Units>(slot);
        count += static_cast<Index>(after & ~before) >> 31;
    });
    return count;
}

HWY_FLATTEN NodeBorder find_border(Survey& survey, const NodeRecord& record, Label cluster) {
    const Label* ends = look_up_ends(survey, record);
    const auto load = units_of(survey.network, record);
    Units* edges = survey.spare.data();
    auto sums = hn::Zero(kUnitLanes);
    std::size_t count = 0;
    for_each_vector(record, [&](std::size_t edge) HWY_ATTR {
        const auto leaving = hn::Ne(hn::Load(kUnitLanes, ends + edge), hn::Set(kUnitLanes, cluster));
        const auto positions = hn::Add(hn::Iota(kUnitLanes, 0), hn::Set(kUnitLanes, static_cast<Units>(edge)));
        store_chosen(kUnitLanes, positions, leaving, edges + count);
        count += hn::CountTrue(kUnitLanes, leaving);
        sums = hn::Add(sums, hn::IfThenElseZero(leaving, load(edge)));
    });
    return {{edges, count}, hn::GetLane(hn::SumOfLanes(kUnitLanes, sums))};
}

}  // namespace reseed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reseed {

HWY_EXPORT(survey_node);
HWY_EXPORT(find_contenders);
HWY_EXPORT(adjust_leads);
HWY_EXPORT(find_border);

Choice Survey::choose(const NodeRecord& record, Label own, const Scoring& scoring) {
    return HWY_DYNAMIC_DISPATCH(survey_node)(*this, record, own, scoring);
}

Contenders Survey::narrow_down(const NodeRecord& record, const Scoring& scoring) {
    if (totals.empty()) totals.assign(std::min(labels.size(), kTotals), 0);
    return HWY_DYNAMIC_DISPATCH(find_contenders)(*this, record, scoring);
}

std::span<const Units> Survey::move(const NodeRecord& record, Label from, Label to, NodeStanding* standings) {
    return {spare.data(), HWY_DYNAMIC_DISPATCH(adjust_leads)(*this, record, from, to, standings)};
}

NodeBorder Survey::border(const NodeRecord& record, Label own) {
    return HWY_DYNAMIC_DISPATCH(find_border)(*this, record, own);
}

}  // namespace reseed
#endif
