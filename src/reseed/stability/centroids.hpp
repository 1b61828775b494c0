// The mean position of each cluster's cells in an embedding, and changes of label weighed by how far they go.
#pragma once

#include <cmath>

#include "reseed/stability/histories.hpp"
#include "reseed/stability/statistics.hpp"

namespace reseed {

/// By label; empty for one that no cell has.
using Centroids = std::vector<Numbers>;

Centroids find_centroids(const Embedding& embedding, LabelView labels);

template <class Point>
double distance_between(const Point& point, const Numbers& centroid) {
    double squares = 0;
    for (std::size_t dim = 0; dim < centroid.size(); ++dim) {
        squares += (point[dim] - centroid[dim]) * (point[dim] - centroid[dim]);
    }
    return std::sqrt(squares);
}

/// The share of cells off the best matching of two runs, each counting for the distance between the centroids of
/// its clusters in the two over the mean distance between those of `consensus`; the median over pairs of runs.
double weighted_change(const Histories& histories, LabelView consensus, const Embedding& embedding);

}  // namespace reseed
