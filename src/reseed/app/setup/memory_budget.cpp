#include "reseed/app/setup/memory_budget.hpp"

#include <algorithm>
#include <set>

#include "reseed/app/spelling.hpp"
#include "reseed/core/errors.hpp"
#include "reseed/core/machine.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/core/row_packing.hpp"
#include "reseed/core/shelf.hpp"
#include "reseed/core/words.hpp"
#include "reseed/pipeline/pca.hpp"
#include "reseed/stability/splits/halves.hpp"

namespace reseed {
namespace {

constexpr std::size_t kProgramBytes = 45'000'000;  // The code, its libraries and the buffers of any job.
constexpr std::size_t kThreadBytes = 4'000'000;    // Its stack, and what its heap holds on to.

// Bytes a cell, rounded up from measured peaks.
constexpr std::size_t kSharedBytes = 900;      // Name, scores, embedding, and what the searches share.
constexpr std::size_t kBytesPerRun = 8;        // A label in the runs, and in the analysis or the result.
constexpr std::size_t kForestBytes = 200;      // In each task.
constexpr std::size_t kBytesPerNeighbor = 40;  // Its share of a graph and of the clustering's scratch, in each task.

// Leiden keeps each edge in both directions and in double precision. Seurat's graph has more edges than scanpy's.
constexpr std::size_t kLeidenBytesPerNeighbor = 90;
constexpr std::size_t kLeidenBytesPerSnnNeighbor = 190;

constexpr std::size_t kHarmonyBytes = 2600;  // Soft assignments and corrected PCs, in each task.
constexpr std::size_t kBytesPerPair = 80;    // Not a cell: the scores of two runs, as they are computed and written.

constexpr std::size_t kEmbeddingBytes = 400;  // The PCs of another setting, or of changed data in each task.
constexpr std::size_t kLeastUsualK = 15;

std::size_t most_runs(const Setup& setup) {
    const Options& options = setup.options;
    const std::size_t each_replicate =
        options.kinds.size() * options.replicate_seeds +
        (options.design().crosses_settings ? setup.grid.axis("resolution").values.size() : 0);
    return setup.grid.points().size() * setup.seeds.size() + options.replicates * each_replicate;
}

/// What the memory depends on.
struct JobSize {
    std::size_t cells;
    std::size_t entries;
    std::size_t packed;  ///< The bytes of one copy of the counts.
    bool is_read;        ///< Then the first copy has its place.
    std::size_t runs;
    std::size_t k;
    bool integrates;
    bool embeds_anew;
    bool repacks;  ///< Each task changes the counts themselves.

