"""The estimators that work on similarities."""

import json
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from . import _native, _networks
from ._checks import one_of, real, whole, whole_or_none
from ._clusterer import Clusterer, Labels
from ._sources import Source

Fitted = TypeVar("Fitted", bound="OnSimilarities")


@dataclass(eq=False, repr=False, kw_only=True)
class OnSimilarities(Clusterer):
    _name: ClassVar[str]
    affinity: str = "nearest_neighbors"
    n_neighbors: int | None = None
    gamma: float | None = None
    directed: str | None = None
    matching: str | None = None
    keep_components: bool = False

    def _reading(self) -> dict[str, Any] | None:
        of_points = super()._reading()
        if one_of("affinity", self.affinity, ["nearest_neighbors", "rbf", "precomputed"]) != "precomputed":
            return of_points
        return {"kind": "similarity", **_networks.choices(self.directed, ("add", "average"), self.matching)}

    def _objective(self, source: Source, metric: str) -> dict[str, Any]:
        k, sigma, neighbours = whole("n_clusters", self.n_clusters, 1), None, None
        if source.shape[0] == 1:
            raise ValueError("n_samples=1, but a similarity is between two")
        if self.affinity == "rbf" and self.gamma is not None:
            sigma = real("gamma", self.gamma, 1e-200, 1e200) ** -0.5
        elif self.affinity == "rbf":
            sigma = _native.default_sigma(source, k, json.dumps(metric), bool(self.standardize))
        elif self.affinity == "nearest_neighbors":
            neighbours = whole_or_none("n_neighbors", self.n_neighbors, 1) or _native.default_neighbours(
                source.shape[0], k
            )
        options = {"neighbours": neighbours, "keep_components": bool(self.keep_components)}
        return {"objective": self._name, "sigma": sigma, "options": options}

    def fit(self: Fitted, X: Any, y: Any = None, must_link: Any = None, cannot_link: Any = None) -> Fitted:
        """Finds the groups of X. `y` is ignored.

        `must_link` and `cannot_link` are pairs of items that must or must not share a group: rows by
        position, or a graph's vertices by name. Impossible constraints raise `InfeasibleError`.
        """
        self._solve(self._source(X, None, reset=True), must_link, cannot_link)
        return self

    def fit_predict(self, X: Any, y: Any = None, must_link: Any = None, cannot_link: Any = None) -> Labels:
        """Fits, and returns `labels_`."""
        return self.fit(X, y, must_link, cannot_link).labels_


class NormalizedCut(OnSimilarities):
    """The groups that the least share of their similarity leaves, and a proved bound on that share.

    It minimises the sum over the groups C of W(C, not C) / W(C, all), which spectral clustering
    approximates. A network's isolated vertices get the label -1.

    Parameters
    ----------
    affinity : {"nearest_neighbors", "rbf", "precomputed"}
        Where the similarities W come from. With "precomputed", X is a symmetric matrix, dense or
        sparse, or a networkx or igraph graph whose edges weigh their attribute `weight`, or 1.
    n_neighbors : int, optional
        The neighbours of each row, not counting itself; by default 9, or fewer in a tiny table.
    gamma : float, optional
        For "rbf", the similarity is exp(-gamma * distance**2). By default it suits the data.
    directed : {"add", "average"}, optional
        How the two directions of a directed graph or an asymmetric matrix become one similarity.
    matching : {"names", "position"}, optional
        As for `max_clique`. With "names", the columns that are no row's come last in `labels_`.
    keep_components : bool
        By default, a network with more than `n_clusters` components, of which one holds most of it, is cut
        on that one, and the other vertices get the label -1. This keeps them.

    The other parameters are those of `KMeans`, and so are the attributes `labels_`, `value_`,
    `bound_`, `gap_`, `status_`, `stopped_by_`, `notes_` and `certificate_`.

    Examples
    --------
    >>> import networkx as nx
    >>> model = planted.NormalizedCut(2, affinity="precomputed").fit(nx.barbell_graph(3, 0))
    >>> model.labels_.tolist(), model.status_
    ([0, 0, 0, 1, 1, 1], 'optimal')
    """

    _name = "normalized-cut"


class RatioCut(OnSimilarities):
    """As `NormalizedCut`, for the sum over the groups C of W(C, not C) / |C|."""

    _name = "ratio-cut"


class MinMaxCut(OnSimilarities):
    """As `NormalizedCut`, for the sum over the groups C of W(C, not C) / W(C, C)."""

    _name = "min-max-cut"


@dataclass(eq=False, repr=False, kw_only=True)
class MeanWeight(OnSimilarities):
    """The groups that are most alike within, and a proved bound on how alike any can be.

    It maximises the sum over the groups C of W(C, C) / |C|. An item that fits no group is left out,
    with the label -1. With `clean_up`, the groups are tight, and more items are left out.
    The other parameters and the attributes are those of `NormalizedCut`.

    >>> X = [[0], [0.1], [0.2], [5], [5.1], [5.2], [30]]
    >>> planted.MeanWeight(2, gamma=1).fit(X).labels_.tolist()
    [0, 0, 0, 1, 1, 1, -1]
    """

    _name = "mean-weight"
    affinity: str = "rbf"
    clean_up: bool = False

    def _solve(self, source: Source, must_link: Any, cannot_link: Any, **task: Any) -> dict[str, Any]:
        return super()._solve(source, must_link, cannot_link, clean_up=bool(self.clean_up), **task)
