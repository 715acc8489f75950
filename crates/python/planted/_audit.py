"""How good another tool's clustering is."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._centred import Centred, with_demands
from ._certificate import Certificate
from ._checks import Indices, indices, one_of
from ._clusterer import Clusterer
from ._communities import Communities, pose_communities
from ._kmeans import KMeans
from ._kmedoids import KMedoids
from ._mixed import is_missing
from ._plot import Plot
from ._similarity import MeanWeight, MinMaxCut, NormalizedCut, RatioCut
from ._solve import Solving, solve
from ._sources import Source

ESTIMATORS = {
    "kmeans": KMeans,
    "kmedoids": KMedoids,
    "normalized-cut": NormalizedCut,
    "ratio-cut": RatioCut,
    "min-max-cut": MinMaxCut,
    "mean-weight": MeanWeight,
}


def estimator_for(objective: str, **parameters: Any) -> Clusterer:
    estimator: Clusterer = ESTIMATORS[one_of("objective", objective, ESTIMATORS)](**parameters)
    return estimator


@dataclass(frozen=True, repr=False, eq=False)
class Audit:
    """The verdict on a clustering.

    Attributes
    ----------
    status : {"optimal", "bounded"}
        Whether the given labels are proved optimal.
    value, bound : float
        The objective of the given labels, and what no clustering beats.
    gap : float or None
        How far from the optimum the labels can be at most: |value - bound| / |bound|.
    best : estimator or Communities
        It has the best clustering that was found, which is the given one unless another is better.
    moved : array of int
        The fewest rows that must change their group to give `best`.
    certificate : Certificate
        The proof of the bound, with the answer of `best`.
    """

    status: str
    value: float
    bound: float
    gap: float | None
    best: Any
    moved: NDArray[np.intp]
    certificate: Certificate
    _source: Source

    def plot(self) -> Plot:
        """Draws the best clustering that was found."""
        return self.best.plot() if isinstance(self.best, Communities) else self.best._plot(self._source)

    def __repr__(self) -> str:
        gap = "None" if self.gap is None else f"{np.ceil(self.gap * 1e4) / 100:g}%"
        best = self.best.value if isinstance(self.best, Communities) else self.best.value_
        better = f", best={best:.7g}, moved={len(self.moved)}" if len(self.moved) else ""
        return f"Audit({self.status}, value={self.value:.7g}, bound={self.bound}, gap={gap}{better})"


def audit(
    X: Any,
    labels: Any,
    objective: str = "kmeans",
    *,
    sample_weight: Any = None,
    must_link: Any = None,
    cannot_link: Any = None,
    demand: Any = None,
    **parameters: Any,
) -> Audit:
    """Judges `labels` as a clustering of X, and looks for a better one.

    Parameters
    ----------
    labels : array of shape (n_samples,)
        Numbers or names. -1, None and NaN leave a row out, which for k-means counts as an outlier.
        For a graph they may also be sets of vertices, as networkx gives them.
    objective : str
        "kmeans", "kmedoids", "normalized-cut", "ratio-cut", "min-max-cut", "mean-weight", "modularity"
        or "correlation".
    **parameters
        For the objective's estimator or function, such as `time_limit` or `affinity`.

    Examples
    --------
    >>> verdict = planted.audit([[0], [1], [10], [11]], ["a", "a", "a", "b"])
    >>> verdict.status, verdict.moved.tolist(), verdict.best.inertia_
    ('bounded', [2], 1.0)
    """
    if objective in ("modularity", "correlation"):
        names = ("time_limit", "gap", "prove", "random_state", "n_jobs", "verbose")
        parameters.setdefault("time_limit", "auto")
        solving = Solving(**{name: parameters.pop(name) for name in names if name in parameters})
        posed = pose_communities(X, objective, must_link=must_link, cannot_link=cannot_link, **parameters)
        solving.given = _groups(labels, posed[0])
        record = solve(posed, solving)
        return _verdict(record, Communities._of(record, posed[0]), posed[0])
    estimator = estimator_for(objective, **parameters)
    source = with_demands(estimator._source(X, sample_weight, reset=True), demand)
    groups = _groups(labels, source)
    is_signed = len(groups) == 1 and {str(label).removesuffix(".0") for label in labels} == {"-1", "1"}
    if is_signed and not {"n_clusters", "n_outliers"} & parameters.keys():
        raise ValueError(
            "the labels -1 and 1 may be two groups, or one group and rows that are left out; "
            "pass `labels > 0` for the first, or n_clusters=1 for the second"
        )
    if parameters.get("n_clusters", len(groups)) != len(groups):
        raise ValueError(f"the labels make {len(groups)} groups, but n_clusters is {parameters['n_clusters']}")
    estimator.n_clusters = len(groups)
    if isinstance(estimator, Centred) and "n_outliers" not in parameters:
        counted = np.ones(source.shape[0], bool) if source.weights is None else source.weights > 0
        estimator.n_outliers = int(counted.sum() - sum(counted[group].sum() for group in groups))
    return _verdict(estimator._solve(source, must_link, cannot_link, given=groups), estimator, source)


def _verdict(record: dict[str, Any], best: Any, source: Source) -> Audit:
    it, moved = record["labels"], np.sort(source.rows(record["labels"]["moved"]))
    return Audit(it["status"], it["value"], record["bound"], it["gap"], best, moved, record["certificate"], source)


def _groups(labels: Any, source: Source) -> list[Indices]:
    if (
        source.places is not None
        and isinstance(labels, list | tuple)
        and labels
        and isinstance(labels[0], set | frozenset | list)
    ):
        numbers = {vertex: number for number, vertex in enumerate(source.names or ())}
        if strangers := {vertex for group in labels for vertex in group} - numbers.keys():
            raise ValueError(f"labels names {strangers.pop()!r}, which is no vertex")
        return [indices([numbers[vertex] for vertex in group]) for group in labels if group]
    column = np.asarray(labels, dtype=object)
    if column.shape != source.shape[:1]:
        raise ValueError(f"labels must have the shape {source.shape[:1]}, one for each row, not {column.shape}")
    groups: dict[Any, list[int]] = {}
    for item, label in enumerate(column if source.places is None else column[source.places]):
        groups.setdefault(label, []).append(item)
    kept = [indices(group) for label, group in groups.items() if not is_missing(label) and label != -1]
    if not kept:
        raise ValueError("no row has a label")
    return kept
