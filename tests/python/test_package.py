"""The Python package, beside the command line."""

import os
import random
import re
import signal
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
import scanpy as sc
from scipy import sparse

import reseed

QUICK = {"seeds": 4, "resolution": 2, "progress": False}

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning", "ignore:.*names are not unique")


@pytest.fixture
def adata(small_counts):
    return sc.read_10x_h5(small_counts)


@pytest.fixture(scope="module")
def expected(cli, small_counts):
    return cli("run", small_counts, "--seeds", 4, "--resolution", 2)


def assert_same_tables(result, output, folder):
    result.save(folder)
    assert type(output)(folder).content()[1] == output.content()[1]


def test_gives_the_tables_of_the_command_line(adata, expected, tmp_path):
    assert_same_tables(reseed.run(adata, **QUICK), expected, tmp_path)


def test_gives_the_tables_of_the_command_line_on_pbmc3k(cli, real_data, tmp_path):
    path = real_data / "counts/pbmc3k/counts.h5"
    assert_same_tables(
        reseed.run(sc.read_10x_h5(path), seeds=10, progress=False), cli("run", path, "--seeds", 10), tmp_path
    )


def test_every_form_of_the_counts_gives_the_same_labels(adata, small_counts, expected, tmp_path):
    adata.write_h5ad(tmp_path / "counts.h5ad")
    adata.write_zarr(tmp_path / "counts.zarr")
    dense = adata.X.toarray()
    forms = [
        small_counts,
        tmp_path / "counts.zarr",
        anndata.read_h5ad(tmp_path / "counts.h5ad", backed="r"),
        adata.to_df(),
    ]
    forms += [adata.X.tocsc(), sparse.coo_array(adata.X), dense.astype(np.uint16), np.asfortranarray(dense)]
    for form in forms:
        labels = reseed.run(form, only="agreement", **QUICK).labels
        np.testing.assert_array_equal(labels.iloc[:, 1:], expected.labels)


def test_scores_are_stored_where_scanpy_finds_them(adata, tmp_path):
    adata.X = sparse.diags((np.arange(adata.n_obs) != 5).astype("f4")) @ adata.X
    result = reseed.run(adata, **QUICK)
    np.testing.assert_array_equal(adata.obs["reseed_cis"], result.cells["cis"])
    assert list(np.flatnonzero(adata.obs["reseed_consensus"].isna())) == [5]
    sc.pl.umap(adata, color=["reseed_cis", "reseed_consensus"], show=False)
    adata.write_h5ad(tmp_path / "scored.h5ad")
    stored = anndata.read_h5ad(tmp_path / "scored.h5ad").uns["reseed"]
    assert stored["agreement"]["cii"] == result.summary["agreement"]["cii"]

    reseed.run(adata, only="agreement", **QUICK)
    assert "reseed_boundary_sd" not in adata.obs


def test_copy_key_added_and_use_rep(scanpy_flow):
    scored = reseed.run(scanpy_flow, copy=True, key_added="pca", use_rep="X_pca", dims=10, **QUICK)
    assert "pca_cis" in scored.obs
    assert "pca_cis" not in scanpy_flow.obs
    alone = reseed.run(embedding=scanpy_flow.obsm["X_pca"], dims=10, **QUICK)
    np.testing.assert_array_equal(alone.cells["cis"], scored.obs["pca_cis"])


def test_genes_and_metadata_may_be_in_memory(adata):
    genes = adata.var_names[:300]
    metadata = pd.DataFrame({"half": np.arange(adata.n_obs) % 2}, index=adata.obs_names)[::-1]
    result = reseed.run(adata, genes=genes, metadata=metadata, subset="half=1", qc="none", only="agreement", **QUICK)
    assert set(result.variable_genes["gene"]) <= set(genes)
    assert list(result.labels["cell"]) == list(adata.obs_names[1::2])


def test_a_sweep_takes_lists_of_flags_and_of_gene_files(adata, tmp_path):
    lists = {"first": adata.var_names[:300], "last": adata.var_names[-300:]}
    for name, genes in lists.items():
        (tmp_path / name).write_text("\n".join(genes))
    small = {"seeds": 2, "dims": 5, "resolution": 1, "only": "agreement", "progress": False, "key_added": None}
    files = reseed.sweep(adata, genes=[str(tmp_path / name) for name in lists], **small)
    named = reseed.sweep(adata, genes=lists, **small)
    assert files.labels.set_axis(named.labels.columns, axis=1).equals(named.labels)
    adata = adata[:200].copy()
    adata.obs["half"] = ["a", "b"] * 100
    swept = reseed.sweep(adata, integrate="harmony", batch="half", harmony_early_stop=[True, np.False_], **small)
    assert swept.summary["provenance"]["options"]["harmony-early-stop"] == "true,false"


