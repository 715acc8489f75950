"""Seeded instances with a planted answer. A seed gives the same instance as `planted generate` does.

A generator of graphs returns an adjacency matrix and the planted groups. The others return the data
and a label for each item, which is -1 outside the groups. Under heavy noise the planted answer need
not be the best one.

>>> G, [hidden] = planted.generate.clique(200, 30, seed=1)
>>> planted.max_clique(G).groups == [hidden]
True
"""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._checks import Indices, Reals, labelled, one_of, real, whole
from ._watch import Watch

__all__ = [
    "balls",
    "biclique",
    "biclusters",
    "blobs",
    "clique",
    "communities",
    "disjoint_cliques",
    "image",
    "power_law",
    "ring",
    "similarities",
]

Graph = tuple[NDArray[np.bool_], list[list[int]]]
Labelled = tuple[Reals, NDArray[np.int32]]


def _make(kind: str, seed: int, *parameters: object) -> tuple[NDArray[Any], list[Indices]]:
    return _native.generate(json.dumps({kind: parameters}), whole("seed", seed, 0, 2**64 - 1), Watch())


def _graph(kind: str, seed: int, *parameters: object) -> tuple[NDArray[Any], list[list[int]]]:
    instance, groups = _make(kind, seed, *parameters)
    return instance, [group.tolist() for group in groups]


def _labelled(kind: str, seed: int, *parameters: object) -> tuple[NDArray[Any], NDArray[np.int32]]:
    instance, groups = _make(kind, seed, *parameters)
    return instance, labelled(groups, len(instance))


def _sizes(name: str, sizes: Sequence[int], count: int | None = None) -> list[int]:
    if np.ndim(sizes) != 1 or count not in (None, len(sizes)):
        raise ValueError(f"{name} must be a list of {count or 'some'} whole numbers, not {sizes!r}")
    return [whole(f"each of {name}", size) for size in sizes]


def _noise(density: float, adversary: tuple[str, int, float] | None) -> object:
    if adversary is None:
        return real("density", density)
    attack, edges, overlap = adversary
    return one_of("the attack", attack, ["rival", "decoys"]), whole("edges", edges), real("overlap", overlap)


def clique(
    vertices: int, size: int, density: float = 0.5, *, adversary: tuple[str, int, float] | None = None, seed: int = 0
) -> Graph:
    """A clique of `size` in a graph where every other pair is an edge with probability `density`.

    An `adversary` places the other edges instead. It is the attack, "rival" or "decoys", the number of
    edges, and the largest share of the clique that a vertex outside it is joined to.
    """
    others = whole("vertices", vertices) - whole("size", size, 0, vertices)
    return disjoint_cliques([size], others, density, adversary=adversary, seed=seed)


def disjoint_cliques(
    sizes: Sequence[int],
    outliers: int = 0,
    density: float = 0.5,
    *,
    adversary: tuple[str, int, float] | None = None,
    seed: int = 0,
) -> Graph:
    """Cliques of these sizes, and `outliers` further vertices, with the noise of `clique`."""
    noise = _noise(density, adversary)
    return _graph("disjoint_cliques", seed, _sizes("sizes", sizes), whole("outliers", outliers), noise)


def biclique(
    shape: Sequence[int],
    size: Sequence[int],
    density: float = 0.5,
    *,
    adversary: tuple[str, int, float] | None = None,
    seed: int = 0,
) -> Graph:
    """A 0/1 matrix of this shape with a block of ones of this size, and the noise of `clique`."""
    return _graph("biclique", seed, _sizes("shape", shape, 2), _sizes("size", size, 2), _noise(density, adversary))


def biclusters(
    shape: Sequence[int], k: int, size: Sequence[int], noise: float = 0.5, *, seed: int = 0
) -> tuple[Reals, NDArray[np.int32], NDArray[np.int32]]:
    """A table with `k` blocks of ones of this size, under Gaussian noise; then its rows' labels, and its columns'."""
    blocks = whole("k", k), _sizes("size", size, 2), real("noise", noise)
    table, groups = _make("biclusters", seed, _sizes("shape", shape, 2), *blocks)
    return table, labelled(groups[::2], len(table)), labelled(groups[1::2], table.shape[1])


def power_law(vertices: int, edges: int, size: int, exponent: float = 2.5, *, seed: int = 0) -> tuple[Any, Any]:
    """A clique of `size` in a large graph with heavy-tailed degrees, as a scipy sparse matrix."""
    counts = whole("vertices", vertices), whole("edges", edges)
    return _sparse(vertices, *_graph("power_law", seed, *counts, real("exponent", exponent), whole("size", size)))


def communities(sizes: Sequence[int], inside: float, between: float, *, seed: int = 0) -> tuple[Any, Any]:
    """The stochastic block model, with these probabilities of an edge, as a scipy sparse matrix."""
    densities = real("inside", inside), real("between", between)
    return _sparse(sum(sizes), *_graph("communities", seed, _sizes("sizes", sizes), *densities))


def _sparse(order: int, ends: NDArray[Any], groups: list[list[int]]) -> tuple[Any, Any]:
    from scipy.sparse import csr_array

    arcs = ends.astype(np.int64), ends.reshape(-1, 2)[:, ::-1].ravel().astype(np.int64)
    return csr_array((np.ones(len(ends), bool), arcs), shape=(order, order)), groups


def similarities(
    sizes: Sequence[int],
    outliers: int = 0,
    alpha: float = 0.65,
    beta: float = 0.3,
    law: str = "averaged",
    *,
    seed: int = 0,
) -> Labelled:
    """A symmetric matrix whose mean is `alpha` within the groups and `beta` elsewhere.

    The entries' `law` is "uniform", "averaged" (uniform, averaged with the transpose) or "bernoulli".
    """
    weights = real("alpha", alpha), real("beta", beta), one_of("law", law, ["averaged", "uniform", "bernoulli"])
    return _labelled("similarities", seed, _sizes("sizes", sizes), whole("outliers", outliers), *weights)


def balls(sizes: Sequence[int], dimension: int = 2, separation: float = 10, *, seed: int = 0) -> Labelled:
    """Points uniform in balls of radius 1, whose nearest centres are `separation` apart."""
    layout = whole("dimension", dimension), real("separation", separation)
    return _labelled("balls", seed, _sizes("sizes", sizes), *layout)


def blobs(sizes: Sequence[int], dimension: int = 2, separation: float = 10, *, seed: int = 0) -> Labelled:
    """Points from Gaussians of variance 1, whose nearest centres are `separation` apart."""
    layout = whole("dimension", dimension), real("separation", separation)
    return _labelled("blobs", seed, _sizes("sizes", sizes), *layout)


def ring(inner: int = 50, outer: int = 100, *, seed: int = 0) -> Labelled:
    """Points in the unit disc, and points in a ring around it."""
    return _labelled("ring", seed, whole("inner", inner), whole("outer", outer))


def image(
    width: int = 30, height: int = 30, noise: float = 0.05, *, seed: int = 0
) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """A noisy grey picture of three regions, and the region of each pixel."""
    pixels, labels = _labelled("image", seed, whole("width", width), whole("height", height), real("noise", noise))
    return pixels.reshape(height, width), labels.reshape(height, width)
