"""Times `sweep` and `perturb` against Seurat making the same runs, and shows how a sweep's memory follows its grid."""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
QUICK = {
    "sweep": ["--dims", "10,20", "--resolution", "0.4,0.8", "--seeds", "2", "--replicates", "1"],
    "perturb": ["--seeds", "2", "--replicates", "1", "--replicate-seeds", "2"],
}
LABEL_BYTES = 4


@dataclass
class Cost:
    seconds: float
    peak_mb: float


def measure(command: list[str | Path]) -> Cost:
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        process = subprocess.Popen(command, stdout=log, stderr=log, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            log.seek(0)
            sys.exit(f"{command[0]} failed:\n{log.read()}")
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6)


def run_reseed(args: argparse.Namespace, command: str, folder: Path, options: list[str]) -> Cost:
    return measure([args.reseed, command, args.counts, "-o", folder, "--threads", str(args.cores), *options])


def read_runs(folder: Path) -> list[dict[str, str]]:
    with (folder / "runs.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def compare_speed(args: argparse.Namespace, scratch: Path) -> None:
    print("| Command | Runs | reseed | Seurat | Ratio |\n|---|---|---|---|---|")
    for command, quick in QUICK.items():
        folder = scratch / command
        ours = run_reseed(args, command, folder, quick if args.quick else []).seconds
        theirs = measure(["Rscript", HERE / "designs.R", args.counts, folder / "runs.tsv", str(args.cores)]).seconds
        print(f"| {command} | {len(read_runs(folder))} | {ours:.1f} s | {theirs:.1f} s | {theirs / ours:.1f}x |")


def compare_memory(args: argparse.Namespace, scratch: Path) -> None:
    print("\n| Grid | Runs | Labels | Peak memory |\n|---|---|---|---|")
    for name, grid in {"small": ["--dims", "50", "--resolution", "0.4,0.8"], "default": []}.items():
        folder = scratch / name
        cost = run_reseed(args, "sweep", folder, grid + (["--seeds", "2"] if args.quick else []))
        runs = read_runs(folder)
        labels_mb = len(runs) * max(int(run["cells"]) for run in runs) * LABEL_BYTES / 1e6
        print(f"| {name} | {len(runs)} | {labels_mb:.1f} MB | {cost.peak_mb:.0f} MB |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path, help="a 10x HDF5 file, such as PBMC 3k")
    parser.add_argument("--reseed", type=Path, default=HERE.parent / "build/bin/reseed")
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--quick", action="store_true", help="tiny designs, to see that the benchmark works")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare_speed(args, Path(scratch))
        compare_memory(args, Path(scratch))


if __name__ == "__main__":
    main()
