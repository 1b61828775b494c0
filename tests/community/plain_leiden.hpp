// Both flavours of scanpy's Leiden step by step, on lists of edges, with no code shared with the product.
#pragma once

#include <cmath>
#include <deque>
#include <random>
#include <tuple>

#include "tests/community/plain_louvain.hpp"

namespace reseed::testing {

using PlainEdges = std::vector<std::tuple<int, int, double>>;

inline Labels renumbered(Labels labels) {
    std::map<int, int> numbers;
    for (Label& label : labels) label = numbers.emplace(label, numbers.size()).first->second;
    return labels;
}

inline double value_at(const PlainList& list, int key) {
    const auto found = std::ranges::find(list, key, &PlainList::value_type::first);
    return found == list.end() ? 0 : found->second;
}

class PlainLeiden {
public:
    PlainLeiden(const Graph& graph, const ClusterOptions& options, std::uint32_t seed)
        : options_(options),
          twister_(is_leidenalg(options.flavor) && seed == 0 ? 4357 : seed),
          labels_(counting(graph.nodes())) {
        for (const int v : labels_) {
            for (auto e = graph.offsets[v]; e < graph.offsets[v + 1]; ++e)
                edges_.emplace_back(v, graph.targets[e], graph.weight(e));
        }
    }

    Labels run() {
        for (int i = 0; i < (options_.iterations < 0 ? kEndless : options_.iterations); ++i) {
            moved_ = false;
            is_leidenalg(options_.flavor) ? leidenalg_pass() : igraph_pass();
            if (!moved_ && options_.iterations < 0) break;
        }
        return labels_;
    }

private:
    static constexpr int kEndless = 150;  ///< On some graphs igraph never stops.
    using Lists = std::vector<PlainList>;

    std::uint64_t draw(std::uint64_t n) {
        if (n == 1) return 0;
        std::uint64_t word = twister_();
        if (options_.flavor == LeidenFlavor::igraph) word = ((word << 31) + (twister_() >> 1)) & 0xFFFFFFFF;
        return (word * n & 0xFFFFFFFF) < 0x100000000 % n ? draw(n) : word * n >> 32;
    }

    Labels shuffled(Labels items) {
        for (std::size_t n = items.size(); n > 1; --n) std::swap(items[n - 1], items[draw(n)]);
        return items;
    }

    template <class Choose>
    void run_queue(const Lists& neighbors, Labels& labels, Choose choose) {
        const Labels order = shuffled(counting(labels.size()));
        std::vector<bool> queued(labels.size(), true);
        for (std::deque<int> queue(order.begin(), order.end()); !queue.empty(); queue.pop_front()) {
            const int v = queue.front();
            queued[v] = false;
            const int label = choose(v);
            if (std::exchange(labels[v], label) == label) continue;
            moved_ = true;
            for (const auto& [u, w] : neighbors[v]) {
                if (!queued[u] && labels[u] != label) queue.push_back(u), queued[u] = true;
            }
        }
    }

    static Lists lists_of(const PlainEdges& edges, std::size_t n, bool out, bool in) {
        Lists lists(n);
        for (const auto& [v, u, w] : PlainEdges(edges.rbegin(), edges.rend())) {
            if (out) lists[v].emplace_back(u, w);
            if (in) lists[u].emplace_back(v, w);
        }
        for (PlainList& list : lists) std::ranges::stable_sort(list, {}, &PlainList::value_type::first);
        return lists;
    }

    /// The edges between parts s and t for which `keep(s, t)` holds.
    template <class Keep>
    static PlainEdges collapse(const Lists& lists, const Labels& parts, Keep keep) {
        Lists sums(std::ranges::max(parts) + 1);
        for (const int v : counting(parts.size())) {
            for (const auto& [u, w] : lists[v]) {
                if (keep(parts[v], parts[u])) add_to(sums[parts[v]], parts[u], w);
            }
        }
        PlainEdges edges;
        for (const int s : counting(sums.size())) {
            for (const auto& [t, w] : sums[s]) edges.emplace_back(s, t, w);
        }
        return edges;
    }

    /// Makes each part a node, with its parent's label and its members' total `mass`.
    static void climb(const Labels& parts, Labels& node_of_cell, Labels& labels, std::vector<double>& mass) {
        Labels parents(std::ranges::max(parts) + 1);
        std::vector<double> sums(parents.size());
        for (const int v : counting(parts.size())) parents[parts[v]] = labels[v], sums[parts[v]] += mass[v];
        for (Label& node : node_of_cell) node = parts[node];
        labels = parents;
        mass = sums;
    }

