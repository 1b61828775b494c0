"""What the benchmarks share: their common options, and the time and memory of a command."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float  # Of the largest single process.

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_mb:,.0f} MB"


def options_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--reseed", type=Path, default=HERE.parent / "build/bin/reseed")
    parser.add_argument("--cores", type=int, default=2)
    return parser


def measure(*command: object) -> Cost:
    """By GNU time, since the peak that Linux reports for a child of this process is at least this process's own.
    BLAS gets one thread, since every peer already runs a process a core."""
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryFile("w+") as log, tempfile.NamedTemporaryFile("r") as usage:
        timed = ["time", "-f", "%U %S %M", "-o", usage.name, *map(str, command)]
        start = time.perf_counter()
        status = subprocess.call(timed, stdout=log, stderr=log, env=environment)
        seconds = time.perf_counter() - start
        if status != 0:
            log.seek(0)
            sys.exit(f"{command[0]} failed:\n{log.read()}")
        user, system, kibibytes = map(float, usage.read().split())
    return Cost(seconds, user + system, kibibytes * 1024 / 1e6)


def measure_reseed(args: argparse.Namespace, *words: object) -> tuple[Cost, dict[str, Any]]:
    """The cost of a command in a new output folder, and its summary."""
    with tempfile.TemporaryDirectory() as folder:
        cost = measure(args.reseed, *words, "-o", folder, "--threads", args.cores)
        return cost, json.loads(Path(folder, "summary.json").read_text())


def print_header(*columns: str) -> None:
    print_row(*columns)
    print("|" + "---|" * len(columns))


def print_row(*fields: object) -> None:
    print("| " + " | ".join(map(str, fields)) + " |", flush=True)