def test_audit_and_compare_read_the_object(scanpy_flow):
    adata = scanpy_flow.copy()
    for seed in (0, 1):
        sc.tl.leiden(adata, 2, random_state=seed, key_added=f"leiden_{seed}", flavor="igraph", n_iterations=2)
    audited = reseed.audit(adata, key="leiden_1", seeds=range(2), progress=False)
    assert audited.summary["replay"]["exact"]
    assert list(adata.obs["reseed_consensus"]) == list(adata.obs["leiden_1"])
    assert adata.obs.groupby("leiden_1", observed=True).reseed_merged.nunique().eq(1).all()
    assert list(adata.obs["reseed_merged"]) == list(audited.cells["merged"])
    compared = reseed.compare(["leiden_0", "leiden_1"], adata, key_added="both", progress=False)
    assert compared.summary["agreement"]["cii"] == audited.summary["agreement"]["cii"] > 0
    assert adata.obs["both_cis"].max() == 0.5


def test_sweep_perturb_and_study(adata, tmp_path):
    swept = reseed.sweep(adata, resolution=[0.5, 1], dims=[10, 20], seeds=3, replicates=2, progress=False)
    assert set(swept.runs["resolution"]) == {0.5, 1}
    perturbed = reseed.perturb(adata, kinds=["counts"], replicates=2, replicate_seeds=2, key_added="thin", **QUICK)
    assert set(perturbed.runs["condition"]) == {"original", "counts"}
    adata.write_h5ad(tmp_path / "scored.h5ad")
    half = reseed.run(adata[:300].copy(), **QUICK)
    studied = reseed.study({"all": swept, "all, thinned": perturbed, "half": half}).datasets
    assert dict(zip(studied["dataset"], studied["cells"], strict=True)) == {"all": 600, "half": 300}


def test_a_result_saves_and_loads_whole(adata, tmp_path):
    result = reseed.run(adata, **QUICK)
    result.save(tmp_path / "out")
    loaded = reseed.load(tmp_path / "out")
    assert (loaded.summary, repr(loaded)) == (result.summary, repr(result))
    for name, table in result.tables.items():
        pd.testing.assert_frame_equal(loaded.tables[name], table, check_exact=True)
    assert loaded._repr_html_().startswith("<iframe srcdoc=")
    with pytest.raises(reseed.InputError, match="force"):
        result.save(tmp_path)


def test_sparse_input_is_not_made_dense(adata):
    wide = anndata.AnnData(sparse.hstack([adata.X, sparse.csr_matrix((adata.n_obs, 60_000), dtype="f4")], "csr"))
    tracemalloc.start()
    reseed.run(wide, only="agreement", **QUICK)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < wide.n_obs * wide.n_vars


@pytest.mark.parametrize("layout", [sparse.csr_matrix, sparse.csc_matrix, np.asarray])
def test_a_backed_matrix_is_not_loaded_whole(layout, tmp_path):
    random_numbers = np.random.default_rng(0)
    counts = random_numbers.integers(1, 9, (1000, 13_000), dtype="u1").astype("f4")
    obs = pd.DataFrame({"kept": np.arange(1000) < 60}, index=[f"cell{cell}" for cell in range(1000)])
    whole = anndata.AnnData(layout(counts), obs=obs)
    whole.write_h5ad(tmp_path / "counts.h5ad")
    backed = anndata.read_h5ad(tmp_path / "counts.h5ad", backed="r")
    job = {"subset": "kept=true", "n_genes": 50, "dims": 5, "seeds": 2, "only": "agreement", "threads": 2}
    tracemalloc.start()
    result = reseed.run(backed, **job)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < counts.nbytes / 2
    assert result.summary["input_id"] == reseed.run(whole, **job).summary["input_id"]


