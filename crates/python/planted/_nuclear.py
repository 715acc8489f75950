"""The least nuclear norm, which finds a matrix of low rank, and the least sum of sizes, which finds a sparse vector."""

import json
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from . import _native
from ._checks import Indices, Reals, finite, indices, is_sparse, real, reals, whole
from ._equations import Equations, Limits
from ._watch import Watch


@dataclass(frozen=True, repr=False, eq=False)
class NuclearResult:
    """A matrix that meets the equations. Its optimality is numerical, and has no certificate.

    Attributes
    ----------
    matrix : array
    rank : int
        The rank of the matrix that the iteration approaches.
    status : {"converged", "iteration_limit", "time_limit", "interrupt"}
    residual : float
        The larger of the relative primal and dual residuals.
    iterations : int
    dual : array
        The least nuclear norm is at least `(dual * matrix).sum()` over the spectral norm of `dual`.
    """

    matrix: Reals
    rank: int
    status: str
    residual: float
    iterations: int
    dual: Reals

    def __repr__(self) -> str:
        return (
            f"NuclearResult({self.status}, shape={self.matrix.shape}, rank={self.rank}, residual={self.residual:.1e})"
        )


@dataclass(frozen=True, repr=False, eq=False)
class Recovery:
    """How good an answer is. The figures are numerical, and have no certificate.

    Attributes
    ----------
    value, bound, gap : float
        The objective, what a dual point shows that no answer is below, and (value - bound) / value.
    status : {"converged", "iteration_limit", "time_limit", "interrupt"}
    rank : int
        The rank of the matrix or, for a vector, the number of its entries that are not 0.
    residual : float
        The larger of the relative primal and dual residuals.
    iterations : int
    """

    value: float
    bound: float
    gap: float
    status: str
    rank: int
    residual: float
    iterations: int

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.status}, value={self.value:.7g}, gap={self.gap:.1e}, rank={self.rank})"


@dataclass(frozen=True, repr=False, eq=False)
class SparseRecovery(Recovery):
    """A `Recovery` of the vector `x`."""

    x: Reals


@dataclass(frozen=True, repr=False, eq=False)
class RobustPCA(Recovery):
    """A `Recovery` of a matrix as `low_rank` plus `sparse`. The first fills in any missing entries."""

    low_rank: Reals
    sparse: Reals


@dataclass(frozen=True, repr=False, eq=False)
class Completion(Recovery):
    """A `Recovery` of the matrix `(left * singular_values) @ right`.

    The whole `matrix` and its `dual`, which is as in a `NuclearResult`, are only formed when they are asked for.
    """

    left: Reals
    singular_values: Reals
    right: Reals
    _places: Indices
    _exact: Reals | None
    _dual: Reals

    @cached_property
    def matrix(self) -> Reals:
        """Without noise, it keeps the known entries as they were given."""
        matrix = (self.left * self.singular_values) @ self.right
        if self._exact is not None:
            matrix.flat[self._places] = self._exact
        return matrix

    @cached_property
    def dual(self) -> Reals:
        dual = np.zeros((len(self.left), self.right.shape[1]))
        dual.flat[self._places] = self._dual
        return dual


def _figures(text: str) -> dict[str, Any]:
    return {key: math.inf if figure is None else figure for key, figure in json.loads(text).items()}


