"""Times `reseed.run` on an AnnData in memory beside the command line on the same counts."""

import tempfile
import time
from pathlib import Path

import scanpy as sc
from measure import measure_reseed, options_parser, print_header, print_row

import reseed


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("counts", type=Path, nargs="+", help="10x HDF5 files")
    parser.add_argument("--seeds", type=int, default=100)
    args = parser.parse_args()
    print_header("Cells", "Seeds", "Command line", "Python", "Ratio")
    for counts in args.counts:
        command, _ = measure_reseed(args, "run", counts, "--seeds", args.seeds)
        adata = sc.read_10x_h5(counts)
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            reseed.run(adata, seeds=args.seeds, threads=args.cores, output=folder)
            seconds = time.perf_counter() - start
        print_row(
            f"{adata.n_obs:,}",
            args.seeds,
            f"{command.seconds:.1f} s",
            f"{seconds:.1f} s",
            f"{seconds / command.seconds:.2f}",
        )


if __name__ == "__main__":
    main()