    // Before the counts are read, these are the least that they can be.
    bool analyses_counts = false;
    std::size_t bytes_per_neighbor = kBytesPerNeighbor;
    std::size_t pca = 0;  ///< The bytes of the largest.
    std::size_t further_embeddings = 0;
};

std::size_t bytes_per_neighbor(const Run& run) {
    if (run.cluster.algorithm != Algorithm::leiden) return kBytesPerNeighbor;
    return run.graph.weights == EdgeWeights::snn ? kLeidenBytesPerSnnNeighbor : kLeidenBytesPerNeighbor;
}

std::size_t genes_in_pca(const Setup& setup, const Run& run) {
    if (run.gene_list > 0) return setup.gene_lists.at(run.gene_list - 1).value.size();
    return run.embed.n_genes > 0 ? run.embed.n_genes : EmbedOptions().n_genes;  // scanpy's cutoffs leave about as many.
}

/// Takes the costliest of each setting.
void add_settings(const Setup& setup, bool clusters_here, JobSize& job) {
    std::set<Run> embeddings;
    for (const Run& run : setup.grid.points()) {
        if (clusters_here) job.bytes_per_neighbor = std::max(job.bytes_per_neighbor, bytes_per_neighbor(run));
        if (setup.origin.start != Start::counts) continue;
        const CountMatrix& counts = setup.data.expression->matrix;
        const double density =
            static_cast<double>(counts.entries()) / std::max<std::size_t>(counts.cells() * counts.genes(), 1);
        job.pca = std::max(job.pca, pca_memory(job.cells, std::min(genes_in_pca(setup, run), counts.genes()), density));
        embeddings.insert(EarlyStages::early_part(run));
        job.further_embeddings = embeddings.size() - 1;
    }
}

/// Judged by a few hundred cells.
std::size_t packed_size(const CountMatrix& counts) {
    CellReader reader(counts);
    Buffer<std::byte> row;
    std::size_t bytes = 0;
    std::size_t entries = 0;
    for (std::size_t cell = 0; cell < counts.cells(); cell += counts.cells() / 256 + 1) {
        row.clear();
        pack_row(reader.genes_of(cell), reader.values_of(cell), row);
        bytes += row.size();
        entries += counts.entries_of(cell);
    }
    return entries == 0 ? kLeastPackedBytes * counts.entries() : bytes * counts.entries() / entries;
}

bool changes_genes_or_counts(const Options& options) {
    return std::ranges::any_of(
        options.kinds, [](Perturbation kind) { return kind == Perturbation::genes || kind == Perturbation::counts; });
}

bool asks_for_harmony(const Options& options) {
    const auto given = options.settings.find("integrate");
    return given != options.settings.end() &&
           std::ranges::count(given->second, Json(name_of(Integration::harmony))) > 0;
}

/// QC and the markers make a second copy. A task that embeds copies the variable genes, which may be most of the
/// counts, besides any that it changes. All beyond the allowance is on disk, as far as that has room.
std::size_t memory_of_counts(const JobSize& job, std::size_t tasks, std::size_t disk_room) {
    const std::size_t copies_in_task = job.embeds_anew ? 1 + (job.repacks ? 1 : 0) : 0;
    const std::size_t copies = 1 + std::max<std::size_t>(1, tasks * copies_in_task);
    const std::size_t placed = job.is_read ? std::min(job.packed, shelf_memory()) : 0;
    const std::size_t to_come = (copies - (job.is_read ? 1 : 0)) * job.packed;
    return std::max(std::min(placed + to_come, kShelfAllowance), placed + to_come - std::min(to_come, disk_room));
}

/// What is unpacked at once while the counts are read or turned round: a wave, and a strip for each of a
/// few threads.
std::size_t memory_of_strips(std::size_t entries) {
    constexpr std::size_t kMostStrips = 8;
    constexpr std::size_t kMostStripBytes = std::size_t{64} << 20;
    constexpr std::size_t kMostWaveBytes = std::size_t{40} << 20;
    return std::min(entries, kMostWaveBytes) +
           std::min(thread_count(), kMostStrips) * std::min(entries / 4, kMostStripBytes);
}

Breadth breadth_that_fits(const JobSize& job, std::size_t seeds, const Options& options) {
    const std::size_t pairs = seeds * (seeds - 1) / 2;
    const std::size_t integration = job.integrates ? job.cells * kHarmonyBytes : 0;
    const std::size_t shared =
        kProgramBytes + thread_count() * kThreadBytes + pairs * kBytesPerPair + integration / 2 +
        job.cells * (kSharedBytes + kBytesPerRun * job.runs + kEmbeddingBytes * job.further_embeddings);
    const std::size_t graph = job.cells * (kForestBytes + job.bytes_per_neighbor * std::min(job.k, job.cells));
    const std::size_t task =
        integration + (job.embeds_anew ? job.cells * kEmbeddingBytes + std::max(job.pca, graph) : graph);
    const std::size_t analysis = job.analyses_counts ? halves_memory(job.cells, job.entries) : 0;
    const std::size_t disk_room = shelf_disk_room();
    // Reading, the PCA, the runs and the analyses come one after another.
    const auto needed = [&](std::size_t tasks, std::size_t threads) {
        return shared + memory_of_counts(job, tasks, disk_room) +
               std::max({memory_of_strips(job.entries), job.pca, tasks * task, threads * analysis});
    };
    const std::size_t budget = options.memory == 0 ? available_memory() : options.memory;
    if (const std::size_t least = needed(1, 1); least > budget) {
        throw InputError(
            "This job needs {} {} of memory ({} for the program on {}, the data, the labels and the pairs of runs, {} "
            "for each graph in flight), but {} {}.",
            job.is_read ? "about" : "at least", byte_size(least), byte_size(least - task),
            counted(thread_count(), "thread"), byte_size(task),
            options.memory == 0 ? "the process may use" : "--memory allows", byte_size(budget));
    }
    std::size_t tasks = 1;
    std::size_t threads = 1;
    while (tasks < thread_count() && needed(tasks + 1, 1) <= budget) ++tasks;
    while (threads < thread_count() && needed(1, threads + 1) <= budget) ++threads;
    return {tasks == thread_count() ? 0 : tasks, threads};
}

}  // namespace

Breadth breadth_within_budget(const Setup& setup, bool clusters_here) {
    const Options& options = setup.options;
    JobSize job{
        .cells = setup.origin.cells,
        .entries = setup.data.expression ? setup.data.expression->matrix.entries() : 0,
        .packed = setup.data.expression ? packed_size(setup.data.expression->matrix) : 0,
        .is_read = true,
        .runs = most_runs(setup),
        .k = setup.grid.axis("k").values.back(),
        .integrates = setup.integrates(),
        .embeds_anew = (options.changes_data() || !setup.origin.filters.empty()) && setup.origin.start == Start::counts,
        .repacks = changes_genes_or_counts(options) || !setup.origin.filters.empty(),
        .analyses_counts = setup.data.expression && options.needs(&Part::reads_expression)};
    add_settings(setup, clusters_here, job);
    return breadth_that_fits(job, setup.seeds.size(), options);
}

void require_memory_for(const StatedSize& size, const Options& options) {
    if (!options.design().makes_runs()) return;
    // Which cells these leave is not known yet, but all are read.
    const bool picks_cells = !options.subset.empty() || !options.embeddings.empty() || !options.graph.empty();
    const auto given = options.settings.find("k");
    const bool is_stored = options.design().audits() || !options.key.empty();
    const JobSize job{.cells = picks_cells ? 0 : size.cells,
                      .entries = size.entries,
                      .packed = size.entries * kLeastPackedBytes,
                      .is_read = false,
                      .runs = options.seeds.size(),
                      .k = given == options.settings.end() ? kLeastUsualK : given->second.back().get<std::size_t>(),
                      .integrates = asks_for_harmony(options),
                      .embeds_anew = options.changes_data() && !is_stored && !picks_cells,
                      .repacks = changes_genes_or_counts(options)};
    breadth_that_fits(job, options.seeds.size(), options);
}

}  // namespace reseed
