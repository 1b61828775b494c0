"""Matrices as the library takes them: arrays in memory, or in a file that is read a stretch at a time."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd
from scipy import sparse

# A view is read in windows of about so many of its file's entries.
WINDOW = 2**20


class Matrix(NamedTuple):
    cells: int
    columns: int
    by_cell: bool
    values: Any
    indices: Any = None
    offsets: Any = None


def in_memory(matrix: Any) -> Any:
    """As a NumPy array, or a CSR or CSC matrix. What is sparse stays sparse."""
    for load in ("to_memory", "compute"):
        if hasattr(type(matrix), load):
            matrix = getattr(matrix, load)()
    if isinstance(matrix, pd.DataFrame) and hasattr(matrix, "sparse"):
        matrix = cast(Any, matrix).sparse.to_coo()
    if sparse.issparse(matrix):
        return matrix if matrix.format in ("csr", "csc") else matrix.tocsr()
    return np.asarray(matrix)


def plain_numbers(values: Any) -> Any:
    unusual = values.dtype.kind == "b" or values.dtype == np.float16
    return np.ascontiguousarray(values, dtype=np.float32 if unusual else values.dtype.newbyteorder("="))


class FiledNumbers:
    """An array of a backed AnnData, row after row, which is read only a stretch at a time."""

    def __init__(self, array: Any) -> None:
        self._array = array
        self._width = math.prod(array.shape[1:])
        self.size = math.prod(array.shape)
        # A chunk is inflated whole, however little of it is read.
        self.grain = max(1, (array.chunks or (1,))[0] * self._width)
        self.is_double = bool(array.dtype.kind == "f" and array.dtype.itemsize == 8)

    def read(self, first: int, count: int) -> Any:
        row, skipped = divmod(first, self._width)
        rows = self._array[row : row + math.ceil((skipped + count) / self._width)]
        return plain_numbers(np.ravel(rows)[skipped : skipped + count])


def filed_matrix(found: Any) -> Matrix | None:
    """None unless it is the sparse or dense matrix of a backed AnnData."""
    cells, columns = map(int, found.shape)
    if getattr(found, "format", None) in ("csr", "csc") and hasattr(found, "group"):
        values, indices = (FiledNumbers(found.group[part]) for part in ("data", "indices"))
        return Matrix(cells, columns, found.format == "csr", values, indices, plain_numbers(found.group["indptr"][:]))
    if type(found).__module__.startswith("h5py."):
        return Matrix(cells, columns, True, FiledNumbers(found))
    return None


class ViewedNumbers:
    """The `data` or `indices` of a series of sparse blocks, each of which begins at its entry in `starts`."""

    grain = 1
    is_double = False

    def __init__(self, block: Callable[[int], Any], starts: Any, part: str) -> None:
        self._block, self._starts, self._part = block, starts, part
        self.size = int(starts[-1])

    def read(self, first: int, count: int) -> Any:
        begin, end = np.searchsorted(self._starts, [first + 1, first + count])
        pieces = [
            getattr(self._block(number), self._part)[max(0, first - start) : first + count - start]
            for number, start in enumerate(self._starts[begin - 1 : end].tolist(), begin - 1)
        ]
        return plain_numbers(np.concatenate(pieces or [np.empty(0)]))


def viewed_matrix(whole: Any, cells: Any, genes: Any) -> Matrix | None:
    """Some cells and genes of a backed matrix, whose entries a first pass counts. If the file's lines are wanted
    in another order, they are loaded, as windows would read the file many times over."""
    cells, genes = np.arange(whole.shape[0])[cells], np.arange(whole.shape[1])[genes]
    by_cell = getattr(whole, "format", None) != "csc"
    lines, others = (cells, genes) if by_cell else (genes, cells)
    if whole.dtype.kind not in "biuf":
        return None
    entries = whole.group["data"].size if hasattr(whole, "group") else whole.size
    step = max(1, WINDOW * whole.shape[not by_cell] // max(1, entries))

    def window(chosen: Any) -> Any:
        span = slice(int(chosen[0]), int(chosen[-1]) + 1)
        rows = whole[span] if by_cell else whole[:, span].T
        return sparse.csr_matrix(rows if sparse.issparse(rows) else plain_numbers(rows))[chosen - span.start][:, others]

    def load(ascending: Any) -> Any:
        windows = np.split(ascending, np.flatnonzero(np.diff(ascending // step)) + 1)
        return sparse.vstack([window(part) for part in windows], format="csr")

    if np.any(np.diff(lines) < 0):
        ascending, places = np.unique(lines, return_inverse=True)
        rows = load(ascending)[places]
        return to_matrix(rows if by_cell else rows.T)

    @lru_cache(maxsize=8)  # The values are read after the indices.
    def block(number: int) -> Any:
        return load(lines[number * step : (number + 1) * step])

    lengths = [np.diff(block(number).indptr) for number in range(math.ceil(len(lines) / step))]
    offsets = np.cumsum(np.concatenate([[0], *lengths]))
    starts = np.append(offsets[:-1:step], offsets[-1])
    values, indices = (ViewedNumbers(block, starts, part) for part in ("data", "indices"))
    return Matrix(len(cells), len(genes), by_cell, values, indices, offsets)


def to_matrix(found: Any) -> Matrix | None:
    if len(getattr(found, "shape", ())) != 2:
        return None
    if not isinstance(found, pd.DataFrame) and (filed := filed_matrix(found)) is not None:
        return filed if found.dtype.kind in "biuf" else None
    matrix = in_memory(found)
    if matrix.dtype.kind not in "biuf":
        return None
    cells, columns = matrix.shape
    if sparse.issparse(matrix):
        parts = map(plain_numbers, (matrix.data, matrix.indices, matrix.indptr))
        return Matrix(cells, columns, matrix.format == "csr", *parts)
    by_cell = not np.isfortran(matrix)
    return Matrix(cells, columns, by_cell, plain_numbers(matrix if by_cell else matrix.T))