    void igraph_move(const Lists& lists, const std::vector<double>& k, double g, Labels& labels) {
        std::vector<double> totals(k.size());
        std::vector<int> sizes(k.size());
        for (const int v : counting(k.size())) totals[labels[v]] += k[v], ++sizes[labels[v]];
        Labels unused = counting(k.size());
        std::erase_if(unused, [&](int c) { return sizes[c] > 0; });
        run_queue(lists, labels, [&](int v) {
            totals[labels[v]] -= k[v];
            if (--sizes[labels[v]] == 0) unused.push_back(labels[v]);
            PlainList candidates{{labels[v], 0}, {unused.back(), 0}};
            for (const auto& [u, w] : lists[v]) add_to(candidates, labels[u], u == v ? 0 : w);
            const auto score = [&](const auto& entry) { return entry.second - k[v] * totals[entry.first] * g; };
            const int best = std::ranges::max_element(candidates, {}, score)->first;
            totals[best] += k[v];
            ++sizes[best];
            if (best == unused.back()) unused.pop_back();
            return best;
        });
        labels = renumbered(labels);
    }

    Labels igraph_refine(Lists lists, const std::vector<double>& k, double g, const Labels& labels) {
        Labels parts = counting(k.size());
        std::vector<double> r = k;
        std::vector<double> x(k.size());
        std::vector<bool> joined(k.size());
        std::map<int, int> numbers;
        for (const Labels& members : members_by_label(labels)) {
            double whole = 0;
            for (const int v : members) {
                std::erase_if(lists[v], [&](const auto& entry) { return labels[entry.first] != labels[v]; });
                whole += k[v];
                for (const auto& [u, w] : lists[v]) x[v] += u == v ? 0 : w;
            }
            const auto eligible = [&](int s) { return x[s] >= r[s] * (whole - r[s]) * g; };
            for (const int v : shuffled(members)) {
                if (joined[v] || !eligible(v)) continue;
                r[v] = 0;
                PlainList gains{{v, 0}};
                for (const auto& [u, w] : lists[v]) add_to(gains, parts[u], u == v ? 0 : w);
                for (auto& [s, e] : gains) e = eligible(s) ? e - k[v] * r[s] * g : -1;
                const int chosen = igraph_draw(gains);
                r[chosen] += k[v];
                for (const auto& [u, w] : lists[v]) x[chosen] += parts[u] == chosen ? -w : w;
                if (chosen != v) parts[v] = chosen, joined[chosen] = true;
            }
            for (const int v : members) numbers.emplace(parts[v], numbers.size());
        }
        for (Label& part : parts) part = numbers[part];
        return numbers.size() == k.size() ? labels : parts;
    }

    int igraph_draw(const PlainList& gains) {
        std::vector<double> cumulative;
        double total = 0;
        for (const auto& [s, d] : gains) cumulative.push_back(total += d >= 0 ? std::exp(d / 0.01) : 0);
        if (std::isinf(total)) return std::ranges::max_element(gains, {}, &PlainList::value_type::second)->first;
        const auto high = static_cast<double>(twister_() >> 5);
        const double real = (high * 0x1p26 + static_cast<double>(twister_() >> 6)) / 0x1p53;
        return gains[std::ranges::lower_bound(cumulative, real * total) - cumulative.begin()].first;
    }

    void igraph_pass() {
        std::vector<double> k(labels_.size());
        for (const auto& [v, u, w] : edges_) k[std::max(u, v)] += u == v ? 0 : w;
        for (const auto& [v, u, w] : edges_) k[std::min(u, v)] += u == v ? 0 : w;
        const double g = options_.resolution / std::accumulate(k.begin(), k.end(), 0.0);
        Labels labels = renumbered(labels_);
        Labels node_of_cell = counting(k.size());
        for (PlainEdges edges = edges_;;) {
            const Lists lists = lists_of(edges, k.size(), true, true);
            igraph_move(lists, k, g, labels);
            const bool alone = members_by_label(labels).size() == k.size();
            if (alone && k.size() < labels_.size()) return;
            for (const int cell : counting(labels_.size())) labels_[cell] = labels[node_of_cell[cell]];
            if (alone) return;
            const Labels parts = igraph_refine(lists, k, g, labels);
            edges = collapse(lists, parts, std::less{});
            climb(parts, node_of_cell, labels, k);
        }
    }

    /// A partition of a directed graph.
    struct Directed {
        Directed(const PlainEdges& edges, Labels start, double gamma)
            : labels(std::move(start)),
              out(lists_of(edges, labels.size(), true, false)),
              in(lists_of(edges, labels.size(), false, true)),
              both(lists_of(edges, labels.size(), true, true)),
              o(labels.size()),
              i(o),
              big_o(o),
              big_i(o),
              gamma(gamma) {
            for (const auto& [v, u, w] : edges)
                total += w, o[v] += w, i[u] += w, big_o[labels[v]] += w, big_i[labels[u]] += w;
        }

