"""Times reseed's readers beside scanpy's on the same counts, stored in several formats.

    python bench/reading.py COUNTS.h5 [--program build/bin/read_time] [--scratch FOLDER] [--repeats 3]

COUNTS.h5 is a large 10x HDF5 file, such as `reseed simulate --cells 65000` writes. Each reading is a process of its
own, timed from inside so that start-up and imports do not count. Both sides must find the same matrix.
"""

import argparse
import gzip
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FORMATS = {"10x HDF5": "counts.h5", "10x folder, gzipped": "folder", "h5ad, gzip": "counts.h5ad"}


def write_formats(counts: Path, scratch: Path) -> None:
    import scanpy as sc
    import scipy.io

    (scratch / "counts.h5").symlink_to(counts.resolve())
    data = sc.read_10x_h5(counts)
    data.var_names_make_unique()
    data.write_h5ad(scratch / "counts.h5ad", compression="gzip")
    folder = scratch / "folder"
    folder.mkdir()
    data.obs[[]].to_csv(folder / "barcodes.tsv.gz", header=False)
    features = data.var.assign(name=data.var_names)[["gene_ids", "name", "feature_types"]]
    features.to_csv(folder / "features.tsv.gz", sep="\t", header=False, index=False)
    with gzip.open(folder / "matrix.mtx.gz", "wb", compresslevel=4) as file:
        scipy.io.mmwrite(file, data.X.T.astype("int32"), symmetry="general")


def read_with_scanpy(path: Path) -> None:
    import scanpy as sc

    read = {".h5": sc.read_10x_h5, ".h5ad": sc.read_h5ad, "": sc.read_10x_mtx}[path.suffix]
    start, cpu_start = time.perf_counter(), time.process_time()
    matrix = read(path).X
    times = {"seconds": time.perf_counter() - start, "cpu": time.process_time() - cpu_start}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    found = {"cells": matrix.shape[0], "genes": matrix.shape[1], "nonzeros": int(matrix.nnz)}
    print(json.dumps({**times, "peak_bytes": peak, "total": float(matrix.data.sum(dtype=float)), **found}))


def measure(*command: str | Path) -> dict[str, float]:
    return dict(json.loads(subprocess.run(command, check=True, capture_output=True, text=True).stdout))


def compare(name: str, path: Path, program: Path, repeats: int) -> None:
    pairs = [
        (measure(program, path), measure(sys.executable, __file__, "--step", "read", path)) for _ in range(repeats)
    ]
    ours, theirs = (min(side, key=lambda reading: reading["seconds"]) for side in zip(*pairs, strict=True))
    for key in ("cells", "genes", "nonzeros", "total"):
        if ours[key] != theirs[key]:
            sys.exit(f"{name}: reseed found {ours[key]} for {key}, and scanpy {theirs[key]}")
    times = f"{ours['seconds']:.2f} s | {theirs['seconds']:.2f} s"
    ratios = " | ".join(f"{theirs[key] / ours[key]:.1f}×" for key in ("seconds", "cpu"))
    peaks = " | ".join(f"{side['peak_bytes'] / 1e9:.2f} GB" for side in (ours, theirs))
    print(f"| {name} | {times} | {ratios} | {peaks} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("counts", type=Path)
    parser.add_argument("--program", type=Path, default=Path("build/bin/read_time"))
    parser.add_argument("--scratch", type=Path, help="a folder that keeps the converted files for the next time")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest counts")
    # A child starts from its parent's peak memory, so all the large work is done in children.
    parser.add_argument("--step", choices=["write", "read"], help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.step == "read":
        return read_with_scanpy(options.counts)
    if options.step == "write":
        return write_formats(options.counts, options.scratch)

    with tempfile.TemporaryDirectory() as temporary:
        scratch = (options.scratch or Path(temporary)) / options.counts.stem
        if not scratch.exists():
            scratch.mkdir(parents=True)
            subprocess.run(
                [sys.executable, __file__, "--step", "write", "--scratch", scratch, options.counts], check=True
            )
        print("| Format | reseed | scanpy | Faster by | In CPU time | reseed's peak | scanpy's peak |")
        print("|---" * 7 + "|")
        for name, file in FORMATS.items():
            compare(name, scratch / file, options.program, options.repeats)


if __name__ == "__main__":
    main()
