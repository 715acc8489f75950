"""What the estimators share: constraints, the solve, and the fitted attributes."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from . import _networks, _reliance, _sklearn
from ._certificate import Certificate
from ._checks import one_of, whole, whole_or_none
from ._partition import Labels as Labels
from ._partition import labels_of, links
from ._plot import Plot, draw
from ._solve import Posed, Problem, Solving, solve
from ._sources import Source, checked_points, read


@dataclass(eq=False, repr=False)
class Clusterer(_sklearn.Estimator):
    n_clusters: int = 8
    _: KW_ONLY
    time_limit: float | str | None = "auto"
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
            raise ValueError("only k-medoids, and k-means on points, take sample_weight")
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
            **source.options,
            "min_size": whole_or_none("min_size", self.min_size),
            "max_size": whole_or_none("max_size", self.max_size, 1),
            **links(source, must_link, cannot_link),
        }
        return source, problem

    def _solving(self, **task: Any) -> Solving:
        shared = self.time_limit, self.prove, self.random_state, self.n_jobs, self.verbose, self.method, self.gap
        return Solving(*shared, **{"longest": 10, **task})

    def _solve(self, source: Source, must_link: Any, cannot_link: Any, **task: Any) -> dict[str, Any]:
        record = solve(self._pose(source, must_link, cannot_link), self._solving(**task))
        self.labels_ = labels_of(record, source)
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

    def stability(self, X: Any, slack: float = 0.01, sample_weight: Any = None) -> _reliance.Stability:
        """Proves how far any clustering within `slack` of the fitted one can be from it, and looks for the furthest.

        X is the data that were fitted. This takes at most `time_limit` again. With `prove=False` it only looks.
        """
        return _reliance.stability(
            self._source(X, sample_weight, reset=False), self.certificate_, slack, self._solving()
        )

    def cost_of_constraints(self, X: Any, sample_weight: Any = None) -> _reliance.ConstraintCost:
        """Solves without the sizes, loads and links too, and proves what they cost. X is the data that were fitted."""
        source = self._source(X, sample_weight, reset=False)
        return _reliance.cost_of_constraints(source, self.certificate_, self.value_, self._solving())
