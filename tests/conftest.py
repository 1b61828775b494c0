"""Fixtures for the end-to-end tests. RESEED_BINARY and RESEED_REAL_DATA say where the program and real data are."""

import json
import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parent.parent


class Output:
    """A result folder, with what the command printed."""

    def __init__(self, folder, process=None):
        self.folder = Path(folder)
        self.process = process

    @property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text())

    def table(self, name):
        """Only an empty field is missing, and names stay text."""
        schema = self.summary["tables"][name]
        texts = {column["name"]: str for column in schema["columns"] if column["type"] in ("text", "category")}
        return pd.read_csv(self.folder / schema["file"], sep="\t", dtype=texts, keep_default_na=False, na_values=[""])

    @property
    def labels(self):
        return self.table("labels").set_index("cell")

    def content(self):
        """All that must not depend on how or where the work was done."""
        summary = self.summary
        summary["provenance"] = summary["provenance"].get("hashes")
        return summary, {path.name: path.read_bytes() for path in self.folder.glob("*.tsv*")}


class Reseed:
    def __init__(self, binary, folders):
        self.binary = binary
        self.folders = folders

    def call(self, *words, **how):
        return subprocess.run([self.binary, *map(str, words)], capture_output=True, text=True, check=False, **how)

    def new_folder(self):
        return self.folders.mktemp("reseed") / "out"

    def __call__(self, *words, output=None):
        """Runs a command that must succeed."""
        output = output or self.new_folder()
        process = self.call(*words, "-o", output)
        assert process.returncode == 0, process.stderr
        return Output(output, process)

    def refuses(self, *words, output=None):
        """Runs a command that must be refused in one line and leave no new folder, and gives that line."""
        folder = output or self.new_folder()
        process = self.call(*words, "-o", folder)
        assert process.returncode == 2, process.stdout + process.stderr
        assert process.stdout == ""
        assert output or not folder.exists()
        lines = [line for line in process.stderr.splitlines() if not line.endswith(" ...")]
        assert len(lines) == 1, process.stderr
        return lines[0]

    def simulate(self, *options):
        """The paths of new counts and of their metadata."""
        counts = self.folders.mktemp("simulated") / "counts.h5"
        self("simulate", *options, output=counts)
        return counts, counts.with_suffix(".metadata.tsv")


@pytest.fixture(scope="session")
def cli(tmp_path_factory):
    return Reseed(Path(os.environ.get("RESEED_BINARY", ROOT / "build/bin/reseed")).absolute(), tmp_path_factory)


@pytest.fixture(scope="session")
def small_counts(cli):
    """600 simulated cells; their metadata is beside them, with the suffix .metadata.tsv."""
    return cli.simulate("--cells", 600, "--n-genes", 1500)[0]


@pytest.fixture(scope="session")
def real_data():
    folder = Path(os.environ.get("RESEED_REAL_DATA", ""))
    if not (folder / "counts").is_dir():
        pytest.skip("RESEED_REAL_DATA does not name the folder of real data")
    return folder


@pytest.fixture(scope="session")
def scanpy_flow(small_counts):
    """An AnnData from scanpy's standard flow, up to the neighbour graph. Tests must copy it to change it."""
    import scanpy as sc

    adata = sc.read_10x_h5(small_counts)
    adata.layers["counts"] = adata.X.copy()
    sc.pp.normalize_total(adata)
    sc.pp.log1p(adata)
    adata.raw = adata
    sc.pp.highly_variable_genes(adata, n_top_genes=800, subset=True)
    adata.X = adata.X.toarray()
    sc.pp.scale(adata, max_value=10)
    sc.pp.pca(adata)
    sc.pp.neighbors(adata, n_pcs=20)
    return adata
