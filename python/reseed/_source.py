"""Data in memory, as the library asks for them. What they mean is decided there."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import anndata
import numpy as np
import pandas as pd
from scipy import sparse

from ._matrices import Matrix, to_matrix, viewed_matrix
from ._tables import Column, NamedColumns, index_columns, named_columns, to_column, to_names


class NumberTable(NamedTuple):
    """A matrix or data frame: its row names and other columns of text, and its numbers with their headings."""

    sides: NamedColumns
    headings: list[str]
    numbers: Matrix


def read_zarr(path: Path) -> anndata.AnnData:
    import zarr

    return anndata.read_zarr(zarr.storage.ZipStore(path, mode="r") if path.suffix == ".zip" else path)


def name_of(data: Any) -> str:
    """What messages call the data."""
    if isinstance(data, Path):
        return str(data)
    kinds = {anndata.AnnData: "The AnnData", pd.DataFrame: "The data frame", type(None): "The input"}
    return next((name for kind, name in kinds.items() if isinstance(data, kind)), "The matrix")


def to_table(data: Any, what: str, *, numbered: bool) -> NumberTable:
    """With `numbered`, the rows of a plain matrix are named by their numbers."""
    sides: NamedColumns = []
    headings: list[str] = []
    if isinstance(data, pd.DataFrame):
        if any(dtype.kind == "O" for dtype in data.dtypes):
            data = data.infer_objects()
        numeric = np.array([dtype.kind in "biuf" for dtype in data.dtypes], dtype=bool)
        # Cell ids may have more digits than a double holds.
        for column in np.flatnonzero([dtype.kind in "iu" for dtype in data.dtypes[:3]]):
            numeric[column] = not (data.iloc[:, column].astype("float64") >= 2**53).any()
        sides = index_columns(data.index) + named_columns(data.loc[:, ~numeric])
        data = data if numeric.all() else data.loc[:, numeric]
        headings = to_names(data.columns)
        if not hasattr(data, "sparse") or not headings:
            plain = len(set(data.dtypes)) == 1 and isinstance(data.dtypes.iloc[0], np.dtype)
            data = data.to_numpy() if plain else data.to_numpy(dtype=np.float64, na_value=np.nan)
    if (numbers := to_matrix(data)) is None:
        raise TypeError(f"{what} must be a matrix or data frame of numbers, not {type(data).__name__}.")
    if numbered and not sides:
        sides = index_columns(pd.RangeIndex(numbers.cells))
        headings = to_names(np.arange(numbers.columns))
    return NumberTable(sides, headings, numbers)


class Source:
    """An AnnData, a zarr store, counts as a matrix or data frame, or nothing; with the embeddings and graphs given."""

    def __init__(self, data: Any, stages: Mapping[str, Mapping[str, Any]]) -> None:
        self.name = name_of(data)
        data = read_zarr(data) if isinstance(data, Path) else data
        self.is_anndata = isinstance(data, anndata.AnnData)
        self.counts = None
        if self.is_anndata:
            raw = {} if data.raw is None else {"var": data.raw.var}
            self._adata = data
            self._viewed: dict[str, Matrix | None] = {}
            self._parts: dict[str, Any] = {"raw": raw, **{part: getattr(data, part) for part in ("obs", "var", "uns")}}
            for part in ("layers", "obsm", "obsp"):
                # Newer AnnData lists X as the layer None, and asking for it would load a view.
                held = getattr(data, part)
                self._parts[part] = {key: held[key] for key in held if key is not None}
        elif sparse.issparse(data) or isinstance(data, np.ndarray | pd.DataFrame):
            self.counts = to_table(data, self.name, numbered=True)
        elif data is not None:
            raise TypeError(f"reseed takes an AnnData, a cells x genes matrix or a path, not {type(data).__name__}.")
        self.stages: list[tuple[str, str, NumberTable]] = []
        for kind, named in stages.items():
            for name, stage in named.items():
                names_the_cells = data is None and not self.stages
                self.stages.append((kind, name, to_table(stage, f"The {name}", numbered=names_the_cells)))

    def _find(self, path: str) -> Any:
        if path in ("X", "raw/X"):
            holder = self._adata if path == "X" else self._adata.raw
            return None if holder is None else holder.X
        part, _, rest = path.partition("/")
        found = self._parts[part]
        for step in [rest] if isinstance(found, Mapping) and rest in found else filter(None, rest.split("/")):
            found = found.get(step) if isinstance(found, Mapping) else None
        return found

    def keys(self, part: str) -> list[str]:
        found = self._find(part)
        return [key for key in found if isinstance(key, str)] if isinstance(found, Mapping | pd.DataFrame) else []

    def index(self, frame: str) -> list[str]:
        return to_names(self._find(frame).index)

    def column(self, frame: str, name: str) -> Column | None:
        series = self._find(frame).get(name)
        return to_column(series) if isinstance(series, pd.Series) else None

    def setting(self, path: str) -> str:
        value = self._find(path)
        if isinstance(value, np.ndarray | np.generic) and value.size == 1:
            value = value.item()
        text = str(value).lower() if isinstance(value, bool) else str(value) if np.isscalar(value) else ""
        return text.encode(errors="replace").decode()  # A path in uns need not be valid text.

    def matrix(self, path: str) -> Matrix | None:
        view = self._adata
        if path not in ("X", "raw/X") or not (view.isbacked and view.is_view):
            return to_matrix(self._find(path))
        if path not in self._viewed:
            # The view's own X would load it all. AnnData has no public name for what a view is of.
            holder, genes = (view._adata_ref, view._vidx) if path == "X" else (view._adata_ref.raw, slice(None))
            self._viewed[path] = None if holder is None else viewed_matrix(holder.X, view._oidx, genes)
        return self._viewed[path]
