"""Times `reseed run --only agreement` beside a careful Seurat loop on the same cores."""

from pathlib import Path

from measure import HERE, measure, measure_reseed, options_parser, print_header, print_row


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("counts", type=Path, nargs="+", help="10x HDF5 files")
    parser.add_argument("--seeds", type=int, default=100)
    args = parser.parse_args()
    print_header("Data", "Cells", "Seeds", "reseed", "Seurat", "Ratio")
    for counts in args.counts:
        ours, summary = measure_reseed(args, "run", counts, "--only", "agreement", "--seeds", args.seeds)
        theirs = measure("Rscript", HERE / "run.R", counts, args.seeds, args.cores)
        print_row(counts, f"{summary['cells']:,}", args.seeds, ours, theirs, f"{theirs.seconds / ours.seconds:.1f}x")


if __name__ == "__main__":
    main()
