"""The same counts, as other tools write them, give the same result; what cannot be read is refused in one line."""

import gzip
import resource
import shutil

import anndata as ad
import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp

QUICK = ("--seeds", 2, "--starts", 1, "--only", "agreement")


@pytest.fixture(scope="module")
def counts(small_counts):
    with h5py.File(small_counts) as file:
        group = file["matrix"]
        matrix = sp.csr_matrix(
            (group["data"][:], group["indices"][:], group["indptr"][:]), shape=group["shape"][:][::-1]
        )
        obs, var = (pd.DataFrame(index=group[name].asstr()[:]) for name in ("barcodes", "features/name"))
    return ad.AnnData(matrix.astype("float32"), obs=obs, var=var)


@pytest.fixture(scope="module")
def reference(cli, small_counts):
    return cli("run", small_counts, *QUICK)


def log_normalized(data):
    return sp.csr_matrix(data.X.multiply(1e4 / data.X.sum(axis=1))).log1p()


def h5ad(change=lambda data: data.X, **how):
    def write(data, folder):
        ad.AnnData(change(data), obs=data.obs, var=data.var).write_h5ad(folder / "a.h5ad", **how)
        return folder / "a.h5ad"

    return write


def h5ad_with_raw(data, folder):
    """X is scaled, and both it and the layer of counts are cut to a few genes."""
    cut = data[:, :50].copy()
    cut.layers["counts"] = cut.X
    cut.X = cut.X.toarray() - 0.5
    cut.raw = data
    cut.write_h5ad(folder / "a.h5ad")
    return folder / "a.h5ad"


def h5ad_with_layer(data, folder):
    ad.AnnData(log_normalized(data), obs=data.obs, var=data.var, layers={"umis": data.X}).write_h5ad(folder / "a.h5ad")
    return folder / "a.h5ad"


def tenx_hdf5(version, dtypes=("i4", "i8"), **filters):
    """Cell Ranger lists a cell's genes in descending order. Version 3 gets an antibody before the genes."""

    def write(data, folder):
        extra = int(version == 3)
        matrix = sp.hstack([np.full((data.n_obs, extra), 999), data.X], format="csr")[:, ::-1].sorted_indices()
        names = np.array(["CD3"] * extra + list(data.var_names), dtype="S")
        with h5py.File(folder / "a.h5", "w") as file:
            group = file.create_group("matrix" if version == 3 else "GRCh38")
            group.create_dataset("data", data=matrix.data.astype(dtypes[0]), **filters)
            group.create_dataset("indices", data=(len(names) - 1 - matrix.indices).astype(dtypes[1]), **filters)
            group["indptr"], group["shape"] = matrix.indptr, matrix.shape[::-1]
            group["barcodes"] = np.array(data.obs_names, dtype="S")
            group["features/name" if version == 3 else "gene_names"] = names
            if version == 3:
                group["features/feature_type"] = [b"Antibody Capture"] + [b"Gene Expression"] * data.n_vars
        return folder / "a.h5"

    return write


def tenx_folder(data, folder, prefix=""):
    with gzip.open(folder / f"{prefix}matrix.mtx.gz", "wb", compresslevel=1) as file:
        scipy.io.mmwrite(file, data.X.T.tocsr())
    data.obs.to_csv(folder / f"{prefix}barcodes.tsv.gz", header=False)
    data.var.assign(name=data.var_names).to_csv(folder / f"{prefix}features.tsv", sep="\t", header=False)
    return folder


def loom(data, folder):
    with h5py.File(folder / "a.loom", "w") as file:
        file.create_dataset("matrix", data=data.X.T.toarray(), chunks=(64, 64), compression="gzip")
        file["row_attrs/Gene"], file["col_attrs/CellID"] = list(data.var_names), list(data.obs_names)
    return folder / "a.loom"


def text(name, transpose, **how):
    def write(data, folder):
        frame = data.to_df().astype(int)
        (frame.T if transpose else frame).to_csv(folder / name, **how)
        return folder / name

    return write


