"""Times clustering alone against Seurat, igraph and NetworKit: one core, the same SNN graph, and ten starts."""

import argparse
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import igraph
import networkit
import scipy.io
import scipy.sparse

BENCH = Path(__file__).parent
RESOLUTION = 0.8
STARTS = 10


def printed_seconds(*command: object) -> float:
    """Runs a command that prints its own time, and keeps numerical libraries on one thread."""
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    return float(subprocess.check_output([str(word) for word in command], env=environment))


def seconds_a_seed(start: Callable[[], object], seeds: int) -> float:
    began = time.perf_counter()
    for _ in range(seeds * STARTS):
        start()
    return (time.perf_counter() - began) / seeds


def time_igraph(edges: scipy.sparse.coo_matrix, seeds: int) -> float:
    graph = igraph.Graph(edges.shape[0], list(zip(edges.row.tolist(), edges.col.tolist(), strict=True)))
    weights = edges.data.tolist()
    random.seed(0)
    return seconds_a_seed(
        lambda: graph.community_leiden("modularity", weights, resolution=RESOLUTION, n_iterations=2), seeds
    )


def time_networkit(edges: scipy.sparse.coo_matrix, seeds: int) -> float:
    networkit.setNumberOfThreads(1)
    networkit.setSeed(0, False)
    graph = networkit.Graph(edges.shape[0], weighted=True)
    graph.addEdges((edges.data, (edges.row.astype("uint64"), edges.col.astype("uint64"))))
    return seconds_a_seed(lambda: networkit.community.PLM(graph, gamma=RESOLUTION).run(), seeds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("counts", type=Path, help="any input of reseed run")
    parser.add_argument("--seeds", type=int, default=3, help="how many to average over")
    parser.add_argument("--program", type=Path, default=BENCH.parent / "build/bin/cluster_time", help="reseed's side")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "snn.mtx")
        ours = printed_seconds(args.program, args.counts, path, args.seeds)
        edges = scipy.sparse.tril(scipy.io.mmread(path))
        seconds = {
            "reseed, Louvain": ours,
            "Seurat, `FindClusters`": printed_seconds("Rscript", BENCH / "clustering.R", path, args.seeds),
            "igraph, Leiden with 2 iterations": time_igraph(edges, args.seeds),
            "NetworKit, PLM": time_networkit(edges, args.seeds),
        }
    print(f"{edges.shape[0]:,} cells, {edges.nnz:,} edges, resolution {RESOLUTION}, {STARTS} starts, one core\n")
    print("| Method | Seconds a seed | Times reseed's |\n|---|---|---|")
    for method, took in seconds.items():
        print(f"| {method} | {took:.3g} | {took / ours:.1f} |")


if __name__ == "__main__":
    main()
