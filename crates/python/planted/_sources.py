"""Tables and matrices, described for the library. It has the rules for reading them."""

import json
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._checks import Indices, Reals, finite, indices, is_from, is_sparse, reals
from ._native import Data

Names = Sequence[Hashable] | None


@dataclass(frozen=True)
class Object:
    """A matrix in `dense`, `bits` or `edges`, a graph in `edges`, or a picture, as the caller has it."""

    shape: tuple[int, int]
    dense: Reals | None = None
    bits: NDArray[np.uint8] | None = None
    edges: tuple[Indices, Indices, Reals] | None = None
    pixels: NDArray[np.uint8] | None = None
    # None for a matrix.
    is_directed: bool | None = None
    rows: Names = None
    columns: Names = None
    # The attribute that marks each vertex's side, or "" where it is not set.
    sides: Sequence[str] = ()
    # For the points or the vertices: one for each row, and then for any columns that are no row's.
    weights: Reals | None = None

    @property
    def texts(self) -> list[list[str]]:
        return [[] if side is None else list(map(str, side)) for side in (self.rows, self.columns)]

    def names(self, data: Data, has_sides: bool) -> tuple[Names, Names]:
        """The caller's own names for the items of `data`, and for the right side of a bipartite graph."""
        if (self.rows is None and self.columns is None) or (has_sides and self.is_directed is None):
            return self.rows, self.columns
        known = [*(range(self.shape[0]) if self.rows is None else self.rows), *(self.columns or ())]
        left, right = data.places
        return [known[place] for place in left], [known[place] for place in right] if has_sides else None


@dataclass
class Source:
    """What is solved: points in `matrix`, or else an object and the choices by which it is read."""

    shape: tuple[int, int]
    matrix: Reals | None = None
    weights: Reals | None = None
    names: Names = None
    column_names: Names = None
    # Where a graph has each item.
    places: Sequence[int] | None = None
    given: Object | str | None = None
    reading: dict[str, Any] = field(default_factory=dict)
    # What the problem's options take from the data: demands, categories, or the weights of a matrix's rows.
    options: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def data(self) -> Data | None:
        return None if self.given is None else Data(self.given, json.dumps(self.reading))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "data"}

    def rows(self, items: Any) -> NDArray[np.intp]:
        """Where the caller has these items."""
        numbers = np.asarray(items, np.intp)
        return numbers if self.places is None else np.take(self.places, numbers)

    @property
    def headings(self) -> list[str] | None:
        return None if self.matrix is None or self.column_names is None else list(map(str, self.column_names))


def read(given: Object, kind: str, **choices: Any) -> Source:
    """Reads `given` as a file of this `kind` would be, with the fields of a reading as `choices`."""
    source, has_sides = Source(given.shape, given=given, reading={"kind": kind, **choices}), kind == "bipartite"
    assert source.data is not None
    left, right = source.data.places
    source.shape = len(left), len(right if has_sides else left)
    source.names, source.column_names = given.names(source.data, has_sides)
    source.places = None if given.is_directed is None else left
    return source


def frame_names(data: Any) -> tuple[Names, Names]:
    """The names of a data frame's rows and columns."""
    rows = data.index if is_from("pandas", "DataFrame", data) else None
    return rows, list(data.columns) if hasattr(data, "columns") else None


def checked_points(matrix: Reals, X: Any, sample_weight: Any) -> Source:
    """`matrix`, which holds the numbers of X, with the names of X."""
    weights = None if sample_weight is None else row_weights(sample_weight, len(matrix))
    return Source(matrix.shape, matrix, weights, *frame_names(X))


def row_weights(sample_weight: Any, count: int) -> Reals:
    given = np.full(count, sample_weight) if np.isscalar(sample_weight) else sample_weight
    weights = finite("sample_weight", given, 1)
    if len(weights) != count:
        raise ValueError(f"sample_weight has {len(weights)} numbers, but X has {count} rows")
    if weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight must have no negative weights, and not all weights may be zero")
    return np.ascontiguousarray(weights)


def matrix(name: str, data: Any, is_adjacency: bool = False, may_pack: bool = False) -> Object:
    """An array, a data frame or a sparse matrix. Zeros and ones go as bits if they `may_pack`."""
    if is_sparse(data):
        if data.ndim != 2:
            raise ValueError(f"{name} must be a 2D array, but has the shape {data.shape}")
        listed = data.tocoo()
        values = np.ascontiguousarray(reals(name, listed.data, 1))
        return Object(data.shape, edges=(indices(listed.row), indices(listed.col), values))
    rows, columns = frame_names(data)
    if may_pack and (array := _bits(data)) is not None:
        return Object(array.shape, bits=np.packbits(array, axis=1, bitorder="little"), rows=rows, columns=columns)
    dense = (finite if is_adjacency else reals)(name, data, 2)
    return Object(dense.shape, dense, rows=rows, columns=columns)


def _bits(data: Any) -> NDArray[Any] | None:
    array = np.asanyarray(data)
    is_whole = array.dtype.kind in "biu" and array.ndim == 2 and not np.ma.is_masked(array)
    return np.asarray(array) if is_whole and array.size and 0 <= array.min() <= array.max() <= 1 else None