        double gain(int v, int c) const {
            const auto f = [&](int label, double s, double o_sum, double i_sum) {
                double x = 0;
                double y = 0;
                for (const auto& [u, w] : out[v]) x += labels[u] == label ? w : 0;
                for (const auto& [u, w] : in[v]) y += labels[u] == label ? w : 0;
                return ((x + s) - gamma * o[v] * i_sum / total) + ((y + s) - gamma * i[v] * o_sum / total);
            };
            const int h = labels[v];
            return c == h ? 0
                          : f(c, value_at(out[v], v), big_o[c] + o[v], big_i[c] + i[v]) - f(h, 0, big_o[h], big_i[h]);
        }

        void transfer(int v, int c) {
            for (const auto& [u, w] : out[v]) big_o[labels[v]] -= w, big_o[c] += w;
            for (const auto& [u, w] : in[v]) big_i[labels[v]] -= w, big_i[c] += w;
        }

        Labels labels;
        Lists out, in, both;
        std::vector<double> o, i, big_o, big_i;
        double gamma;
        double total = 0;
    };

    static Labels ranked(Labels labels, const std::vector<double>& cells) {
        std::vector<std::tuple<double, int, int>> keys;
        for (const int c : counting(labels.size())) keys.emplace_back(0, 0, c);
        for (const int v : counting(labels.size()))
            std::get<0>(keys[labels[v]]) -= cells[v], --std::get<1>(keys[labels[v]]);
        auto sorted = keys;
        std::ranges::sort(sorted);
        for (Label& label : labels)
            label = static_cast<Label>(std::ranges::lower_bound(sorted, keys[label]) - sorted.begin());
        return labels;
    }

    Labels leidenalg_move(Directed state) {
        Labels vacant;
        int highest = std::ranges::max(state.labels);
        run_queue(state.both, state.labels, [&](int v) {
            const int own = state.labels[v];
            const bool alone = std::ranges::count(state.labels, own) == 1;
            PlainList candidates;
            for (const auto& [u, w] : state.both[v]) add_to(candidates, state.labels[u], 0);
            if (!alone && vacant.empty()) vacant.push_back(++highest);
            if (!alone) add_to(candidates, vacant.back(), 0);
            int best = own;
            double top = 10 * 0x1p-52;
            for (const auto& [c, unused] : candidates) {
                if (state.gain(v, c) > top) best = c, top = state.gain(v, c);
            }
            if (best == own) return own;
            state.transfer(v, best);
            std::erase(vacant, best);
            if (alone) vacant.push_back(own);
            return best;
        });
        return state.labels;
    }

    Labels leidenalg_refine(Directed state, const Labels& labels) {
        for (const int v : shuffled(counting(labels.size()))) {
            if (std::ranges::count(state.labels, state.labels[v]) > 1) continue;
            PlainList candidates;
            Labels ends;
            for (const auto& [u, w] : state.both[v]) {
                if (labels[u] == labels[v]) add_to(candidates, ends.emplace_back(state.labels[u]), 0);
            }
            if (options_.flavor == LeidenFlavor::leidenalg) {
                candidates = draw(ends.size() + 1) == 0 ? PlainList{} : PlainList{{ends[draw(ends.size())], 0}};
            }
            int best = state.labels[v];
            double top = 0;
            for (const auto& [c, unused] : candidates) {
                if (state.gain(v, c) >= top) best = c, top = state.gain(v, c);
            }
            if (best != state.labels[v]) state.transfer(v, best), state.labels[v] = best;
        }
        return state.labels;
    }

    void leidenalg_pass() {
        std::vector<double> cells(labels_.size(), 1);
        Labels labels = labels_;
        Labels node_of_cell = counting(cells.size());
        for (PlainEdges edges = edges_;;) {
            labels = ranked(leidenalg_move({edges, labels, options_.resolution}), cells);
            for (const int cell : counting(labels_.size())) labels_[cell] = labels[node_of_cell[cell]];
            const Labels parts =
                ranked(leidenalg_refine({edges, counting(cells.size()), options_.resolution}, labels), cells);
            if (members_by_label(parts).size() == cells.size()) break;
            edges = collapse(lists_of(edges, cells.size(), true, false), parts, [](int, int) { return true; });
            climb(parts, node_of_cell, labels, cells);
        }
        labels_ = ranked(labels_, std::vector<double>(labels_.size(), 1));
    }

    ClusterOptions options_;
    std::mt19937 twister_;
    PlainEdges edges_;
    Labels labels_;
    bool moved_ = false;
};

}  // namespace reseed::testing
