// Seurat's optimiser step by step, with nothing skipped and no code shared with the product.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "reseed/community/cluster.hpp"
#include "tests/community/graphs.hpp"

namespace reseed::testing {

using PlainList = std::vector<std::pair<int, double>>;

/// Adds to the entry for `key`, which is appended if it is new.
inline void add_to(PlainList& list, int key, double weight) {
    const auto found = std::ranges::find(list, key, &PlainList::value_type::first);
    (found == list.end() ? list.emplace_back(key, 0) : *found).second += weight;
}

inline Labels counting(std::size_t count) {
    Labels labels(count);
    std::iota(labels.begin(), labels.end(), 0);
    return labels;
}

inline std::vector<Labels> members_by_label(const Labels& labels) {
    std::vector<Labels> members(std::ranges::max(labels) + 1);
    for (const int v : counting(labels.size())) members[labels[v]].push_back(v);
    return members;
}

struct PlainNetwork {
    std::vector<PlainList> lists;
    std::vector<double> k;
};

class PlainJavaRandom {
public:
    explicit PlainJavaRandom(std::int64_t seed) : state_((seed ^ 0x5DEECE66D) & kMask) {}

    Labels permutation(std::int64_t n) {
        Labels order = counting(n);
        for (int i = 0; i < n; ++i) std::swap(order[i], order[draw(n)]);
        return order;
    }

private:
    static constexpr std::uint64_t kMask = (std::uint64_t{1} << 48) - 1;

    std::int64_t draw(std::int64_t n) {
        state_ = (state_ * 0x5DEECE66D + 11) & kMask;
        const auto r = static_cast<std::int64_t>(state_ >> 17);
        if ((n & (n - 1)) == 0) return (n * r) >> 31;
        return r - r % n + n - 1 >= std::int64_t{1} << 31 ? draw(n) : r % n;
    }

    std::uint64_t state_;
};

class PlainLouvain {
public:
    PlainLouvain(const Rows& rows, const ClusterOptions& options, std::int64_t seed)
        : options_(options), random_(seed) {
        cells_.lists.resize(rows.size());
        for (Index v = 0; v < rows.size(); ++v) {
            for (const auto& [u, w] : rows[v]) {
                if (u >= v) continue;
                cells_.lists[v].emplace_back(u, w);
                cells_.lists[u].emplace_back(v, w);
            }
        }
        for (const PlainList& list : cells_.lists) {
            cells_.k.push_back(0);
            for (const auto& [u, w] : list) cells_.k.back() += w, total_ += w;
        }
        g_ = options.resolution / total_;
    }

    /// The best start, with its labels ranked by size and its singletons left alone.
    Clustering run() {
        Clustering best;
        for (int start = 0; start < options_.starts; ++start) {
            Labels labels = counting(cells_.k.size());
            bool changed = true;
            for (int i = 0; i < options_.iterations; ++i) {
                changed = pass(cells_, labels);
                if (!changed && options_.algorithm != Algorithm::slm) break;
            }
            if (start == 0 || quality(labels) > best.modularity) best = {labels, quality(labels), !changed};
        }
        auto members = members_by_label(best.labels);
        std::ranges::stable_sort(members, std::greater{}, &Labels::size);
        for (const int c : counting(members.size())) {
            for (const int v : members[c]) best.labels[v] = c;
        }
        return best;
    }

    /// The clusters after the first Move alone.
    Labels first_move() {
        Labels labels = counting(cells_.k.size());
        move(cells_, labels);
        return labels;
    }

    const std::vector<double>& strengths() const { return cells_.k; }
    double penalty() const { return g_; }

private:
    double quality(const Labels& labels) const {
        double q = 0;
        std::vector<double> totals(labels.size());
        for (const int v : counting(labels.size())) {
            totals[labels[v]] += cells_.k[v];
            for (const auto& [u, w] : cells_.lists[v]) q += labels[u] == labels[v] ? w : 0;
        }
        for (const double total : totals) q -= total * total * g_;
        return q / total_;
    }