def minimize_nuclear_norm(
    A: Any,
    b: Any,
    shape: tuple[int, int],
    *,
    tolerance: float = 1e-7,
    max_iterations: int = 10_000,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> NuclearResult:
    """The matrix X of this shape with the least sum of singular values, such that `A @ X.ravel() == b`.

    A is an array or a sparse matrix.

    >>> planted.minimize_nuclear_norm([[1, 1, 1, 1]], [8], (2, 2)).matrix.round(4).tolist()
    [[2.0, 2.0], [2.0, 2.0]]
    """
    if np.shape(shape) != (2,):
        raise ValueError(f"shape must be a pair of whole numbers, not {shape!r}")
    rows, columns = (whole("a side of shape", side, 1) for side in shape)
    limits, equations = Limits(tolerance, max_iterations, time_limit), Equations.of(A, b, rows * columns)
    with Watch(n_jobs, verbose, keeps_best=True) as watch:
        figures, (matrix, dual) = _native.minimize_nuclear_norm((rows, columns), equations, (limits, watch))
    return NuclearResult(matrix, dual=dual, **_figures(figures))


def complete_matrix(
    M: Any,
    noise: float = 0,
    *,
    tolerance: float = 1e-7,
    max_iterations: int = 10_000,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Completion:
    """Fills in the missing entries of M so that the sum of its singular values is least.

    An entry is missing if it is NaN or masked or, in a sparse matrix, if it is not stored. `noise` is the standard
    deviation of each known entry. The answer may differ from those by so much, in the root mean square.

    >>> planted.complete_matrix([[2, 2, 2], [2, 2, 2], [2, 2, float("nan")]]).matrix[2].round(4).tolist()
    [2.0, 2.0, 2.0]
    """
    if is_sparse(M):
        rows = M.tocsr(copy=True)
        rows.sum_duplicates()
        known = rows.tocoo()
        places, values = known.row.astype(np.int64) * M.shape[1] + known.col, known.data
    else:
        M = reals("M", M, 2)
        places = np.flatnonzero(~np.isnan(M))
        values = M.flat[places]
    if not len(places):
        raise ValueError("M has no known entry")
    places, values = indices(places), np.ascontiguousarray(finite("the known entries of M", values, 1))
    limits, noise = Limits(tolerance, max_iterations, time_limit), real("noise", noise)
    with Watch(n_jobs, verbose, keeps_best=True) as watch:
        figures, (left, singular, right), dual = _native.complete(M.shape, places, values, noise, (limits, watch))
    return Completion(
        left=left,
        singular_values=singular,
        right=right,
        _places=places,
        _exact=None if noise else values,
        _dual=dual,
        **_figures(figures),
    )


def robust_pca(
    M: Any,
    weight: float | None = None,
    *,
    tolerance: float = 1e-7,
    max_iterations: int = 10_000,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> RobustPCA:
    """Splits M into a matrix of low rank and a few gross errors. An entry that is NaN or masked is missing.

    It minimises the sum of the first's singular values, plus `weight` times the sum of the errors' sizes. The default
    is 1 / sqrt(p * max(M.shape)), where p is the share of the entries that is known.

    >>> import numpy as np
    >>> M = np.ones((9, 9)); M[2, 3] = 50
    >>> float(planted.robust_pca(M).sparse[2, 3].round(4))
    49.0
    """
    matrix, limits = reals("M", M, 2), Limits(tolerance, max_iterations, time_limit)
    weight = None if weight is None else real("weight", weight)
    with Watch(n_jobs, verbose, keeps_best=True) as watch:
        figures, (low_rank, sparse) = _native.robust_pca(matrix, weight, (limits, watch))
    return RobustPCA(low_rank=low_rank, sparse=sparse, **_figures(figures))


def sparse_recovery(
    A: Any,
    b: Any,
    noise: float = 0,
    *,
    tolerance: float = 1e-7,
    max_iterations: int = 10_000,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> SparseRecovery:
    """The x with the least sum of sizes such that `A @ x == b`. A is an array or a sparse matrix.

    `noise` is the standard deviation of each number in b. `A @ x` may be so far from b, in root mean square.

    >>> planted.sparse_recovery([[1, 0, 1], [0, 1, 1]], [2, 2]).x.round(4).tolist()
    [0.0, 0.0, 2.0]
    """
    system: tuple[Reals, Reals] | tuple[Equations, int]
    if is_sparse(A):
        system = Equations.of(A, b, A.shape[-1]), A.shape[-1]
    else:
        system = finite("A", A, 2), np.ascontiguousarray(finite("b", b, 1))
    limits, noise = Limits(tolerance, max_iterations, time_limit), real("noise", noise)
    with Watch(n_jobs, verbose, keeps_best=True) as watch:
        figures, x = _native.sparse_recovery(system, noise, (limits, watch))
    return SparseRecovery(x=x, **_figures(figures))