WRITERS = {
    "h5ad csr": h5ad(),
    "h5ad csr gzip": h5ad(compression="gzip"),
    "h5ad csc lzf": h5ad(lambda data: data.X.tocsc().astype("int64"), compression="lzf"),
    "h5ad dense": h5ad(lambda data: data.X.toarray().astype("float64")),
    "h5ad dense gzip": h5ad(lambda data: data.X.toarray().astype("uint16"), compression="gzip"),
    "h5ad raw": h5ad_with_raw,
    "h5ad layer": h5ad_with_layer,
    "10x v2": tenx_hdf5(2, ("u2", "u4"), compression="gzip", shuffle=True, chunks=(1001,)),
    "10x v3": tenx_hdf5(3, compression="gzip", shuffle=True),
    "10x big-endian with checksums": tenx_hdf5(3, (">f8", ">i2"), compression="gzip", fletcher32=True),
    "10x folder": tenx_folder,
    "loom": loom,
    "csv of cells": text("a.csv", False),
    "R's table of genes": text("a.txt.gz", True, sep=" ", index_label=False),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_result(cli, counts, reference, tmp_path, name):
    result = cli("run", WRITERS[name](counts, tmp_path), *QUICK)
    pd.testing.assert_frame_equal(result.labels, reference.labels)
    assert result.summary["provenance"]["hashes"] == reference.summary["provenance"]["hashes"]


def test_samples_form_one_dataset(cli, counts, reference, tmp_path):
    tenx_folder(counts[:250].copy(), tmp_path, "GSM1_ctrl_")
    result = cli("run", tmp_path, h5ad()(counts[250:, ::-1].copy(), tmp_path), *QUICK)
    pd.testing.assert_frame_equal(result.labels, reference.labels)


def test_unfiltered_droplets_are_dropped_with_a_notice(cli, counts, reference, tmp_path):
    empty = ad.AnnData(sp.eye(50_000, counts.n_vars, format="csr", dtype="float32") * 0, var=counts.var)
    result = cli("run", tenx_hdf5(2)(ad.concat([empty, counts]), tmp_path), *QUICK)
    pd.testing.assert_frame_equal(result.labels, reference.labels)
    assert "50,0" in result.process.stdout + result.process.stderr


def test_names_stay_text(cli, counts, tmp_path):
    data = counts.copy()
    data.obs_names = ["007", "NA", '=1+"1"', "<b>\ta", *data.obs_names[4:]]
    result = cli("run", h5ad()(data, tmp_path), *QUICK, "--qc", "none")
    assert list(result.labels.index[:4]) == ["007", "NA", '\'=1+"1"', "<b>\ta"]
    again = cli("compare", result.folder / "labels.tsv.gz", "--only", "agreement")
    assert list(again.labels.index) == list(result.labels.index)


@pytest.mark.parametrize("column", ["category", "number", "text", "flag"])
def test_obs_columns_of_every_encoding_select_cells(cli, counts, tmp_path, column):
    data = counts.copy()
    kind = np.arange(data.n_obs) % 3
    values = {
        "category": ["a", "b", None],
        "number": [7, 0, None],
        "text": ["a", "b", None],
        "flag": [True, False, None],
    }
    dtype = {"category": "category", "number": "Int64", "text": "string", "flag": "boolean"}[column]
    data.obs["part"] = pd.array([values[column][each] for each in kind], dtype=dtype)
    with ad.settings.override(allow_write_nullable_strings=True):
        data.write_h5ad(tmp_path / "a.h5ad", convert_strings_to_categoricals=False)
    wanted = str(values[column][0]).lower()
    result = cli("run", tmp_path / "a.h5ad", *QUICK, "--qc", "none", "--subset", f"part={wanted}")
    assert list(result.labels.index) == list(data.obs_names[kind == 0])


def test_logarithms_are_never_taken_twice(cli, counts, tmp_path):
    message = cli.refuses("run", h5ad(log_normalized)(counts, tmp_path))
    assert "log-normalised" in message
    assert "--embedding" in message


def test_huge_claims_are_refused_under_a_memory_cap(cli, counts, tmp_path):
    path = tenx_hdf5(2)(counts, tmp_path)
    with h5py.File(path, "a") as file:
        del file["GRCh38/barcodes"]
        file.create_dataset("GRCh38/barcodes", shape=(90_000_000,), dtype="S18", chunks=(1000,))
    tenx_folder(counts, tmp_path)
    (tmp_path / "matrix.mtx").write_text("%%MatrixMarket matrix coordinate integer general\n1500 600 9000000000\n")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (500 << 20, 500 << 20))

    sanitized = b"__asan_init" in cli.binary.read_bytes()  # Its shadow memory fits under no cap.
    for claim in (path, tmp_path / "matrix.mtx"):
        process = cli.call("run", claim, "-o", tmp_path / "out", preexec_fn=None if sanitized else cap)
        assert process.returncode == 2
        assert "claims 9" in process.stderr


