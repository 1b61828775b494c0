"""Writes connectivities.tsv: scanpy's own graph for reference_embedding() in tests/pipeline/neighbor_cases.hpp."""

from pathlib import Path

import anndata
import numpy as np
import scanpy
from scipy import sparse

CELLS, DIMS, K = 30, 8, 6

states = np.array([pow(48271, step + 1, 2147483647) for step in range(CELLS * DIMS)])
embedding = (states % 4096 / 512).astype(np.float32).reshape(CELLS, DIMS)
data = anndata.AnnData(shape=(CELLS, 0), obsm={"X_pca": embedding})
scanpy.pp.neighbors(data, n_neighbors=K, use_rep="X_pca")
edges = sparse.triu(data.obsp["connectivities"])
lines = [
    f"{cell}\t{other}\t{weight:.9g}\n"
    for cell, other, weight in sorted(zip(edges.row, edges.col, edges.data, strict=True))
]
Path(__file__).with_suffix(".tsv").write_text("cell\tother\tweight\n" + "".join(lines))
