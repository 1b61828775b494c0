"""Times the UMAP beside Seurat's RunUMAP on the same PCs, and compares how well the two preserve neighbours."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
DIMS = 30
NEIGHBORS = 15
MOST_SCORED_CELLS = 5000


def seconds_of(*command: str | Path) -> float:
    return float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def read_rows(path: Path, width: int) -> np.ndarray:
    return np.fromfile(path, np.float32).reshape(-1, width)


def trustworthiness(pcs: np.ndarray, picture: np.ndarray) -> float:
    """1 if each cell's nearest cells in the picture are also its nearest by cosine; about 0.5 for a random picture."""
    cells = len(pcs)
    unit = pcs / np.linalg.norm(pcs, axis=1, keepdims=True)
    x, y = picture.T.copy()
    excess = []
    for cell in np.random.default_rng(0).permutation(cells)[:MOST_SCORED_CELLS]:
        shown = np.argpartition((x - x[cell]) ** 2 + (y - y[cell]) ** 2, NEIGHBORS)[: NEIGHBORS + 1]
        cosine = unit @ unit[cell]
        ranks = (cosine > cosine[shown, None]).sum(axis=1)
        excess.append(np.maximum(ranks - NEIGHBORS, 0).sum())
    return 1 - 2 * float(np.mean(excess)) / (NEIGHBORS * (2 * cells - 3 * NEIGHBORS - 1))


def compare(program: Path, counts: Path, scratch: Path) -> bool:
    """Prints a row, and says whether the UMAP is 3 times as fast and at most 0.01 less trustworthy."""
    ours = seconds_of(program, counts, scratch / "pcs", scratch / "ours")
    theirs = seconds_of("Rscript", HERE / "umap.R", scratch / "pcs", scratch / "theirs")
    pcs = read_rows(scratch / "pcs", DIMS)
    our_trust, their_trust = (trustworthiness(pcs, read_rows(scratch / name, 2)) for name in ("ours", "theirs"))
    print(
        f"| {counts} | {len(pcs):,} | {ours:.2f} s | {theirs:.1f} s | {theirs / ours:.0f}x "
        f"| {our_trust:.4f} | {their_trust:.4f} |"
    )
    return theirs >= 3 * ours and our_trust >= their_trust - 0.01


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path, nargs="+", help="inputs with raw counts")
    parser.add_argument("--program", type=Path, default=HERE.parent / "build/bin/umap_time")
    args = parser.parse_args()
    print("| Data | Cells | reseed | RunUMAP | Ratio | Trustworthiness | RunUMAP's |\n|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        met = [compare(args.program, counts, Path(scratch)) for counts in args.counts]
    if not all(met):
        sys.exit("The UMAP is too slow, or preserves neighbours too poorly.")


if __name__ == "__main__":
    main()
