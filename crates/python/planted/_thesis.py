"""The thesis's relaxations and margins, which are numerical and no proof."""

import json
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from . import _graphs, _native
from ._audit import ESTIMATORS, estimator_for
from ._certificate import FilePath
from ._checks import Reals, one_of
from ._solve import Posed, Solving
from ._verify import about
from ._watch import Watch

ON_GRAPHS: dict[str, Callable[..., Posed]] = {
    "clique": _graphs.pose_clique,
    "independent-set": partial(_graphs.pose_clique, complement=True),
    "biclique": _graphs.pose_biclique,
    "disjoint-cliques": _graphs.pose_disjoint_cliques,
}


def _pose(data: Any, problem: str, **parameters: Any) -> Posed:
    if one_of("problem", problem, [*ON_GRAPHS, *ESTIMATORS]) in ON_GRAPHS:
        return ON_GRAPHS[problem](data, **parameters)
    weights, *links = (parameters.pop(name, None) for name in ("sample_weight", "must_link", "cannot_link"))
    if "k" not in parameters and "n_clusters" not in parameters:
        raise ValueError(f"{problem} needs k, the number of groups")
    model = estimator_for(problem, **{"n_clusters" if name == "k" else name: it for name, it in parameters.items()})
    return model._pose(model._source(data, weights, reset=True), *links)


def _proof(result: Any) -> Any:
    return getattr(result, "certificate_", None) or getattr(result, "certificate", result)


class Relaxation:
    """The `value` and the `matrix` of the thesis's `program`, and whether its `iterations` `converged`."""

    program: str
    value: float
    converged: bool
    iterations: int

    def __init__(self, solved: _native.Relaxed) -> None:
        self._solved = solved
        vars(self).update(json.loads(solved.figures(None)))

    @property
    def matrix(self) -> Reals:
        """X. Where the relaxation is tight, two items of one group have 1 over its size, and all others 0."""
        return self._solved.matrix()

    def distance_to(self, result: Any) -> float | None:
        """‖X − A‖ / ‖A‖, where A is the matrix of the answer of a result or a fitted estimator."""
        distance: float | None = json.loads(self._solved.figures(_proof(result)._proof))["distance"]
        return distance

    def __repr__(self) -> str:
        return f"Relaxation({self.program}, value={self.value:.7g}, converged={self.converged})"


def relax(
    data: Any,
    problem: str,
    *,
    method: str = "auto",
    time_limit: float | None = 60,
    n_jobs: int | None = None,
    **parameters: Any,
) -> Relaxation:
    """Solves the semidefinite relaxation of `problem`, or with `method="nuclear-norm"` that one.

    `problem` is "clique", "independent-set", "biclique", "disjoint-cliques", or an objective of `audit`.
    `parameters`, such as `k`, are those of its function or its estimator.

    >>> import networkx as nx
    >>> round(planted.relax(nx.cycle_graph(5), "clique").value ** 2, 3)
    5.0
    """
    (source, posed), solving = _pose(data, problem, **parameters), Solving(time_limit, n_jobs=n_jobs, method=method)
    with solving.watch() as watch:
        relaxation = Relaxation(_native.Relaxed(source, json.dumps(posed), solving, watch))
        if not relaxation.iterations:
            raise TimeoutError("no time was left for one iteration; raise time_limit")
    return relaxation


def export_sdpa(data: Any, problem: str, path: FilePath, **parameters: Any) -> None:
    """Writes the semidefinite relaxation that `relax` solves as an SDPA file."""
    source, posed = _pose(data, problem, **parameters)
    _native.export_sdpa(source, json.dumps(posed), path)


def margins(
    data: Any, result: Any, *, sample_weight: Any = None, weight: Any = None, left: Any = None
) -> SimpleNamespace:
    """Tests the thesis's closed-form multipliers at the answer of a result, a fitted estimator or a certificate.

    The attributes are the keys of the command's `margins`. The other parameters are those of `verify`.

    >>> triangle = [[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 0], [0, 0, 0, 0]]
    >>> planted.margins(triangle, planted.max_clique(triangle)).unique
    True
    """
    found, *_ = about(data, _proof(result), partial(_native.margins, watch=Watch()), sample_weight, weight, left)
    return SimpleNamespace(**json.loads(found))
