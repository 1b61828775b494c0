#include "reseed/pipeline/umap.hpp"

#include <algorithm>
#include <cmath>

#include "reseed/core/parallel.hpp"
#include "reseed/core/random.hpp"
#include "reseed/pipeline/connectivities.hpp"
#include "reseed/pipeline/umap_simd.hpp"

namespace reseed {
namespace {

constexpr int kUmapTrees = 16;
constexpr float kStartWidth = 20;
// One of uwot's epochs samples about 8 edges a cell. Cutting it into sweeps lets cells see each other's moves sooner.
constexpr std::size_t kSweepsPerEpoch = 4;
constexpr std::size_t kRoundsPerSweep = 2;
constexpr std::size_t kPullsListed = 64;
constexpr std::size_t kPullStride = 25;  // Near the golden section of the list, to spread an edge's turns evenly.

enum UmapStream : std::uint8_t { kOrderStream, kPullStream, kSweepStream };

using UmapPoints = Buffer<UmapPoint>;

Embedding unit_rows(Embedding embedding) {
    for (std::size_t cell = 0; cell < embedding.cells; ++cell) {
        const auto row = embedding.row(cell);
        double squares = 0;
        for (const double value : row) squares += value * value;
        const double factor = squares > 0 ? 1 / std::sqrt(squares) : 0;
        for (float& value : row) value = static_cast<float>(value * factor);
    }
    return embedding;
}

Graph cosine_connectivities(const Embedding& unit, const UmapOptions& options) {
    const auto k = static_cast<int>(std::clamp<std::size_t>(options.neighbors, 2, unit.cells));
    // Seed 0 would ask for Seurat's forest, which is slower to build.
    Neighbors neighbors = find_neighbors(unit, {.k = k, .trees = kUmapTrees, .seed = 1});
    // Between unit vectors, 1 − cosine is half the squared distance.
    for (float& distance : neighbors.distances) distance = distance * distance / 2;
    return build_connectivities(neighbors);
}

UmapPoint mean_of_neighbors(const Graph& graph, const UmapPoints& points, std::size_t cell) {
    UmapPoint sum{0, 0};
    float total = 0;
    for (std::size_t edge = graph.offsets[cell]; edge < graph.offsets[cell + 1]; ++edge) {
        const auto weight = static_cast<float>(graph.weight(edge));
        sum.x += weight * points[graph.targets[edge]].x;
        sum.y += weight * points[graph.targets[edge]].y;
        total += weight;
    }
    return {sum.x / total, sum.y / total};
}

// Smoothing draws both axes towards the first eigenvector. This leaves y only what x does not explain.
void decorrelate_axes(UmapPoints& points) {
    double mean_x = 0;
    for (const UmapPoint& point : points) mean_x += point.x / static_cast<double>(points.size());
    double squares = 0;
    double products = 0;
    for (const UmapPoint& point : points) {
        squares += (point.x - mean_x) * (point.x - mean_x);
        products += (point.x - mean_x) * (point.y - points.front().y);
    }
    if (squares == 0) return;
    for (UmapPoint& point : points) point.y -= static_cast<float>(products / squares * (point.x - mean_x));
}

void fit_to_start_width(UmapPoints& points, float UmapPoint::*axis) {
    const auto [low, high] = std::ranges::minmax(points, {}, axis);
    const float range = high.*axis - low.*axis;
    for (UmapPoint& point : points) point.*axis = range > 0 ? (point.*axis - low.*axis) / range * kStartWidth : 0;
}

// The first two coordinates, filtered down to the smoothest eigenvectors of the graph's Laplacian by power iteration
// with momentum. Unlike those eigenvectors alone, this also places the parts of a disconnected graph.
UmapPoints spectral_start(const Graph& graph, const Embedding& unit) {
    constexpr float kMomentum = 0.8F;
    UmapPoints points(unit.cells);
    for (std::size_t cell = 0; cell < unit.cells; ++cell)
        points[cell] = {unit.row(cell)[0], unit.row(cell)[1 % unit.dims]};
    UmapPoints before = points;
    // A larger graph is more edges across.
    const std::size_t steps = std::clamp<std::size_t>(unit.cells / 1000, 20, 60);
    for (std::size_t step = 0; step < steps; ++step) {
        parallel_for(unit.cells, 1024, [&](std::size_t begin, std::size_t end) {
            for (std::size_t cell = begin; cell < end; ++cell) {
                const UmapPoint mean = mean_of_neighbors(graph, points, cell);
                before[cell] = {mean.x + kMomentum * (mean.x - before[cell].x),
                                mean.y + kMomentum * (mean.y - before[cell].y)};
            }
        });
        points.swap(before);
    }
    decorrelate_axes(points);
    fit_to_start_width(points, &UmapPoint::x);
    fit_to_start_width(points, &UmapPoint::y);
    return points;
}

// The layout of cells that are in random order, so that any run of them is a random sample to be pushed from.
// Points after the last cell repeat the first cells: they fill the last block, and let a run start at any cell.
class UmapLayout {
public:
    UmapLayout(const Graph& graph, UmapPoints start, std::uint64_t seed)
        : cells_(graph.nodes()),
          blocks_((cells_ - 1) / kUmapBlock + 2),
          seed_(seed),
          points_(std::move(start)),
          moved_(blocks_ * kUmapBlock),
          pulls_(moved_.size() * kPullsListed) {
        points_.resize(moved_.size());
        for (std::size_t point = cells_; point < points_.size(); ++point) points_[point] = points_[point % cells_];
        parallel_for(points_.size(), 4 * kUmapBlock, [&](std::size_t begin, std::size_t end) {
            for (std::size_t point = begin; point < end; ++point) list_pulls(graph, point);
        });
    }

