"""Shows how the time a seed and the peak memory of `reseed run` grow with the cells. Other options go to reseed."""

from pathlib import Path

from measure import measure_reseed, options_parser, print_header, print_row


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("counts", type=Path, nargs="+", help="inputs, smallest first")
    args, options = parser.parse_known_args()
    print_header("Cells", "Whole job", "A run", "A run and cell, against the first", "Seconds by stage")
    first = None
    for counts in args.counts:
        cost, summary = measure_reseed(args, "run", counts, *options)
        stages = summary["provenance"]["seconds"]
        per_run = stages["Clustering"] / summary["provenance"]["store"]["computed"]
        per_cell = per_run / summary["cells"]
        first = first or per_cell
        by_stage = ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in stages.items())
        print_row(f"{summary['cells']:,}", cost, f"{per_run:.3f} s", f"{per_cell / first:.2f}", by_stage)


if __name__ == "__main__":
    main()