    bool move(const PlainNetwork& net, Labels& labels) {
        const int n = static_cast<int>(labels.size());
        if (n == 1) return false;
        std::vector<double> totals(n);
        std::vector<int> sizes(n);
        for (int v = 0; v < n; ++v) totals[labels[v]] += net.k[v], ++sizes[labels[v]];
        Labels unused = counting(n);
        std::erase_if(unused, [&](int c) { return sizes[c] > 0; });
        const Labels order = random_.permutation(n);
        bool changed = false;
        PlainList adjacent;
        for (int i = 0, counter = 0; counter < n; i = (i + 1) % n) {
            const int v = order[i];
            adjacent.clear();
            for (const auto& [u, w] : net.lists[v]) add_to(adjacent, labels[u], w);
            totals[labels[v]] -= net.k[v];
            if (--sizes[labels[v]] == 0) unused.push_back(labels[v]);
            int best = -1;
            double top = 0;
            for (const auto& [c, e] : adjacent) {
                const double score = e - net.k[v] * totals[c] * g_;
                if (score > top || (score == top && c < best)) best = c, top = score;
            }
            if (best < 0) best = unused.back(), unused.pop_back();
            totals[best] += net.k[v];
            ++sizes[best];
            counter = best == labels[v] ? counter + 1 : 1;
            changed |= best != labels[v];
            labels[v] = best;
        }
        Labels used = counting(n);
        std::erase_if(used, [&](int c) { return sizes[c] == 0; });
        for (Label& label : labels) label = static_cast<Label>(std::ranges::lower_bound(used, label) - used.begin());
        return changed;
    }

    static PlainNetwork aggregate(const PlainNetwork& net, const Labels& labels) {
        const std::size_t clusters = std::ranges::max(labels) + 1;
        PlainNetwork coarse{std::vector<PlainList>(clusters), std::vector<double>(clusters)};
        for (const int v : counting(labels.size())) {
            coarse.k[labels[v]] += net.k[v];
            for (const auto& [u, w] : net.lists[v]) {
                if (labels[u] != labels[v]) add_to(coarse.lists[labels[v]], labels[u], w);
            }
        }
        return coarse;
    }

    Labels split(const PlainNetwork& net, Labels& labels) {
        Labels parents;
        const auto members = members_by_label(labels);
        for (const int c : counting(members.size())) {
            PlainNetwork inner;
            for (const int v : members[c]) {
                inner.k.push_back(net.k[v]);
                inner.lists.emplace_back();
                for (const auto& [u, w] : net.lists[v]) {
                    const auto found = std::ranges::lower_bound(members[c], u);
                    if (found != members[c].end() && *found == u)
                        inner.lists.back().emplace_back(found - members[c].begin(), w);
                }
            }
            Labels parts = counting(members[c].size());
            move(inner, parts);
            for (const int i : counting(parts.size()))
                labels[members[c][i]] = static_cast<int>(parents.size()) + parts[i];
            parents.insert(parents.end(), std::ranges::max(parts) + 1, c);
        }
        return parents;
    }

    bool pass(const PlainNetwork& net, Labels& labels) {
        const bool changed = move(net, labels);
        Labels upper = counting(std::ranges::max(labels) + 1);
        if (upper.size() == labels.size()) return changed;
        if (options_.algorithm == Algorithm::slm) upper = split(net, labels);
        const bool changed_above = pass(aggregate(net, labels), upper);
        for (Label& label : labels) label = upper[label];
        if (changed_above && options_.algorithm == Algorithm::louvain_refined) move(net, labels);
        return changed || changed_above;
    }

    ClusterOptions options_;
    PlainJavaRandom random_;
    PlainNetwork cells_;
    double total_ = 0;
    double g_ = 0;
};

}  // namespace reseed::testing
