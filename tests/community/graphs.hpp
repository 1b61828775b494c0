// Small graphs to cluster.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "reseed/core/graph.hpp"
#include "reseed/core/labels.hpp"
#include "reseed/core/random.hpp"

namespace reseed::testing {

/// The entries of each row, by column.
using Rows = std::vector<std::map<Index, double>>;

inline void join(Rows& rows, std::size_t first, std::size_t second, double weight) {
    rows[first][second] = rows[second][first] = weight;
}

inline Graph graph_of(const Rows& rows, bool simple = true) {
    Graph graph;
    for (const auto& row : rows) {
        for (const auto& [target, weight] : row) {
            graph.targets.push_back(target);
            graph.weights.push_back(weight);
        }
        graph.offsets.push_back(graph.edges());
    }
    graph.simple = simple;
    return graph;
}

/// The same graph with byte codes for its few distinct weights.
inline Graph with_codes(Graph graph) {
    Buffer<double> distinct;
    for (const double weight : graph.weights) {
        if (std::ranges::find(distinct, weight) == distinct.end()) distinct.push_back(weight);
        graph.codes.push_back(std::ranges::find(distinct, weight) - distinct.begin());
    }
    graph.weights = distinct;
    return graph;
}

inline Rows ring(std::size_t nodes) {
    Rows rows(nodes);
    for (std::size_t node = 0; node < nodes; ++node) join(rows, node, (node + 1) % nodes, 1);
    return rows;
}

enum class Weights { equal, jaccard, continuous };

/// Nodes lie on a circle in random order, and most edges are short, so clusters exist but their borders are arbitrary.
/// Some nodes are isolated.
inline Rows random_rows(Random& random, std::size_t nodes, Weights weights) {
    Indices circle = all_indices(nodes);
    random.shuffle(circle);
    circle.resize(nodes - random.below(nodes / 8 + 1));
    const std::size_t reach = 1 + random.below(nodes / 6 + 1);
    const double stray = 0.3 * random.uniform();
    Rows rows(nodes);
    join(rows, circle[0], circle[1], 1);
    for (std::size_t left = nodes * (1 + random.below(12)); left > 0; --left) {
        const std::size_t from = random.below(circle.size());
        const std::size_t to = (from + 1 + random.below(random.uniform() < stray ? nodes : reach)) % circle.size();
        const double shared = 3 + random.below(18);
        const double weight = weights == Weights::jaccard ? shared / (40 - shared) : 1e-3 + random.uniform();
        if (from != to) join(rows, circle[from], circle[to], weights == Weights::equal ? 1 : weight);
    }
    return rows;
}

/// Adds loops, and drops or changes one direction of some edges.
inline Rows lopsided(Random& random, Rows rows) {
    for (Index node = 0; node < rows.size(); ++node) {
        if (random.below(4) == 0) rows[node][node] = 1;
        if (rows[node].size() < 3) continue;
        rows[node].begin()->second *= 0.7;
        if (random.below(2) == 0) rows[node].erase(std::next(rows[node].begin()));
    }
    return rows;
}

/// One digit a label.
inline std::string digits(LabelView labels) {
    std::string text;
    for (const Label label : labels) text += std::to_string(label);
    return text;
}

}  // namespace reseed::testing
