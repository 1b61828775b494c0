"""From counts, the variable genes, PCs and labels are those of Seurat 4.3.0."""

import csv
import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

FIXTURES = Path(__file__).parent.parent / "data" / "seurat"
SETTINGS = {
    row.pop("name"): row for row in csv.DictReader((FIXTURES / "settings.tsv").read_text().splitlines(), delimiter="\t")
}
EXPECTED = json.loads(gzip.decompress((FIXTURES / "expected.json.gz").read_bytes()))
REAL = ["baron_mouse1", "cellbench_5lines", "pbmc3k", "vangalen_aml"]
TIED_AT_THE_CUT = "vangalen_aml"


def chosen_genes(output):
    return set(output.table("variable_genes").gene.str.replace("[_|]", "-", regex=True))


def assert_same_components(output, genes, deviations):
    assert chosen_genes(output) == set(genes)
    np.testing.assert_allclose(output.table("pcs").sd[: len(deviations)], deviations, rtol=1e-10)


def run_simulated(cli, name, *options):
    words = [f"--{option}={value}" for option, value in SETTINGS[name].items()]
    return cli("run", FIXTURES / "counts.h5", "--only", "agreement", "--seeds", 4, *words, *options)


@pytest.mark.parametrize("name", SETTINGS)
def test_every_clustering_seed_on_simulated_counts(cli, name):
    output = run_simulated(cli, name, "--vary", "clustering")
    expected = EXPECTED[name]
    assert len(set(map(tuple, expected["labels"]))) > 1, "the fixture must depend on the seed"
    assert_same_components(output, expected["genes"], expected["pc_sd"])
    assert list(output.labels.index) == expected["cells"]
    np.testing.assert_array_equal(output.labels.astype(int).T, expected["labels"])


def test_seed_zero_is_seurats_when_the_graph_varies_too(cli):
    np.testing.assert_array_equal(run_simulated(cli, "fine").labels.seed_0.astype(int), EXPECTED["fine"]["labels"][0])


class Reference:
    """A real dataset, and what Seurat made of it."""

    def __init__(self, real_data, name):
        folder = real_data / "seurat" / name
        self.facts = json.loads((folder / "expected.json").read_text())
        self.genes = pd.read_csv(folder / "variable_genes.tsv.gz", keep_default_na=False).gene
        self.labels = pd.read_csv(folder / "labels.tsv.gz", sep="\t", index_col="cell")
        self.command = [
            "run",
            real_data / "counts" / name / "counts.h5",
            "--qc",
            self.facts["qc"],
            "--only",
            "agreement",
        ]
        self.gene_options = ["--genes", folder / "variable_genes.tsv.gz"] if name == TIED_AT_THE_CUT else []


@pytest.mark.parametrize("name", REAL)
def test_every_clustering_seed_on_real_counts(cli, real_data, name):
    seurat = Reference(real_data, name)
    first, last = seurat.facts["seeds"]
    output = cli(*seurat.command, *seurat.gene_options, "--vary", "clustering", "--seeds", f"{first}-{last}")
    assert (output.summary["cells"], output.summary["genes"]) == (seurat.facts["cells"], seurat.facts["genes"])
    assert_same_components(output, seurat.genes, seurat.facts["pc_sd"])
    pd.testing.assert_frame_equal(output.labels.astype(int), seurat.labels)
    assert output.summary["agreement"]["cii"] == pytest.approx(seurat.facts["cii"], abs=1e-9)


@pytest.mark.parametrize("name", REAL)
def test_seed_zero_on_real_counts_by_default(cli, real_data, name):
    seurat = Reference(real_data, name)
    output = cli(*seurat.command, *seurat.gene_options, "--seeds", 2)
    pd.testing.assert_series_equal(output.labels.seed_0.astype(int), seurat.labels.seed_0)


def test_only_genes_in_the_announced_tie_differ(cli, real_data):
    seurat = Reference(real_data, TIED_AT_THE_CUT)
    output = cli(*seurat.command, "--seeds", 2)
    assert any("tie for the last 48 places" in notice and "--genes" in notice for notice in output.summary["notices"])
    assert set(output.table("variable_genes").gene[:-48]) == set(seurat.genes[:-48])
