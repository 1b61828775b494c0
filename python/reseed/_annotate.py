"""Writes a result into an AnnData, in forms that scanpy plots and `write_h5ad` stores."""

from __future__ import annotations

from typing import Any

import anndata
import numpy as np

from ._result import Result

UMAP_COLUMNS = ["umap_1", "umap_2"]
NOT_SCORES = ["cell", "n_counts", "n_genes", "mito_share", *UMAP_COLUMNS]


def storable(value: Any) -> Any:
    """An h5ad file holds no None, no list but of one plain type, and no slash in a key."""
    if isinstance(value, list):
        types = {float if type(item) is int else type(item) for item in value}
        if types in (set(), {str}, {float}, {bool}):
            return value
        value = dict(enumerate(value))
    if isinstance(value, dict):
        return {str(key).replace("/", "_"): storable(item) for key, item in value.items() if item is not None}
    return value


def annotate(adata: anndata.AnnData, result: Result, key: str) -> None:
    cells = result.cells
    if result.summary["command"] == "compare":
        cells = cells.set_index("cell", drop=False).reindex(adata.obs_names)
    scores = cells.drop(columns=NOT_SCORES, errors="ignore").add_prefix(f"{key}_").set_axis(adata.obs_names)

    earlier = adata.uns.get(key)
    outdated = {*scores.columns, *(earlier.get("obs_columns", []) if isinstance(earlier, dict) else [])}
    obs = adata.obs.drop(columns=list(outdated), errors="ignore")
    adata.obs = obs.assign(**{name: scores[name].array for name in scores.columns})
    for name in outdated:
        adata.uns.pop(f"{name}_colors", None)
    adata.uns[key] = storable({**result.summary, "obs_columns": list(scores.columns)})
    if result.summary.get("umap") == "computed" and "X_umap" not in adata.obsm:
        adata.obsm["X_umap"] = cells[UMAP_COLUMNS].to_numpy(dtype=np.float32)
