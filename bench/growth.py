"""Shows how time and memory grow at ten times the cells, clusters, runs, settings, replicates, samples or results.

The inputs are made here. Each case is small in every other way, so that the runs do not hide the analyses. Times are
CPU seconds, which a busy machine disturbs little.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from measure import measure, options_parser, print_header, print_row

Words = list[object]
FEW_STARTS = ["--starts", 1, "--vary", "clustering"]


def write_cells(path: Path, columns: dict[str, np.ndarray]) -> Path:
    pd.DataFrame(columns).rename(index="c{}".format).to_csv(path, sep="\t", index_label="cell", float_format="%.4f")
    return path


def write_labels(folder: Path, cells: int = 20_000, clusters: int = 20, runs: int = 20, blur: float = 0.05) -> Path:
    """Cells lie on a ring. A run moves each by about `blur` clusters, and so with a large one is unrelated to all."""
    random = np.random.default_rng(0)
    places = random.uniform(0, clusters, cells)
    labels = {f"run{run}": np.floor(random.normal(places, blur)).astype(int) % clusters for run in range(runs)}
    return write_cells(folder / "labels.tsv", labels)


def write_embedding(folder: Path, cells: int) -> Path:
    random = np.random.default_rng(0)
    points = random.normal(random.normal(0, 1, (8, 30))[random.integers(0, 8, cells)])
    return write_cells(folder / "embedding.tsv", {f"PC_{dim + 1}": values for dim, values in enumerate(points.T)})


def with_samples(folder: Path, samples: int) -> Words:
    sample = np.random.default_rng(1).integers(0, samples, 20_000)
    metadata = write_cells(folder / "metadata.tsv", {"sample": sample, "disease": sample % 2})
    return ["compare", write_labels(folder), "--metadata", metadata, "--sample", "sample", "--condition", "disease"]


def with_settings(folder: Path, settings: int) -> Words:
    resolutions = ",".join(f"{value:.3f}" for value in np.linspace(0.1, 2, settings // 4))
    grid = ["--dims", "5,10,20,30", "--resolution", resolutions, "--seeds", 10]
    return ["sweep", "--embedding", write_embedding(folder, 1000), *grid, *FEW_STARTS]


def with_results(args: argparse.Namespace, folder: Path, results: int) -> Words:
    first = folder / "result"
    measure(args.reseed, "run", "--embedding", write_embedding(folder, 5000), "--seeds", 4, *FEW_STARTS, "-o", first)
    shutil.rmtree(first / "store")
    return ["study", *(shutil.copytree(first, folder / f"copy{copy}") for copy in range(results))]


def cases(args: argparse.Namespace) -> dict[str, tuple[int, Callable[[Path, int], Words]]]:
    """For each, the usual size and the command at a given size."""

    def on_embedding(command: str, folder: Path, cells: int, *words: object) -> Words:
        return [command, "--embedding", write_embedding(folder, cells), *FEW_STARTS, *words]

    return {
        "compare: cells": (50_000, lambda folder, n: ["compare", write_labels(folder, cells=n)]),
        "compare: clusters": (500, lambda folder, n: ["compare", write_labels(folder, clusters=n)]),
        "compare: unrelated clusters": (500, lambda folder, n: ["compare", write_labels(folder, clusters=n, blur=n)]),
        "compare: runs": (100, lambda folder, n: ["compare", write_labels(folder, cells=3000, runs=n)]),
        "compare: samples": (24, with_samples),
        "run: cells": (3000, lambda folder, n: on_embedding("run", folder, n, "--seeds", 20, "--replicates", 2)),
        "sweep: settings": (40, with_settings),
        "perturb: replicates": (5, lambda folder, n: on_embedding("perturb", folder, 1000, "--replicates", n)),
        "study: results": (20, lambda folder, n: with_results(args, folder, n)),
    }


def cpu_and_memory(args: argparse.Namespace, make: Callable[[Path, int], Words], size: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        cost = measure(args.reseed, *make(Path(folder), size), "-o", Path(folder, "out"), "--threads", args.cores)
    return cost.cpu_seconds, cost.peak_mb


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("words", nargs="*", help="run only the cases with one of these in their name")
    args = parser.parse_args()
    print_header("Case", "Size", "Cost", "At ten times that", "Growth of time", "Of memory")
    for name, (size, make) in cases(args).items():
        if args.words and not any(word in name for word in args.words):
            continue
        costs = [cpu_and_memory(args, make, each) for each in (size, 10 * size)]
        shown = [f"{seconds:.2f} s, {megabytes:,.0f} MB" for seconds, megabytes in costs]
        print_row(name, f"{size:,}", *shown, *(f"{large / small:.1f}x" for small, large in zip(*costs, strict=True)))


if __name__ == "__main__":
    main()