def test_a_file_in_use_for_writing_is_refused(cli, small_counts, tmp_path):
    path = shutil.copy(small_counts, tmp_path)
    with h5py.File(path, "a", locking=True):
        assert "lock" in cli.refuses("run", path)


SHAPES = {
    "bd_rhapsody_DBEC_MolsPerCell.csv": (99, 462),
    "dense_R_write_csv_sc_dropseq.count.csv.gz": (225, 15127),
    "dense_R_write_table_pbmc_raw.txt": (80, 230),
    "dense_geo_GSM3587996_BM1.dem.txt.gz": (108, 27899),
    "h5_v3_antibody_capture_pbmc1k.h5": (892, 36601),
    "h5_v3_chr21.h5": (1107, 507),
    "h5_v3_visium.h5": (100, 100),
    "h5ad_layers_synthetic.h5ad": (50, 100),
    "h5ad_v0.7.0_synthetic.h5ad": (30, 40),
    "mtx_v3_chr21": (1107, 507),
    "h5_probe_bc_matrix.h5": (4987, 1000),
    "h5_v2_chr21.h5": (12, 343),
    "h5_v3_multiome_cut.h5": (10, 10),
    "h5ad_kb_python.h5ad": (29, 17),
    "kallisto_bustools": (278, 17),
    "loom_kb_python.loom": (29, 17),
    "mtx_v2_chr21": (12, 343),
    "mtx_v3_two_feature_types": (5, 3),
}
REFUSALS = {
    "h5_v2_multiple_genomes.h5": "--genome",
    "h5ad_csc.h5ad": "scaled or negative",
    "h5ad_csr.h5ad": "scaled or negative",
    "h5ad_dense.h5ad": "scaled or negative",
    "h5ad_no_X.h5ad": "no expression matrix",
    "h5ad_seuratdisk_pbmc_small.h5ad": "raw (log-normalised values, 230 genes)",
    "h5ad_v0.11.4_synthetic.h5ad": "no expression matrix",
    "h5ad_v0.5_raw_slot_pbmc68k_reduced.h5ad": "raw (log-normalised values, 765 genes)",
    "sce_sparse_pbmc_small.rds": "in R",
    "seurat_v5_pbmc3k.rda": "in R",
    "umi_tools_long.tsv.gz": "has 2 cells",
    "zarr_v0.7.0_synthetic.zarr.zip": "in Python",
}


@pytest.mark.parametrize("name", SHAPES)
def test_real_files_have_their_shape(cli, real_data, name):
    summary = cli("run", real_data / "formats" / name, *QUICK, "--qc", "none").summary
    assert (summary["cells"], summary["genes"]) == SHAPES[name]


@pytest.mark.parametrize("name", REFUSALS)
def test_other_real_files_are_refused_for_their_reason(cli, real_data, name):
    assert REFUSALS[name] in cli.refuses("run", real_data / "formats" / name)


@pytest.mark.parametrize("name", ["h5ad_v0.5_raw_slot_pbmc68k_reduced.h5ad", "h5ad_seuratdisk_pbmc_small.h5ad"])
def test_real_files_without_counts_can_be_audited(cli, real_data, name):
    assert cli("audit", real_data / "formats" / name, *QUICK).labels.notna().all(axis=None)
