"""Which jobs --memory refuses, and when."""

import json
import re
import subprocess

import anndata
import h5py
import numpy as np
import pytest

ESTIMATE = re.compile(r"needs (?:about|at least) ([\d.]+) MB")


def megabytes_needed(cli, *words):
    return float(ESTIMATE.search(cli.refuses(*words))[1])


def limit_and_peak(cli, folder, *words):
    """The least --memory that lets the job in, and the bytes that it then takes."""
    limit = 1
    while True:
        # Started by a shell, as a process inherits the peak of the one that starts it.
        command = "sh", "-c", '"$@"; exit', "sh", cli.binary, *words, "--memory", f"{limit}M", "-o", folder
        process = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        if process.returncode == 0:
            return limit * 1e6, json.loads((folder / "summary.json").read_text())["provenance"]["peak_memory"]
        limit = max(limit, round(float(ESTIMATE.search(process.stderr)[1]))) + 1


def test_the_memory_budget_counts_the_pairs_of_runs(cli):
    counts, _ = cli.simulate("--cells", 120, "--n-genes", 600)
    assert "pairs of runs" in cli.refuses("run", counts, "--seeds", 2500, "--threads", 2, "--memory", "100M")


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
    cli("run", counts, "--seeds", 2, "--only", "agreement", "--threads", 2, "--memory", "120M")


def test_nor_do_those_of_a_dense_matrix(cli, tmp_path):
    counts = np.zeros((40_000, 500), "u1")
    counts[:200] = np.random.default_rng(0).poisson(2, (200, 500))
    anndata.AnnData(counts).write_h5ad(tmp_path / "raw.h5ad")
    result = cli("run", tmp_path / "raw.h5ad", "--seeds", 2, "--only", "agreement", "--threads", 2, "--memory", "70M")
    assert result.summary["cells"] == 200


def test_the_estimate_counts_the_program_and_the_counts_that_a_task_changes(cli):
    counts, _ = cli.simulate("--cells", 1000, "--n-genes", 2000, "--depth", 5000)

    def megabytes(kind):
        return megabytes_needed(cli, "perturb", counts, "--kinds", kind, "--seeds", 2, "--threads", 1, "--memory", "1M")

    assert 49 < megabytes("cells") < megabytes("counts")


@pytest.fixture(scope="module")
def estimate(cli):
    counts, metadata = cli.simulate("--cells", 3000, "--n-genes", 1000, "--depth", 5000)
    words = counts, "--metadata", metadata, "--seeds", 2
    return lambda job, limit="1M": megabytes_needed(cli, *job.split(), *words, "--memory", limit)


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
    # A subset, here of every cell, leaves the cells out of the estimate until they are known.
    before = estimate(job)
    assert before <= estimate(f"{job} --subset condition=control,treated", f"{before - 1:.0f}M")


def test_harmony_counts_only_where_it_is_asked_for(estimate):
    plain, harmony = estimate("run"), estimate("run --batch sample --integrate harmony")
    assert estimate("run --batch sample") == estimate("run --batch sample --integrate none") == plain < harmony


@pytest.mark.parametrize(
    ("cells", "genes", "job"),
    [
        (30_000, 300, "--only agreement --threads 2 --algorithm leiden --flavor seurat --iterations 1 --k 40"),
        (3000, 5000, "--only agreement --threads 2 --n-genes 5000"),
        (8000, 3000, "--only splits --threads 16 --resolution 3"),
    ],
)
def test_a_job_that_is_let_in_stays_within_its_memory(cli, cells, genes, job, tmp_path):
    counts, _ = cli.simulate("--cells", cells, "--n-genes", genes, "--depth", 3000)
    limit, peak = limit_and_peak(cli, tmp_path, "run", counts, "--seeds", 2, *job.split())
    assert 0.4 * limit < peak < 1.1 * limit


def test_reading_counts_though_few_cells_are_kept(cli):
    counts, metadata = cli.simulate("--cells", 3000, "--n-genes", 1000, "--depth", 5000)
    with h5py.File(counts, "a") as file:
        file["matrix/indices"][0] = 10**6
    words = "run", counts, "--metadata", metadata, "--subset", "type=rare", "--threads", 1, "--memory", "52M"
    assert "This job needs" in cli.refuses(*words)


def test_peaks_do_not_count_against_the_memory(cli):
    counts, _ = cli.simulate("--cells", 3000, "--n-genes", 3000, "--depth", 50_000)
    words = "run", counts, "--seeds", 2, "--threads", 1, "--memory", "1M"
    as_genes = megabytes_needed(cli, *words)
    with h5py.File(counts, "a") as file:
        del file["matrix/features/feature_type"]
        file["matrix/features/feature_type"] = [b"Gene Expression"] * 1500 + [b"Peaks"] * 1500
    assert 55 < megabytes_needed(cli, *words) < as_genes - 15


def test_a_pca_on_the_genes_within_cutoffs_counts_like_any_other(cli):
    counts, _ = cli.simulate("--cells", 600, "--n-genes", 2500, "--depth", 5000)
    words = "run", counts, "--pipeline", "scanpy", "--gene-flavor", "seurat", "--threads", 1, "--memory", "70M"
    assert megabytes_needed(cli, *words, "--n-genes", 0) == megabytes_needed(cli, *words, "--n-genes", 2000)
