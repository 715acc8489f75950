"""What the estimators share: constraints, the solve, and the fitted attributes."""

from collections.abc import Hashable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _sklearn
from ._certificate import Certificate
from ._checks import Indices, Reals, whole, whole_or_none
from ._plot import Plot, draw
from ._solve import Run, solve
from ._sources import Source, checked_points

Labels = NDArray[np.int32]


class InfeasibleError(ValueError):
    """No clustering meets the constraints. The message names the conflict, and `certificate` proves it."""

    certificate: Certificate


@dataclass(eq=False, repr=False)
class Clusterer(_sklearn.Estimator):
    n_clusters: int = 8
    _: KW_ONLY
    time_limit: float | None = 10
    gap: float = 1e-4
    prove: bool = True
    random_state: Any = 0
    min_size: int | None = None
    max_size: int | None = None
    n_jobs: int | None = None
    verbose: bool | int = False

    def _source(self, X: Any, sample_weight: Any, reset: bool) -> Source:
        if not reset:
            _sklearn.require_fitted(self)
        return checked_points(_sklearn.table(self, X, reset), X, sample_weight)

    def _objective(self, source: Source) -> dict[str, Any]:
        """The `objective`, the `sigma` and any `options` of the problem."""
        raise NotImplementedError

    def _solve(
        self,
        source: Source,
        must_link: Any,
        cannot_link: Any,
        given: list[Indices] | None = None,
        start: Reals | None = None,
    ) -> dict[str, Any]:
        k, items = whole("n_clusters", self.n_clusters, 1), source.shape[0]
        if items < k:
            raise ValueError(f"n_samples={items} should be >= n_clusters={k}")
        problem = {"name": "cluster", "k": k, "standardize": False, **self._objective(source)}
        problem["options"] |= {
            "min_size": whole_or_none("min_size", self.min_size),
            "max_size": whole_or_none("max_size", self.max_size, 1),
            "together": _pairs("must_link", must_link, source),
            "apart": _pairs("cannot_link", cannot_link, source),
        }
        run = Run(self.time_limit, self.prove, self.random_state, self.n_jobs, self.verbose, self.gap)
        outcome = solve(source, problem, run, given=given, start=start)
        if outcome["status"] == "infeasible":
            error = InfeasibleError(f"no clustering meets the constraints: {outcome['conflict']}")
            error.certificate = outcome["certificate"]
            raise error
        self.labels_ = np.full(items, -1, np.int32)
        for label, group in enumerate(outcome["groups"]):
            self.labels_[group if source.places is None else np.take(source.places, group)] = label
        self.value_: float = outcome["value"]
        self.bound_: float = outcome["bound"]
        self.gap_: float | None = outcome["gap"]
        self.status_: str = outcome["status"]
        self.stopped_by_: str = outcome["stopped_by"]
        self.notes_: list[str] = outcome["notes"]
        self.certificate_: Certificate = outcome["certificate"]
        return outcome

    def plot(self, X: Any, sample_weight: Any = None) -> Plot:
        """Draws the groups on the data that were fitted, which the estimator does not keep."""
        return draw(self._source(X, sample_weight, reset=False), self.certificate_, self.status_)


def _pairs(name: str, links: Any, source: Source) -> list[list[int]]:
    """Pairs of rows by position, or of a graph's vertices by name."""
    if links is None:
        return []
    numbers: dict[Hashable, int] | None = None
    if source.places is not None and source.names is not None:
        numbers = {vertex: number for number, vertex in enumerate(source.names)}

    def item(end: Any) -> int:
        if numbers is None:
            return whole(f"a row in {name}", end, 0, source.shape[0] - 1)
        if end not in numbers:
            raise ValueError(f"{name} names {end!r}, which is no vertex")
        return numbers[end]

    try:
        pairs = [[item(end) for end in pair] for pair in (links.to_numpy() if hasattr(links, "columns") else links)]
    except TypeError:
        pairs = [[]]
    if any(len(pair) != 2 for pair in pairs):
        raise ValueError(f"{name} must be a list of pairs, such as [(0, 1), (4, 7)]")
    return pairs
