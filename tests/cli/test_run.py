"""`reseed run`: its files, its independence of threads, and its refusals."""

import gzip
import hashlib
import itertools

import h5py
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score


@pytest.fixture(scope="module")
def result(cli, small_counts):
    return cli("run", small_counts, "--seeds", 8, "--resolution", 2)


def test_writes_the_documented_files(result):
    for name in ("summary.json", "labels.tsv.gz", "cells.tsv", "clusters.tsv", "runs.tsv", "ari.tsv", "report.html"):
        assert (result.folder / name).stat().st_size > 0
    assert list(result.labels.columns) == [f"seed_{seed}" for seed in range(8)]
    assert {"cell", "qc", "consensus", "cis", "ecc"} <= set(result.table("cells").columns)
    assert result.summary["provenance"]["same_seed_check"]["identical"]
    assert "CII" in result.process.stdout


def test_cii_is_one_less_the_median_ari(result):
    pairs = itertools.combinations(result.labels.T.to_numpy(), 2)
    expected = 1 - np.median([adjusted_rand_score(*pair) for pair in pairs])
    assert expected > 0
    assert result.summary["agreement"]["cii"] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("how", [("--threads", 1), ("--threads", 7), ("--threads", 7, "--memory", "110M")])
def test_threads_and_memory_change_nothing(cli, small_counts, result, how):
    assert cli("run", small_counts, "--seeds", 8, "--resolution", 2, *how).content() == result.content()


def test_a_seed_reaches_what_vary_names(cli, small_counts, result):
    def runs(vary):
        return cli("run", small_counts, "--seeds", 3, "--resolution", 2, "--vary", vary, "--only", "agreement")

    clustering, graph = runs("clustering"), runs("graph")
    assert clustering.table("runs")["graph_hash"].nunique() == 1
    assert list(graph.table("runs")["graph_hash"]) == list(result.table("runs")["graph_hash"][:3])
    assert list(graph.table("runs")["clustering_seed"]) == [0, 0, 0]
    assert clustering.labels["seed_0"].equals(result.labels["seed_0"])


def test_a_run_does_not_depend_on_the_other_seeds(cli, small_counts, result):
    alone = cli("run", small_counts, "--seeds", "5-5", "--resolution", 2)
    assert alone.labels.equals(result.labels[["seed_5"]])


def test_cells_that_fail_qc_keep_their_rows(cli):
    counts, _ = cli.simulate("--cells", 300, "--depth", 300, "--depth-spread", 0.6)
    result = cli("run", counts, "--seeds", 2, "--only", "agreement")
    with h5py.File(counts) as file:
        names, genes = file["matrix/barcodes"].asstr()[:], np.diff(file["matrix/indptr"][:])
    cells = result.table("cells")
    assert list(cells["cell"]) == list(names)
    assert list(cells["qc"]) == list(np.where(genes >= 200, "kept", "too few genes"))
    assert list(cells["cis"].notna()) == list(genes >= 200)
    assert list(result.labels.index) == list(names[genes >= 200])
    assert "--qc none" in result.process.stderr


def test_a_subset_clusters_only_its_cells(cli, small_counts):
    metadata = small_counts.with_suffix(".metadata.tsv")
    result = cli("run", small_counts, "--metadata", metadata, "--subset", "type=A1,A2", "--seeds", 2)
    truth = pd.read_csv(metadata, sep="\t")
    assert list(result.labels.index) == list(truth["cell"][truth["type"].isin(["A1", "A2"])])
    assert "A1" in cli.refuses("run", small_counts, "--metadata", metadata, "--subset", "type=Z")


def test_settings_are_clamped_to_small_data(cli):
    counts, _ = cli.simulate("--cells", 12)
    result = cli("run", counts, "--seeds", 2)
    assert result.summary["settings"]["k"] == 11
    assert result.summary["settings"]["dims"] <= 12
    assert "--k was lowered" in result.process.stderr


@pytest.mark.parametrize("command", ["sweep", "perturb"])
def test_settings_are_clamped_to_the_subsamples(cli, command):
    counts, _ = cli.simulate("--cells", 15)
    assert set(cli(command, counts, "--seeds", 3, "--replicates", 2).table("runs")["k"]) == {11}


def test_an_embedding_file_starts_the_pipeline(cli, tmp_path):
    groups = np.repeat([0, 1, 2], 60)
    points = np.random.default_rng(0).normal(size=(180, 5)) + 20 * np.eye(5)[groups]
    pd.DataFrame(points, index=[f"c{cell}" for cell in range(180)]).add_prefix("PC").to_csv(tmp_path / "pcs.csv")
    result = cli("run", "--embedding", tmp_path / "pcs.csv", "--seeds", 3, "--resolution", 0.2)
    assert adjusted_rand_score(groups, result.labels["seed_2"]) == 1
    assert "markers" in result.summary["left_out"]


@pytest.mark.parametrize("kind", ["symmetric", "general"])
def test_a_graph_file_gives_seurats_labels_for_a_ring(cli, tmp_path, kind):
    """The file lists the lower triangle, which is all that Seurat reads."""
    edges = "".join(f"{node + 1} {node} 1\n" for node in range(1, 24)) + "24 1 1\n"
    (tmp_path / "ring.mtx").write_text(f"%%MatrixMarket matrix coordinate real {kind}\n24 24 24\n{edges}")
    labels = cli("run", "--graph", tmp_path / "ring.mtx", "--seeds", 2).labels
    assert ["".join(map(str, labels[run])) for run in labels] == [
        "000001111112222223333330",
        "000001111122222333334444",
    ]


@pytest.mark.parametrize(
    "option",
    [
        ("--seeds", 0), ("--seeds", "9-3"), ("--seeds", "many"), ("--seeds", 10**9), ("--resolution", -1),
        ("--resolution", "nan"), ("--resolution", "0.5,1"), ("--dims", 2.5), ("--k", 1), ("--vary", "pca"),
        ("--only", "everything"), ("--threads", 0), ("--shard", "3/2"), ("--memory", "lots"), ("--memory", "1K"),
        ("--iterations", -1), ("--flavor", "igraph"), ("--unheard-of", 1),
    ],
)  # fmt: skip
def test_a_bad_option_is_named(cli, small_counts, option):
    assert option[0] in cli.refuses("run", small_counts, *option)


def test_unusable_input_is_named(cli, small_counts, tmp_path):
    (tmp_path / "empty.h5").touch()
    (tmp_path / "cut.h5").write_bytes(small_counts.read_bytes()[:50_000])
    (tmp_path / "scaled.h5").write_bytes(small_counts.read_bytes())
    with h5py.File(tmp_path / "scaled.h5", "r+") as file:
        values = file["matrix"].pop("data")[:]
        file["matrix/data"] = np.log1p(values / 3) - 1
    (tmp_path / "noise.gz").write_bytes(gzip.compress(hashlib.shake_128(b"").digest(4000)))
    for name in ("missing.h5", "empty.h5", "cut.h5", "scaled.h5", "noise.gz"):
        assert name in cli.refuses("run", tmp_path / name)
