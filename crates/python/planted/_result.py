"""What a graph function returns."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from ._certificate import Certificate
from ._checks import Indices, is_from
from ._plot import Plot, draw
from ._solve import OUTCOME, Posed, Solving, solve
from ._sources import Names, Source

Groups = list[list[Hashable]]


def by_name(groups: list[Indices], names: Names, right_names: Names = None, has_sides: bool = False) -> Groups:
    """`groups` in the caller's own names. A biclique's second group has names of its own."""

    def named(items: list[Any], side: Any) -> list[Hashable]:
        if side is None:
            return items
        return list(side[items]) if is_from("pandas", "Index", side) else [side[item] for item in items]

    return [named(group.tolist(), right_names if has_sides and g % 2 else names) for g, group in enumerate(groups)]


def brief(groups: Groups) -> str:
    """`groups` for a `repr`, with long lists cut short."""

    def listed(texts: list[str], count: int) -> str:
        rest = [f"… {count - len(texts)} more"] if count > len(texts) else []
        return f"[{', '.join(texts + rest)}]"

    return listed([listed([repr(name) for name in group[:8]], len(group)) for group in groups[:4]], len(groups))


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """An answer on a graph, and what is proved about it.

    Attributes
    ----------
    groups : list of lists
        The answer, in the graph's own names. A clique is one group, and a biclique is its two sides.
    value, bound : int or float
        What the answer is worth, and what no answer exceeds.
    gap : float or None
        (bound - value) / value, or None if only the value is 0.
    status : {"optimal", "bounded", "infeasible"}
    stopped_by : {"proof", "stalled", "time_limit", "interrupt", "memory", "method"}
    notes : list of str
        What else there is to know about the run.
    answers : list
        With `all=True`, the `groups` of each optimal answer that was found. With `top`, those of the best few.
    values : list
        With `top`, what each of the `answers` is worth.
    complete : bool
        Whether `answers` are proved to be all, or to be the best.
    certificate : Certificate
    """

    groups: Groups
    value: int | float
    bound: int | float
    gap: float | None
    status: str
    stopped_by: str
    notes: list[str]
    answers: list[Groups]
    values: list[int | float]
    complete: bool
    certificate: Certificate
    _source: Source

    @classmethod
    def _of(cls, posed: Posed, solving: Solving) -> "Result":
        record, source = solve(posed, solving), posed[0]

        def named(groups: list[Indices]) -> Groups:
            return by_name(groups, source.names, source.column_names, source.reading["kind"] == "bipartite")

        return cls(
            groups=named(record["groups"]),
            answers=[named(answer) for answer in record.get("answers", [])],
            values=record.get("values", []),
            complete=record.get("complete", False),
            _source=source,
            **{key: record[key] for key in OUTCOME},
        )

    def plot(self) -> Plot:
        """The adjacency matrix around the answer, with the answer's vertices first."""
        return draw(self._source, self.certificate, self.status, self.value, self.gap)

    def __repr__(self) -> str:
        listed = f", {len(self.answers)} answers, complete={self.complete}" if self.answers else ""
        return f"Result({self.status}, value={self.value}, bound={self.bound}, groups={brief(self.groups)}{listed})"
