"""Tables and matrices in the form that the library takes."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._checks import Indices, Reals, finite, indices, is_from, is_sparse
from ._native import MATRIX_ORDER

# Mirror entries that differ by no more than this share are averaged, as they are in a file.
ROUNDING = 1e-6

Names = Sequence[Hashable] | None


@dataclass(frozen=True)
class Source:
    """Points, similarities or distances in `matrix`, or a graph in `bits` or in `ends`."""

    kind: str
    shape: tuple[int, int]
    matrix: Reals | None = None
    bits: NDArray[np.uint8] | None = None
    ends: tuple[Indices, Indices] | None = None
    # Whether the edges are the entries of an adjacency matrix, which must then be symmetric.
    is_arcs: bool = False
    # For each point, for each vertex of a graph, or for each edge of a network.
    weights: Reals | None = None
    names: Names = None
    column_names: Names = None
    # Where the caller has each item, if that is not where the library has it.
    places: Sequence[int] | None = None

    def message_names(self) -> list[str]:
        """What messages call the items: a graph's vertices by name, and rows by position."""
        return list(map(repr, self.names if self.places and self.names else range(self.shape[0])))


def frame_names(data: Any) -> tuple[Names, Names]:
    """The names of a data frame's rows and columns."""
    rows = data.index if is_from("pandas", "DataFrame", data) else None
    return rows, list(data.columns) if hasattr(data, "columns") else None


def points(X: Any, sample_weight: Any = None) -> Source:
    matrix = finite("X", X, 2)
    if not matrix.size:
        raise ValueError(f"X is empty: its shape is {matrix.shape}")
    return checked_points(matrix, X, sample_weight)


def checked_points(matrix: Reals, X: Any, sample_weight: Any) -> Source:
    """`matrix`, which holds the numbers of X, with the names of X."""
    rows, columns = frame_names(X)
    weights = None if sample_weight is None else row_weights(sample_weight, len(matrix))
    return Source("points", matrix.shape, matrix, weights=weights, names=rows, column_names=columns)


def row_weights(sample_weight: Any, count: int) -> Reals:
    given = np.full(count, sample_weight) if np.isscalar(sample_weight) else sample_weight
    weights = finite("sample_weight", given, 1)
    if len(weights) != count:
        raise ValueError(f"sample_weight has {len(weights)} numbers, but X has {count} rows")
    if weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight must have no negative weights, and not all weights may be zero")
    return weights


def square(name: str, data: Any) -> Any:
    """A square matrix, with the columns of a data frame put in the order of its rows."""
    rows, columns = frame_names(data)
    if rows is not None and columns and list(rows) != columns and set(rows) == set(columns):
        data = data[list(rows)]
    shape = data.shape if hasattr(data, "shape") else finite(name, data, 2).shape
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"{name} must be a square matrix, but has the shape {shape}")
    return data


def entries(name: str, matrix: Any) -> Any:
    """A sparse matrix with each entry that is not 0 once, in coordinate form."""
    if matrix.ndim != 2:
        raise ValueError(f"{name} must be a 2D array, but has the shape {matrix.shape}")
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    if rows.dtype.kind == "c" or not np.isfinite(rows.data).all():
        raise ValueError(f"{name} must hold real numbers, without NaN or infinity")
    return rows.tocoo()


def symmetric(matrix: Any) -> Any:
    """A dense or sparse matrix made exactly symmetric, if it is nearly so or is a triangle."""
    if not (matrix != matrix.T).sum():
        return matrix
    rows, columns = matrix.nonzero()
    if matrix.shape[0] > 2 and ((rows <= columns).all() or (rows >= columns).all()):
        whole = matrix + matrix.T
        if is_sparse(whole):
            whole.setdiag(matrix.diagonal())
        else:
            np.fill_diagonal(whole, matrix.diagonal())
        return whole
    if abs(matrix - matrix.T).max() > ROUNDING * abs(matrix).max():
        raise ValueError("X is not symmetric; pass `(X + X.T) / 2` to average each entry with its mirror image")
    return (matrix + matrix.T) / 2


def pairwise(X: Any, kind: str = "similarity") -> Source:
    """A matrix of similarities or of distances. A sparse one stays sparse."""
    X = square("X", X)
    if is_sparse(X):
        edges = entries("X", symmetric(entries("X", X).tocsr().astype(np.float64)))
        lower = edges.row >= edges.col
        ends = indices(edges.row[lower]), indices(edges.col[lower])
        return Source("network", X.shape, ends=ends, weights=edges.data[lower])
    if len(X) > MATRIX_ORDER:
        raise ValueError(f"a dense X may have at most {MATRIX_ORDER} rows; pass a sparse matrix")
    matrix = symmetric(finite("X", X, 2))
    return Source(kind, matrix.shape, matrix, names=frame_names(X)[0])
