"""Which jobs --memory refuses, and when."""

import re

import anndata
import h5py
import numpy as np
import pytest


def megabytes_needed(cli, *words):
    return float(re.search(r"needs about ([\d.]+) MB", cli.refuses(*words))[1])


def test_the_memory_budget_counts_the_pairs_of_runs(cli):
    counts, _ = cli.simulate("--cells", 120, "--n-genes", 600)
    assert "pairs of runs" in cli.refuses("run", counts, "--seeds", 2500, "--memory", "100M")


def test_a_job_that_cannot_fit_is_refused_before_its_matrix_is_read(cli):
    counts, _ = cli.simulate("--cells", 300, "--n-genes", 2000, "--depth", 5000)
    with h5py.File(counts, "a") as file:
        file["matrix/indices"][0] = 10**6
    assert "is damaged" in cli.refuses("run", counts)
    assert "This job needs" in cli.refuses("run", counts, "--memory", "500K")


def test_inputs_that_cannot_fit_together_are_refused_before_the_last_is_read(cli):
    first, second = (
        cli.simulate("--cells", 1500, "--n-genes", 2000, "--depth", 5000, "--seed", seed)[0] for seed in (1, 2)
    )
    with h5py.File(second, "a") as file:
        file["matrix/indices"][0] = 10**6
    alone = megabytes_needed(cli, "run", second, "--memory", "1M")
    memory = ["--memory", f"{round(alone) + 2}M"]
    assert "is damaged" in cli.refuses("run", second, *memory)
    assert "This job needs" in cli.refuses("run", first, second, *memory)


def test_empty_droplets_do_not_count_against_the_memory(cli):
    counts, _ = cli.simulate("--cells", 300, "--n-genes", 2000, "--depth", 5000)
    with h5py.File(counts, "a") as file:
        matrix, empty = file["matrix"], 100_000
        ends = matrix["indptr"][:].tolist()
        del matrix["barcodes"], matrix["indptr"]
        matrix["barcodes"] = [f"cell{cell}".encode() for cell in range(300 + empty)]
        matrix["indptr"] = ends + ends[-1:] * empty
        matrix["shape"][1] = 300 + empty
    cli("run", counts, "--seeds", 2, "--only", "agreement", "--memory", "70M")


def test_nor_do_those_of_a_dense_matrix(cli, tmp_path):
    counts = np.zeros((40_000, 500), "u1")
    counts[:200] = np.random.default_rng(0).poisson(2, (200, 500))
    anndata.AnnData(counts).write_h5ad(tmp_path / "raw.h5ad")
    result = cli("run", tmp_path / "raw.h5ad", "--seeds", 2, "--only", "agreement", "--memory", "60M")
    assert result.summary["cells"] == 200


def test_the_estimate_counts_the_program_and_the_counts_that_a_task_changes(cli):
    counts, _ = cli.simulate("--cells", 1000, "--n-genes", 2000, "--depth", 5000)

    def megabytes(kind):
        return megabytes_needed(cli, "perturb", counts, "--kinds", kind, "--seeds", 2, "--memory", "1M")

    assert 45 < megabytes("cells") < megabytes("counts")


@pytest.fixture(scope="module")
def estimate(cli):
    counts, metadata = cli.simulate("--cells", 3000, "--n-genes", 1000, "--depth", 5000)
    words = counts, "--metadata", metadata, "--seeds", 2, "--memory", "1M"
    return lambda job: megabytes_needed(cli, *job.split(), *words)


@pytest.mark.parametrize(
    "job",
    [
        "run",
        "run --batch sample",
        "run --batch sample --integrate harmony",
        "run --k 60 --only agreement",
        "sweep --batch sample --integrate harmony,none --k 15,30",
        "perturb --kinds genes",
    ],
)
def test_no_job_that_fits_is_refused_before_reading(estimate, job):
    # A subset, here of every cell, puts off the estimate until the cells are known.
    assert estimate(job) <= estimate(f"{job} --subset condition=control,treated")


def test_harmony_counts_only_where_it_is_asked_for(estimate):
    plain, harmony = estimate("run"), estimate("run --batch sample --integrate harmony")
    assert estimate("run --batch sample") == estimate("run --batch sample --integrate none") == plain < harmony