@pytest.mark.parametrize("layout", [sparse.csr_matrix, sparse.csc_matrix, np.asarray])
@pytest.mark.parametrize("layer", ["X", "raw"])
def test_a_view_of_a_backed_matrix_is_read_in_windows(layout, layer, tmp_path, monkeypatch):
    random_numbers = np.random.default_rng(0)
    whole = anndata.AnnData(layout(random_numbers.poisson(2, (200, 400)).astype("f4")))
    whole.raw = whole
    whole.write_h5ad(tmp_path / "counts.h5ad")
    backed = anndata.read_h5ad(tmp_path / "counts.h5ad", backed="r")
    sizes, read = [], h5py.Dataset.__getitem__

    def noting_read(array, place):
        values = read(array, place)
        sizes.append(np.size(values))
        return values

    monkeypatch.setattr(h5py.Dataset, "__getitem__", noting_read)
    monkeypatch.setattr("reseed._matrices.WINDOW", 3000)
    job = {"layer": layer, "n_genes": 50, "dims": 5, "seeds": 2, "only": "agreement", "key_added": None}

    def expect_same(choice):
        found, expected = reseed.run(backed[choice], **job), reseed.run(whole[choice].copy(), **job)
        assert found.summary["input_id"] == expected.summary["input_id"]

    expect_same(np.s_[np.arange(200) % 50 > 15, :])
    expect_same(np.s_[10:190:2, np.arange(400) % 9 > 0])
    expect_same(np.s_[random_numbers.permutation(200)[:150], :])
    expect_same(np.s_[:, random_numbers.permutation(400)[:350]])
    assert 0 < max(sizes) < 4000


def test_a_backed_matrix_is_read_in_whole_chunks(tmp_path, monkeypatch):
    counts = np.random.default_rng(0).poisson(1, (300, 8000)).astype("f4")
    anndata.AnnData(counts).write_h5ad(tmp_path / "counts.h5ad")
    with h5py.File(tmp_path / "counts.h5ad", "a") as file:
        encoding = dict(file["X"].attrs)
        del file["X"]
        file.create_dataset("X", data=counts, chunks=(100, 500), compression="gzip").attrs.update(encoding)
    first_rows, read = set(), h5py.Dataset.__getitem__

    def noting_read(array, rows):
        if array.name == "/X":
            first_rows.add(rows.start)
        return read(array, rows)

    backed = anndata.read_h5ad(tmp_path / "counts.h5ad", backed="r")
    monkeypatch.setattr(h5py.Dataset, "__getitem__", noting_read)
    reseed.run(backed, n_genes=50, dims=5, seeds=2, only="agreement")
    assert first_rows == {0, 100, 200}


def test_failure_and_ctrl_c_leave_the_object_and_random_state_alone(adata):
    states = random.getstate(), np.random.get_state()[1].tolist()
    with pytest.raises(TypeError, match="no option 'sedes'"):
        reseed.run(adata, sedes=3)
    with pytest.raises(ValueError, match="`resolution=` takes"):
        reseed.run(adata, resolution=-1)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job starts with it ignored.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        reseed.run(adata, seeds=5000, starts=100)
    assert (list(adata.obs), list(adata.uns), list(adata.obsm)) == ([], [], [])
    reseed.run(adata, **QUICK)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == states


def test_the_package_carries_the_command(small_counts, expected, tmp_path):
    words = ["run", small_counts, "--seeds", "4", "--resolution", "2", "-o", tmp_path]
    subprocess.run([sys.executable, "-m", "reseed", *words], check=True, capture_output=True)
    assert type(expected)(tmp_path).content() == expected.content()


def test_the_tutorial_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["result"].summary["replay"]["exact"]
    assert (tmp_path / "audit/report.html").exists()


def test_a_contrast_may_name_a_condition_with_a_comma():
    cells = pd.DataFrame({"type": list("TB") * 60, "sample": np.repeat(list("uvwxyz"), 20)}).rename(index="c{}".format)
    cells["dose"] = np.repeat(["LPS, 4h", "none, 4h"], 60)
    cells.loc[(cells["dose"] == "LPS, 4h"), "type"] = list("TBN") * 20
    labels = cells[["type"]].assign(again=cells["type"])
    result = reseed.compare(labels, metadata=cells, condition="dose", contrast=["LPS, 4h", "none, 4h"])
    assert result.summary["composition"]["condition_a"] == "LPS, 4h"
    assert result.composition.set_index("cluster").loc["N", "log2_ratio"] == np.inf
