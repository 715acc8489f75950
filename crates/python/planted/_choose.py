"""A range of k."""

import time
from collections.abc import Iterable
from typing import Any

from . import _native
from ._audit import estimator_for
from ._checks import seconds, whole
from ._partition import InfeasibleError
from ._plot import Plot

COLUMNS = ("k", "value", "bound", "gap", "status", "silhouette")


class KTable(list[dict[str, Any]]):
    """For each k a row with its `value`, `bound`, `gap`, `status` and `silhouette`, as `pandas.DataFrame` takes them.

    `models` has the fitted estimator of each k whose constraints can be met.
    """

    models: dict[int, Any]

    @property
    def best_k(self) -> int | None:
        """The k with the greatest silhouette, which is a heuristic. Similarities have none."""
        rows = [row for row in self if row["silhouette"] is not None]
        return max(rows, key=lambda row: row["silhouette"])["k"] if rows else None

    def plot(self) -> Plot:
        """Draws the values, the bounds and the silhouettes."""
        rows = [(row["k"], [row["value"], row["bound"], row["silhouette"]]) for row in self]
        return Plot(_native.draw_range(rows, next(iter(self.models.values())).certificate_._proof))

    def __repr__(self) -> str:
        rows = [COLUMNS, *([f"{x:.7g}" if isinstance(x, float) else str(x) for x in row.values()] for row in self)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)


def choose_k(
    X: Any,
    ks: Iterable[int],
    objective: str = "kmeans",
    *,
    time_limit: float | None = 60,
    sample_weight: Any = None,
    must_link: Any = None,
    cannot_link: Any = None,
    **parameters: Any,
) -> KTable:
    """Clusters X for each of `ks`, which share the `time_limit`. The other parameters are those of `audit`.

    >>> planted.choose_k([[0], [1], [10], [11], [20], [21]], range(2, 5)).best_k
    3
    """
    counts, limit, started = sorted({whole("each k", k, 1) for k in ks}), seconds(time_limit), time.monotonic()
    table, refusal = KTable(), ValueError("ks is empty")
    table.models = {}
    for done, k in enumerate(counts):
        share = None if limit is None else max(0, limit - (time.monotonic() - started)) / (len(counts) - done)
        model = estimator_for(objective, n_clusters=k, time_limit=share, **parameters)
        try:
            record = model._solve(model._source(X, sample_weight, reset=True), must_link, cannot_link, silhouette=True)
            table.models[k] = model
        except InfeasibleError as error:
            record, refusal = {"k": k, "status": "infeasible"}, error
        table.append({name: record.get(name) for name in COLUMNS})
        if record.get("stopped_by") == "interrupt":
            break
    if not table.models:
        raise refusal
    return table
