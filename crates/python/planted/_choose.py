"""A range of k."""

import time
from collections.abc import Iterable
from typing import Any

from . import _native
from ._audit import estimator_for
from ._centred import with_demands
from ._checks import is_auto, seconds, whole
from ._partition import InfeasibleError
from ._plot import Plot
from ._reliance import Stability

COLUMNS = ("k", "value", "bound", "gap", "status", "silhouette")
STABILITY = ("moved_at_most", "rival_moved")


class KTable(list[dict[str, Any]]):
    """For each k a row with its `value`, `bound`, `gap`, `status` and `silhouette`, as `pandas.DataFrame` takes them.

    `models` has the fitted estimator of each k whose constraints can be met. With a slack, the rows also have
    `moved_at_most` and `rival_moved`, and `stabilities` has each `Stability`.

    `best_k` is then the largest k that is stable, or None if none is. Without a slack it is the k with the greatest
    silhouette, which is a heuristic that similarities lack. `reason` says which it was.
    """

    models: dict[int, Any]
    stabilities: dict[int, Stability]
    best_k: int | None
    reason: str

    def plot(self) -> Plot:
        """Draws the values, the bounds and the silhouettes."""
        rows = [(row["k"], [row.get(name) for name in ("value", "bound", "silhouette", *STABILITY)]) for row in self]
        return Plot(_native.draw_range(rows, next(iter(self.models.values())).certificate_._proof))

    def __repr__(self) -> str:
        rows = [
            list(self[0]),
            *([f"{x:.7g}" if isinstance(x, float) else str(x) for x in row.values()] for row in self),
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows) + f"\n{self.reason}"


def choose_k(
    X: Any,
    ks: Iterable[int],
    objective: str = "kmeans",
    *,
    stability: float | None = None,
    time_limit: float | str | None = "auto",
    sample_weight: Any = None,
    must_link: Any = None,
    cannot_link: Any = None,
    demand: Any = None,
    **parameters: Any,
) -> KTable:
    """Clusters X for each of `ks`, which share the `time_limit`.

    `stability` is a slack, such as 0.01, at which to judge each k. The other parameters are those of `audit`.

    >>> planted.choose_k([[0], [1], [10], [11], [20], [21]], range(2, 5)).best_k
    3
    """
    counts, limit, started = (
        sorted({whole("each k", k, 1) for k in ks}),
        60 if is_auto(time_limit) else seconds(time_limit),
        time.monotonic(),
    )
    table, refusal = KTable(), ValueError("ks is empty")
    table.models, table.stabilities = {}, {}

    def time_left(shares: float) -> float | None:
        return None if limit is None else max(0, limit - (time.monotonic() - started)) / shares

    for done, k in enumerate(counts):
        stages = (len(counts) - done) * (1 if stability is None else 2)
        model = estimator_for(
            objective, n_clusters=k, time_limit=time_limit if is_auto(time_limit) else time_left(stages), **parameters
        )
        try:
            record = model._solve(
                with_demands(model._source(X, sample_weight, reset=True), demand),
                must_link,
                cannot_link,
                silhouette=True,
                longest=time_left(stages),
            )
            table.models[k] = model
        except InfeasibleError as error:
            record, refusal = {"k": k, "status": "infeasible"}, error
        if stability is not None and k in table.models and record["stopped_by"] != "interrupt":
            model.time_limit = time_left(stages - 1)
            it = table.stabilities[k] = model.stability(X, stability, sample_weight)
            record |= {"moved_at_most": it.moved_at_most, "rival_moved": it.rival.moved if it.rival else 0}
        table.append({name: record.get(name) for name in COLUMNS + (() if stability is None else STABILITY)})
        if record.get("stopped_by") == "interrupt":
            break
    if not table.models:
        raise refusal
    if stability is not None:
        table.best_k, table.reason = _native.preferred_k(
            stability, [(k, it.stable) for k, it in table.stabilities.items()]
        )
    elif measured := [row for row in table if row["silhouette"] is not None]:
        table.best_k = max(measured, key=lambda row: row["silhouette"])["k"]
        table.reason = f"k = {table.best_k} has the greatest silhouette, which proves nothing."
    else:
        table.best_k, table.reason = None, "There is no silhouette to choose by; pass stability=0.01."
    return table
