"""Times `reseed audit --only agreement` beside a loop of scanpy's Leiden, and beside ClustAssessPy, on the same cores.

The peers' times leave out starting Python and reading the file; reseed's is that of the whole command.
"""

import itertools
import multiprocessing
import tempfile
import time
from pathlib import Path
from typing import Any

import scanpy as sc
from measure import measure_reseed, options_parser, print_header, print_row
from sklearn.metrics import adjusted_rand_score

FLAVORS: dict[str, dict[str, Any]] = {
    "igraph": {"flavor": "igraph", "n_iterations": 2, "directed": False},
    "leidenalg": {"flavor": "leidenalg"},
}
forked: dict[str, Any] = {}  # What the worker processes inherit.


def standard_flow(path: Path) -> sc.AnnData:
    if path.suffix == ".h5ad":
        return sc.read_h5ad(path)
    adata = sc.read_10x_h5(path)
    adata.var_names_make_unique()
    sc.pp.normalize_total(adata)
    sc.pp.log1p(adata)
    sc.pp.highly_variable_genes(adata, n_top_genes=2000, subset=True)
    sc.pp.pca(adata, n_comps=30)
    sc.pp.neighbors(adata)
    return adata


def cluster(seed: int) -> Any:
    sc.tl.leiden(forked["adata"], random_state=seed, **FLAVORS[forked["flavor"]])
    return forked["adata"].obs["leiden"].cat.codes.to_numpy()


def score(pair: tuple[int, int]) -> float:
    return float(adjusted_rand_score(*(forked["labels"][run] for run in pair)))


def time_scanpy(seeds: int, cores: int) -> tuple[float, float]:
    """The seconds for the clusterings, and for their ARIs."""
    start = time.perf_counter()
    with multiprocessing.get_context("fork").Pool(cores) as pool:
        forked["labels"] = pool.map(cluster, range(seeds), chunksize=1)
    clustered = time.perf_counter()
    with multiprocessing.get_context("fork").Pool(cores) as pool:
        pool.map(score, list(itertools.combinations(range(seeds), 2)))
    return clustered - start, time.perf_counter() - clustered


def time_clustassess(adata: sc.AnnData, flavor: str, seeds: int, cores: int) -> float:
    import ClustAssessPy

    start = time.perf_counter()
    how = {"algorithms": ["leiden"], "flavor": "igraph" if flavor == "igraph" else "default"}
    ClustAssessPy.assess_clustering_stability(adata.obsp["connectivities"], [1.0], cores, seeds, **how)
    return time.perf_counter() - start


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("data", type=Path, help="10x HDF5 counts, or an h5ad file with a neighbour graph")
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--flavors", nargs="+", choices=FLAVORS, default=list(FLAVORS))
    parser.add_argument("--clustassess", action="store_true", help="time ClustAssessPy too")
    args = parser.parse_args()
    adata = forked["adata"] = standard_flow(args.data)
    print_header("Cells", "Seeds", "Flavour", "reseed", "Peer", "Ratio")
    for flavor in args.flavors:
        forked["flavor"] = flavor
        cluster(0)
        with tempfile.TemporaryDirectory() as folder:
            adata.write_h5ad(path := Path(folder, "done.h5ad"))
            ours, summary = measure_reseed(args, "audit", path, "--only", "agreement", "--seeds", args.seeds)
        assert summary["replay"]["exact"]
        clustering, scoring = time_scanpy(args.seeds, args.cores)
        peers = {"scanpy": clustering, "scanpy with ARIs": clustering + scoring}
        if args.clustassess:
            peers["ClustAssessPy"] = time_clustassess(adata, flavor, args.seeds, args.cores)
        for peer, seconds in peers.items():
            times = f"{ours.seconds:.2f} s", f"{peer} {seconds:.1f} s", f"{seconds / ours.seconds:.1f}x"
            print_row(f"{adata.n_obs:,}", args.seeds, flavor, *times)


if __name__ == "__main__":
    main()
