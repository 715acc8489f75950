"""What the estimators share: constraints, the solve, and the fitted attributes."""

from collections.abc import Hashable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _networks, _sklearn
from ._certificate import Certificate
from ._checks import one_of, whole, whole_or_none
from ._plot import Plot, draw
from ._solve import Posed, Problem, Solving, solve
from ._sources import Source, checked_points, read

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
    metric: str = "euclidean"
    standardize: bool = False
    method: str = "auto"
    n_jobs: int | None = None
    verbose: bool | int = False

    def _source(self, X: Any, sample_weight: Any, reset: bool) -> Source:
        if not reset:
            _sklearn.require_fitted(self)
        if (reading := self._reading()) is None:
            if _networks.is_graph(X):
                raise ValueError("X is a graph, so pass affinity='precomputed' to an estimator that has it")
            return checked_points(_sklearn.table(self, X, reset), X, sample_weight)
        if sample_weight is not None:
            raise ValueError("only k-means on points takes sample_weight")
        source = read(_networks.similarities(X), **reading)
        if reset:
            self.n_features_in_ = source.shape[1]
        return source

    def _reading(self) -> dict[str, Any] | None:
        """How to read X, unless it is points."""
        metric = one_of("metric", self.metric, ["euclidean", "cosine", "precomputed"])
        return {"kind": "distances"} if metric == "precomputed" else None

    def _objective(self, source: Source, metric: str) -> Problem:
        """The `objective`, the `sigma` and any `options` of the problem."""
        raise NotImplementedError

    def _pose(self, source: Source, must_link: Any = None, cannot_link: Any = None) -> Posed:
        k, items = whole("n_clusters", self.n_clusters, 1), source.shape[0]
        if items < k:
            raise ValueError(f"n_samples={items} should be >= n_clusters={k}")
        metric = "cosine" if self.metric == "cosine" else "euclidean"
        problem = {"name": "cluster", "k": k, "standardize": bool(self.standardize), **self._objective(source, metric)}
        problem["options"] |= {
            "metric": metric,
            "min_size": whole_or_none("min_size", self.min_size),
            "max_size": whole_or_none("max_size", self.max_size, 1),
            "together": _pairs("must_link", must_link, source),
            "apart": _pairs("cannot_link", cannot_link, source),
        }
        return source, problem

    def _solve(self, source: Source, must_link: Any, cannot_link: Any, **task: Any) -> dict[str, Any]:
        solving = Solving(
            self.time_limit, self.prove, self.random_state, self.n_jobs, self.verbose, self.method, self.gap, **task
        )
        record = solve(self._pose(source, must_link, cannot_link), solving)
        if record["status"] == "infeasible":
            error = InfeasibleError(f"no clustering meets the constraints: {record['conflict']}")
            error.certificate = record["certificate"]
            raise error
        self.labels_ = np.full(source.shape[0], -1, np.int32)
        for label, group in enumerate(record["groups"]):
            self.labels_[source.rows(group)] = label
        self.value_: float = record["value"]
        self.bound_: float = record["bound"]
        self.gap_: float | None = record["gap"]
        self.status_: str = record["status"]
        self.stopped_by_: str = record["stopped_by"]
        self.notes_: list[str] = record["notes"]
        self.certificate_: Certificate = record["certificate"]
        self.ambiguous_ = source.rows(record.get("ambiguous", []))
        return record

    def _plot(self, source: Source) -> Plot:
        return draw(source, self.certificate_, self.status_, self.value_, self.gap_)

    def plot(self, X: Any, sample_weight: Any = None) -> Plot:
        """Draws the groups on the data that were fitted, which the estimator does not keep."""
        return self._plot(self._source(X, sample_weight, reset=False))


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
