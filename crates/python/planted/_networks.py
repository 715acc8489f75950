"""networkx and igraph graphs, and adjacency matrices, described for the library."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from ._checks import Reals, finite, indices, is_from, one_of, real, reals
from ._sources import Object, Source, matrix, read


def is_graph(data: object) -> bool:
    return _is_networkx(data) or is_from("igraph", "Graph", data)


def _is_networkx(data: object) -> bool:
    return is_from("networkx", "Graph", data)


def _attribute(graph: Any, name: str) -> list[Any]:
    """Each vertex's value of an attribute, or None."""
    if _is_networkx(graph):
        return [value for _, value in graph.nodes(data=name)]
    return list(graph.vs[name]) if name in graph.vs.attributes() else [None] * graph.vcount()


def _graph(graph: Any, attribute: str | None = "weight") -> Object:
    if _is_networkx(graph):
        names = list(graph)
        number = {name: v for v, name in enumerate(names)}
        ends = np.fromiter(map(number.__getitem__, chain.from_iterable(graph.edges())), np.uintp)
        weights = [data.get(attribute) for _, _, data in graph.edges(data=True)]
    else:
        names = graph.vs["name"] if graph.is_named() else list(range(graph.vcount()))
        # Names that repeat would not tell the vertices of an answer apart.
        names = names if len(set(names)) == len(names) else list(range(len(names)))
        ends = indices(graph.get_edgelist()).ravel()
        weights = graph.es[attribute] if attribute in graph.es.attributes() else [None] * graph.ecount()
    if attribute not in (None, "weight") and weights and all(weight is None for weight in weights):
        raise ValueError(f"no edge has the attribute {attribute!r}")
    values = reals("the edges' weights", [1 if weight is None else weight for weight in weights], 1)
    edges = indices(ends[::2]), indices(ends[1::2]), values
    return Object((len(names), len(names)), edges=edges, is_directed=graph.is_directed(), rows=names)


def similarities(data: Any, weight: str | None = "weight") -> Object:
    """A matrix, or a graph whose edges weigh their attribute `weight`, or 1."""
    return _graph(data, weight) if is_graph(data) else matrix("X", data)


def simple(data: Any, weight: Any, may_pack: bool) -> Object:
    """A graph or an adjacency matrix, with any weights on its vertices."""
    given = _graph(data) if is_graph(data) else matrix("G", data, True, may_pack)
    return given if weight is None else replace(given, weights=_vertex_weights(weight, data, given))


def _vertex_weights(weight: Any, data: Any, given: Object) -> Reals:
    names = range(given.shape[0]) if given.rows is None else given.rows
    if isinstance(weight, str):
        if not is_graph(data):
            raise ValueError("a matrix has no attributes, so weight must give a number for each vertex")
        attribute, weight = weight, _attribute(data, weight)
        if None in weight:
            raise ValueError(f"the vertex {names[weight.index(None)]!r} has no attribute {attribute!r}")
    elif isinstance(weight, Mapping) or is_from("pandas", "Series", weight):
        try:
            of_rows = finite("weight", [weight[name] for name in names], 1)
        except KeyError as error:
            raise ValueError(f"weight has nothing for the vertex {error}") from None
        return np.append(of_rows, reals("weight", [weight.get(name, np.nan) for name in given.columns or ()], 1))
    weights = finite("weight", weight, 1)
    if len(weights) != len(names):
        raise ValueError(f"weight has {len(weights)} numbers, but the graph has {len(names)} vertices")
    return np.ascontiguousarray(weights)


def bipartite(data: Any, left: Iterable[Hashable] | None, may_pack: bool) -> Object:
    """A graph with the marks of its sides, or a matrix whose rows are the left one."""
    if not is_graph(data):
        if left is not None:
            raise ValueError("left is for graphs; the left side of a matrix is its rows")
        return matrix("B", data, True, may_pack)
    given, marks = _graph(data), _attribute(data, "bipartite" if _is_networkx(data) else "type")
    if left is not None:
        chosen, names = set(left), given.rows or []
        if strangers := chosen.difference(names):
            raise ValueError(f"left names {strangers.pop()!r}, which is no vertex")
        marks = [name not in chosen for name in names]
    # Equal marks, such as 1 and True, get the same text.
    texts = {mark: "" if mark is None else str(mark) for mark in marks}
    return replace(given, sides=[texts[mark] for mark in marks])


def read_graph(
    given: Object, kind: str, min_weight: object, directed: object = None, matching: object = None
) -> Source:
    least = None if min_weight is None else real("min_weight", min_weight, np.finfo(float).min)
    return read(given, kind, min_weight=least, **choices(directed, ("either", "mutual"), matching))


def choices(directed: object, ways: tuple[str, ...], matching: object) -> dict[str, str | None]:
    return {
        "directed": None if directed is None else one_of("directed", directed, ways),
        "matching": None if matching is None else one_of("matching", matching, ("names", "position")),
    }
