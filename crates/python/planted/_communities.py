"""Groups with no k."""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _native, _networks, _reliance
from ._certificate import Certificate
from ._checks import real
from ._partition import Labels, labels_of, links
from ._plot import Plot, draw
from ._result import Groups, brief, by_name
from ._solve import OUTCOME, Posed, Solving, solve
from ._sources import Source, read


@dataclass(frozen=True, repr=False, eq=False)
class Communities:
    """A partition, and what is proved about it.

    `groups` are in the graph's own names, as networkx takes them. `labels` has each vertex's group in the graph's own
    order, as igraph takes it. `objective` is "modularity" or "correlation". The rest is as in a `Result`.
    """

    groups: Groups
    labels: Labels
    objective: str
    value: float
    bound: float
    gap: float | None
    status: str
    stopped_by: str
    notes: list[str]
    certificate: Certificate
    _source: Source = field(repr=False)

    @classmethod
    def _of(cls, record: dict[str, Any], source: Source) -> "Communities":
        labels, groups = labels_of(record, source), by_name(record["groups"], source.names)
        return cls(groups, labels, record["objective"], _source=source, **{key: record[key] for key in OUTCOME})

    def plot(self) -> Plot:
        """The groups, and the weight between them."""
        return draw(self._source, self.certificate, self.status, self.value, self.gap)

    def stability(
        self, slack: float = 0.01, *, time_limit: float | None = 60, n_jobs: int | None = None
    ) -> _reliance.Stability:
        """Proves on how many pairs any partition within `slack` of this one can differ, and looks for the most."""
        return _reliance.stability(self._source, self.certificate, slack, Solving(time_limit, n_jobs=n_jobs))

    def cost_of_constraints(
        self, *, time_limit: float | None = 60, n_jobs: int | None = None
    ) -> _reliance.ConstraintCost:
        """Solves without the links too, and proves what they cost."""
        return _reliance.cost_of_constraints(
            self._source, self.certificate, self.value, Solving(time_limit, n_jobs=n_jobs)
        )

    def __repr__(self) -> str:
        figures = f"{self.objective}={self.value:.7g}, bound={self.bound}"
        return f"Communities({self.status}, {figures}, groups={brief(self.groups)})"


def pose_communities(
    G: Any,
    objective: str | None,
    resolution: Any = 1,
    threshold: Any = 0,
    weight: str | None = "weight",
    must_link: Any = None,
    cannot_link: Any = None,
    directed: Any = None,
    matching: Any = None,
) -> Posed:
    choices = _networks.choices(directed, ("keep", "add", "average"), matching)
    source = read(_networks.similarities(G, weight), "similarity", keeps_arcs=True, **choices)
    options: dict[str, Any] = links(source, must_link, cannot_link)
    options["resolution"] = None if resolution == 1 else real("resolution", resolution)
    options["threshold"] = None if threshold == 0 else real("threshold", threshold, float(np.finfo(float).min))
    objective = objective or _native.default_objective(source, json.dumps(options))
    return source, {"name": "communities", "objective": objective, "options": options}


def communities(
    G: Any,
    resolution: float = 1,
    *,
    weight: str | None = "weight",
    must_link: Any = None,
    cannot_link: Any = None,
    directed: str | None = None,
    matching: str | None = None,
    time_limit: float | str | None = "auto",
    gap: float = 1e-4,
    prove: bool = True,
    random_state: Any = 0,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Communities:
    """The partition with the greatest modularity or, if a weight is negative, that of `correlation_clustering`.

    Parameters
    ----------
    G : networkx or igraph graph, sparse matrix, array or data frame
        A network, which may be directed and have loops and parallel edges. Values are those of networkx's `modularity`.
    resolution : float
        A larger one gives more and smaller communities.
    weight : str or None
        The attribute that holds an edge's weight, which is otherwise 1.
    must_link, cannot_link : list of pairs
        Vertices that must or must not share a group. Impossible links raise `InfeasibleError`.
    directed : {"add", "average"}, optional
        How the two directions become one weight. By default arcs stay arcs.
    gap : float
        An answer is optimal once the bound is within this share of its value.

    The other parameters are those of `max_clique`. With `prove=False` this takes the place of Leiden's method.

    Examples
    --------
    >>> import networkx as nx
    >>> result = planted.communities(nx.barbell_graph(3, 0))
    >>> result.groups, round(result.value, 4), result.status
    ([[0, 1, 2], [3, 4, 5]], 0.3571, 'optimal')
    """
    posed = pose_communities(G, None, resolution, 0, weight, must_link, cannot_link, directed, matching)
    return Communities._of(solve(posed, Solving(time_limit, prove, random_state, n_jobs, verbose, gap=gap)), posed[0])


def correlation_clustering(
    W: Any,
    threshold: float = 0,
    *,
    weight: str | None = "weight",
    must_link: Any = None,
    cannot_link: Any = None,
    directed: str | None = None,
    matching: str | None = None,
    time_limit: float | str | None = "auto",
    gap: float = 1e-4,
    prove: bool = True,
    random_state: Any = 0,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Communities:
    """The partition with the greatest sum of weights, each less `threshold`, over the pairs that share a group.

    A pair that is no edge weighs 0, and the diagonal does not count. The other parameters are those of `communities`.

    >>> planted.correlation_clustering([[1, 0.9, 0.2], [0.9, 1, 0.6], [0.2, 0.6, 1]], threshold=0.5).groups
    [[0, 1], [2]]
    """
    posed = pose_communities(W, "correlation", 1, threshold, weight, must_link, cannot_link, directed, matching)
    return Communities._of(solve(posed, Solving(time_limit, prove, random_state, n_jobs, verbose, gap=gap)), posed[0])
