"""Whether groups can be relied on, and what their constraints cost."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._certificate import Certificate
from ._checks import real
from ._partition import Labels, labels_for
from ._plot import Plot
from ._result import Groups, by_name
from ._solve import Solving, record_of
from ._sources import Source


@dataclass(frozen=True, eq=False)
class Rival:
    """A nearly best answer. It has `moved` items or, for communities, differs on `pairs`."""

    value: float
    moved: int | None
    pairs: int | None
    labels: Labels = field(repr=False)
    groups: Groups = field(repr=False)


@dataclass(frozen=True, repr=False, eq=False)
class Stability:
    """How far the answers within `slack` of one can be from it. Printed, it says so in a sentence.

    Attributes
    ----------
    moved_at_most, pairs_at_most : int or None
        The proved count of the items that move or, for communities, of the pairs that differ, if there is one.
    stable : bool
        Whether that count is at most a tenth of all, and at most half of the smallest group.
    rival : Rival or None
        The most different answer that was found within the slack.
    seen_to_move : array of int
        The rows that some answer within the slack was seen to move. This is not proved, and others may move too.
    certificate : Certificate
        The answer's own, with the proved count.
    """

    slack: float
    moved_at_most: int | None
    pairs_at_most: int | None
    stable: bool
    rival: Rival | None
    seen_to_move: NDArray[np.intp]
    certificate: Certificate
    _text: str
    _svg: str

    def plot(self) -> Plot:
        """The proved count and the rivals' against the slack."""
        return Plot(self._svg)

    def __repr__(self) -> str:
        return self._text


def stability(source: Source, certificate: Certificate, slack: float, solving: Solving) -> Stability:
    with solving.watch() as watch:
        it = record_of(*_native.stability(source, certificate._proof, real("slack", slack, 0, 1), solving, watch))
    if rival := it["rival"]:
        groups = (
            labels_for(rival["groups"], source),
            by_name(rival["groups"], source.names if source.matrix is None else None),
        )
        rival = Rival(rival["value"], rival.get("moved"), rival.get("pairs"), *groups)
    counts, seen = (it.get("moved_at_most"), it.get("pairs_at_most")), np.sort(source.rows(it["seen_to_move"]))
    return Stability(it["slack"], *counts, it["stable"], rival, seen, it["certificate"], it["text"], it["svg"])


class ConstraintCost(NamedTuple):
    """The proved least and most that sizes and links cost, in the objective's units, and that in words."""

    least: float
    most: float
    text: str


def cost_of_constraints(source: Source, certificate: Certificate, value: float, solving: Solving) -> ConstraintCost:
    with solving.watch() as watch:
        (least, most), text = _native.constraint_cost(source, certificate._proof, value, solving, watch)
    return ConstraintCost(least, most, text)
