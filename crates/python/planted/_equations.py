"""Linear equations and a solver's limits, in the form that the library takes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._checks import Indices, Reals, finite, indices, is_sparse, real, seconds, whole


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


@dataclass(frozen=True)
class Equations:
    """Ax = b, with A in compressed rows."""

    starts: Indices
    columns: Indices
    values: Reals
    totals: Reals

    @classmethod
    def of(cls, A: Any, b: Any, unknowns: int) -> "Equations":
        totals = np.ascontiguousarray(finite("b", b, 1))
        if is_sparse(A):
            A = entries("A", A)
            rows, columns, values = A.row, A.col, A.data.astype(np.float64)
        else:
            A = finite("A", A, 2)
            rows, columns = A.nonzero()
            values = A[rows, columns]
        if A.shape != (len(totals), unknowns):
            raise ValueError(f"A must have the shape {len(totals), unknowns}, not {A.shape}")
        return cls(indices(np.searchsorted(rows, np.arange(len(totals) + 1))), indices(columns), values, totals)


class Limits:
    def __init__(self, tolerance: object, max_iterations: object, time_limit: object) -> None:
        self.tolerance = real("tolerance", tolerance, 0, 1)
        self.max_iterations = whole("max_iterations", max_iterations)
        self.time_limit = seconds(time_limit)
