"""What clusterings and communities share: links on the way in, and labels on the way out."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._certificate import Certificate
from ._checks import Indices, whole
from ._sources import Source

Labels = NDArray[np.int32]


class InfeasibleError(ValueError):
    """No clustering meets the constraints. The message names the conflict, and `certificate` proves it."""

    certificate: Certificate


def labels_of(record: dict[str, Any], source: Source) -> Labels:
    """Each row's group, or -1. If there is no answer, this raises the reason."""
    if record["status"] == "infeasible":
        error = InfeasibleError(f"no clustering meets the constraints: {record['conflict']}")
        error.certificate = record["certificate"]
        raise error
    return labels_for(record["groups"], source)


def labels_for(groups: list[Indices], source: Source) -> Labels:
    labels = np.full(source.shape[0], -1, np.int32)
    labels[source.rows(np.concatenate(groups))] = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    return labels


def links(source: Source, must_link: Any, cannot_link: Any) -> dict[str, list[list[int]]]:
    return {"together": _pairs("must_link", must_link, source), "apart": _pairs("cannot_link", cannot_link, source)}


def _pairs(name: str, links: Any, source: Source) -> list[list[int]]:
    """Pairs of rows by position, or of a graph's vertices by name."""
    if links is None:
        return []
    numbers: dict[Hashable, int] | None = None
    if source.places is not None and source.names is not None:
        numbers = {vertex: number for number, vertex in enumerate(source.names)}

    def item(end: Any) -> int:
        if numbers is None:
            return whole(f"a row in {name}", end, 0, source.shape[0] - 1)
        if end not in numbers:
            raise ValueError(f"{name} names {end!r}, which is no vertex")
        return numbers[end]

    try:
        pairs = [[item(end) for end in pair] for pair in (links.to_numpy() if hasattr(links, "columns") else links)]
    except TypeError:
        pairs = [[]]
    if any(len(pair) != 2 for pair in pairs):
        raise ValueError(f"{name} must be a list of pairs, such as [(0, 1), (4, 7)]")
    return pairs