    const UmapPoints& points() const { return points_; }

    void run_sweep(std::size_t sweep, float rate) {
        parallel_for(blocks_, 64, [&](std::size_t begin, std::size_t end) {
            for (std::size_t block = begin; block < end; ++block) move_block(block, sweep, rate);
        });
        points_.swap(moved_);
    }

private:
    Index* pulls_of(std::size_t block, std::size_t turn) {
        return &pulls_[(block * kPullsListed + turn % kPullsListed) * kUmapBlock];
    }

    // The neighbours that pull a point in turn, each listed in proportion to the weight of its edge.
    void list_pulls(const Graph& graph, std::size_t point) {
        const std::size_t first = graph.offsets[point % cells_];
        const std::size_t last = graph.offsets[point % cells_ + 1] - 1;
        double total = 0;
        for (std::size_t edge = first; edge <= last; ++edge) total += graph.weight(edge);
        const double phase = Random{seed_, kPullStream, point}.uniform();
        std::size_t edge = first;
        double reached = graph.weight(edge);
        for (std::size_t turn = 0; turn < kPullsListed; ++turn) {
            while (edge < last && reached < (turn + phase) / kPullsListed * total) reached += graph.weight(++edge);
            pulls_of(point / kUmapBlock, turn * kPullStride)[point % kUmapBlock] = graph.targets[edge];
        }
    }

    void move_block(std::size_t block, std::size_t sweep, float rate) {
        Random random{seed_, kSweepStream, sweep, block};
        std::array<UmapRound, kRoundsPerSweep> rounds;
        std::size_t turn = sweep * kRoundsPerSweep * 2;
        for (UmapRound& round : rounds) {
            for (const Index*& pull : round.pulls) pull = pulls_of(block, turn++);
            for (Index& push : round.pushes) push = random.below(cells_);
        }
        move_umap_block(points_.data(), block * kUmapBlock, rounds, rate, &moved_[block * kUmapBlock]);
    }

    std::size_t cells_;
    std::size_t blocks_;
    std::uint64_t seed_;
    UmapPoints points_;
    UmapPoints moved_;
    Buffer<Index> pulls_;
};

UmapLayout starting_layout(const Embedding& unit, const UmapOptions& options) {
    const Graph graph = cosine_connectivities(unit, options);
    return {graph, spectral_start(graph, unit), options.seed};
}

}  // namespace

Embedding compute_umap(const Embedding& embedding, const UmapOptions& options) {
    Embedding coordinates(embedding.cells, 2);
    if (embedding.cells < 2 || embedding.dims == 0) return coordinates;
    Indices order = all_indices(embedding.cells);
    Random{options.seed, kOrderStream}.shuffle(order);
    UmapLayout layout = starting_layout(unit_rows(select_cells(embedding, order)), options);

    const std::size_t sweeps = (embedding.cells <= 10'000 ? 500 : 200) * kSweepsPerEpoch;
    for (std::size_t sweep = 0; sweep < sweeps; ++sweep)
        layout.run_sweep(sweep, 1 - static_cast<float>(sweep) / sweeps);

    for (std::size_t point = 0; point < embedding.cells; ++point) {
        coordinates.row(order[point])[0] = layout.points()[point].x;
        coordinates.row(order[point])[1] = layout.points()[point].y;
    }
    return coordinates;
}

}  // namespace reseed
