"""Groups with edges missing."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from . import _networks, _sklearn
from ._certificate import Certificate
from ._checks import labelled, real, whole
from ._plot import Plot, draw
from ._result import Result
from ._solve import Solving, solve
from ._sources import Source, checked_points, read


def densest_subgraph(
    G: Any,
    size: int | None = None,
    density: float | None = None,
    *,
    weight: str | None = "weight",
    directed: str | None = None,
    matching: str | None = None,
    time_limit: float | str | None = "auto",
    gap: float = 1e-4,
    prove: bool = True,
    random_state: Any = 0,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Result:
    """The set with the most edges for each vertex, which is the `value`. Weights count, and loops do not.

    Parameters
    ----------
    size : int, optional
        Finds the most edges among so many vertices instead. The `value` is then the edges.
    density : float, optional
        Finds the most vertices that have at least this share of their pairs joined, or this mean weight.

    The other parameters are those of `communities`.

    Examples
    --------
    >>> import networkx as nx
    >>> planted.densest_subgraph(nx.lollipop_graph(5, 3), density=0.7)
    Result(optimal, value=6, bound=6, groups=[[0, 1, 2, 3, 4, 5]])
    """
    goal: Any = "densest"
    if size is not None and density is not None:
        raise ValueError("pass either size or density, not both")
    if size is not None:
        goal = {"size": whole("size", size, 1)}
    elif density is not None:
        goal = {"density": real("density", density)}
    choices = _networks.choices(directed, ("add", "average"), matching)
    source = read(_networks.similarities(G, weight), "similarity", **choices)
    solving = Solving(time_limit, prove, random_state, n_jobs, verbose, gap=gap)
    return Result._of((source, {"name": "dense", "goal": goal}), solving)


@dataclass(eq=False, repr=False)
class Biclustering(_sklearn.Biclusterer):
    """Disjoint blocks of rows and columns in which a table is high. Rows and columns that fit none are left out.

    It maximises the sum over the blocks of their entries, each less `threshold`, over the root of their number.

    Parameters
    ----------
    n_clusters : int
    threshold : float, optional
        By default the mean entry. A higher one gives smaller and fuller blocks.

    The other parameters are those of `KMeans`.

    Attributes
    ----------
    row_labels_, column_labels_ : array
        The block of each row and each column, or -1. The best block is the first.
    rows_, columns_ : array
        For each block, whether each row and each column is in it.
    threshold_ : float
    value_, bound_, gap_, status_, stopped_by_, notes_, certificate_
        As in a `Result`.

    Examples
    --------
    >>> model = planted.Biclustering(2).fit([[5, 5, 0, 0], [5, 5, 0, 0], [0, 0, 4, 4], [0, 0, 0, 0]])
    >>> model.row_labels_.tolist(), model.column_labels_.tolist(), model.status_
    ([0, 0, 1, -1], [0, 0, 1, 1], 'optimal')
    """

    n_clusters: int = 3
    _: KW_ONLY
    threshold: float | None = None
    time_limit: float | None = 10
    gap: float = 1e-4
    prove: bool = True
    random_state: Any = 0
    n_jobs: int | None = None
    verbose: bool | int = False

    def _source(self, X: Any, reset: bool) -> Source:
        return checked_points(_sklearn.table(self, X, reset), X, None)

    def fit(self, X: Any, y: Any = None) -> "Biclustering":
        """Finds the blocks of X, which is an array, a data frame or a sparse matrix."""
        source, k = self._source(X, reset=True), whole("n_clusters", self.n_clusters, 1)
        rows, columns = source.shape
        if min(rows, columns) < k:
            raise ValueError(f"n_samples={rows} and n_features={columns} should be >= n_clusters={k}")
        threshold = None if self.threshold is None else real("threshold", self.threshold, -1e100)
        solving = Solving(self.time_limit, self.prove, self.random_state, self.n_jobs, self.verbose, gap=self.gap)
        record = solve((source, {"name": "bicluster", "k": k, "threshold": threshold}), solving)
        self.row_labels_ = labelled(record["row_groups"], rows)
        self.column_labels_ = labelled(record["column_groups"], columns)
        self.rows_ = self.row_labels_ == np.arange(k)[:, None]
        self.columns_ = self.column_labels_ == np.arange(k)[:, None]
        self.threshold_: float = record["threshold"]
        self.value_: float = record["value"]
        self.bound_: float = record["bound"]
        self.gap_: float | None = record["gap"]
        self.status_: str = record["status"]
        self.stopped_by_: str = record["stopped_by"]
        self.notes_: list[str] = record["notes"]
        self.certificate_: Certificate = record["certificate"]
        return self

    def plot(self, X: Any) -> Plot:
        """The table that was fitted, with its rows and columns in the order of the blocks."""
        _sklearn.require_fitted(self)
        return draw(self._source(X, reset=False), self.certificate_, self.status_, self.value_, self.gap_)
