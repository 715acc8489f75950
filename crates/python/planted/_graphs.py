"""Cliques, independent sets, bicliques and disjoint cliques."""

from collections.abc import Hashable, Iterable
from typing import Any

from ._checks import whole
from ._networks import bipartite, read_graph, simple
from ._result import Result
from ._solve import Posed, Solving


def pose_clique(
    G: Any,
    weight: Any = None,
    min_weight: Any = None,
    directed: Any = None,
    matching: Any = None,
    complement: bool = False,
) -> Posed:
    source = read_graph(simple(G, weight, min_weight is None), "graph", min_weight, directed, matching)
    return source, {"name": "clique", "complement": complement}


def pose_biclique(B: Any, left: Any = None, min_left: int = 1, min_right: int = 1, min_weight: Any = None) -> Posed:
    source = read_graph(bipartite(B, left, min_weight is None), "bipartite", min_weight)
    return source, {
        "name": "biclique",
        "min_left": whole("min_left", min_left),
        "min_right": whole("min_right", min_right),
    }


def pose_disjoint_cliques(G: Any, k: int, min_weight: Any = None, directed: Any = None, matching: Any = None) -> Posed:
    return pose_clique(G, None, min_weight, directed, matching)[0], {"name": "disjoint-cliques", "k": whole("k", k, 1)}


def max_clique(
    G: Any,
    weight: Any = None,
    *,
    all: bool = False,
    max_answers: int = 1000,
    top: int | None = None,
    min_weight: float | None = None,
    directed: str | None = None,
    matching: str | None = None,
    size: int | None = None,
    method: str = "auto",
    time_limit: float | None = 60,
    prove: bool = True,
    random_state: Any = 0,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Result:
    """The largest set of vertices that are all joined, or with `weight` the heaviest.

    Parameters
    ----------
    G : networkx or igraph graph, sparse matrix, array or data frame
        A graph, or a matrix that is symmetric or a triangle, in which a positive entry is an edge.
    weight : str, mapping or array, optional
        The vertices' weights: an attribute's name, a number for each name, or numbers in the graph's
        own order. They are added exactly, so they are rounded up if their sum would pass 15 digits.
    all : bool
        Whether to list every optimal answer, up to `max_answers`, and prove that there is no other.
    top : int, optional
        Lists so many maximal answers, from the best down, and proves that no other beats the last.
    min_weight : float, optional
        The least entry or edge's `weight` that makes an edge. It must be given if a weight is negative,
        if a graph has an edge of weight 0, or if a matrix of varied numbers has no zeros.
    directed : {"either", "mutual"}, optional
        Whether an arc in either direction makes an edge, or only a pair of them.
    matching : {"names", "position"}, optional
        For a frame whose rows and columns share only some names, whether every name is a vertex, or
        each column stands for the row in its place.
    method : str
        One relaxation or baseline to run alone, by the name that the command's `--method` has.
    size : int, optional
        The size of the clique that a baseline looks for.
    time_limit : float or None
        The seconds after which the best answer and bound so far are returned.
    prove : bool
        If false, a good answer is returned at once, with little or no proof.
    random_state : int
        Seeds the guesses.
    n_jobs : int, optional
        The most threads to use; by default one for each core.
    verbose : bool
        Whether to show a line of progress.

    Examples
    --------
    >>> import networkx as nx
    >>> planted.max_clique(nx.Graph(["ab", "bc", "ca", "cd"]))
    Result(optimal, value=3, bound=3, groups=[['a', 'b', 'c']])
    """
    solving = Solving(
        time_limit,
        prove,
        random_state,
        n_jobs,
        verbose,
        method,
        size=size,
        max_answers=max_answers if all else None,
        top=top,
    )
    return Result._of(pose_clique(G, weight, min_weight, directed, matching), solving)


def max_independent_set(
    G: Any,
    weight: Any = None,
    *,
    all: bool = False,
    max_answers: int = 1000,
    top: int | None = None,
    min_weight: float | None = None,
    directed: str | None = None,
    matching: str | None = None,
    size: int | None = None,
    method: str = "auto",
    time_limit: float | None = 60,
    prove: bool = True,
    random_state: Any = 0,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Result:
    """The largest or heaviest set of vertices of which no two are joined.

    The parameters are those of `max_clique`. An edge from a vertex to itself is ignored.

    >>> import networkx as nx
    >>> planted.max_independent_set(nx.path_graph(5)).groups
    [[0, 2, 4]]
    """
    solving = Solving(
        time_limit,
        prove,
        random_state,
        n_jobs,
        verbose,
        method,
        size=size,
        max_answers=max_answers if all else None,
        top=top,
    )
    return Result._of(pose_clique(G, weight, min_weight, directed, matching, complement=True), solving)


def max_biclique(
    B: Any,
    *,
    left: Iterable[Hashable] | None = None,
    min_left: int = 1,
    min_right: int = 1,
    all: bool = False,
    max_answers: int = 1000,
    top: int | None = None,
    min_weight: float | None = None,
    method: str = "auto",
    time_limit: float | None = 60,
    prove: bool = True,
    random_state: Any = 0,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Result:
    """The complete bipartite subgraph with the most edges. Its `groups` are its left and right sides.

    Parameters
    ----------
    B : networkx or igraph graph, sparse matrix, array or data frame
        A bipartite graph, or a matrix with a row for each left vertex and a column for each right one.
    left : iterable, optional
        A graph's left vertices. By default the sides come from networkx's attribute `bipartite` or
        igraph's `type`. In a component without those, the first vertex is on the left.
    min_left, min_right : int
        The fewest vertices that each side of an answer may have.

    The other parameters are those of `max_clique`.

    Examples
    --------
    >>> planted.max_biclique([[1, 1, 0], [1, 1, 1], [0, 0, 1]])
    Result(optimal, value=4, bound=4, groups=[[0, 1], [0, 1]])
    """
    solving = Solving(
        time_limit, prove, random_state, n_jobs, verbose, method, max_answers=max_answers if all else None, top=top
    )
    return Result._of(pose_biclique(B, left, min_left, min_right, min_weight), solving)


def disjoint_cliques(
    G: Any,
    k: int,
    *,
    min_weight: float | None = None,
    directed: str | None = None,
    matching: str | None = None,
    method: str = "auto",
    time_limit: float | None = 60,
    prove: bool = True,
    random_state: Any = 0,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Result:
    """The `k` disjoint cliques that cover the most vertices.

    The other parameters are those of `max_clique`.

    >>> import networkx as nx
    >>> planted.disjoint_cliques(nx.barbell_graph(3, 1), 2).groups
    [[0, 1, 2], [4, 5, 6]]
    """
    solving = Solving(time_limit, prove, random_state, n_jobs, verbose, method)
    return Result._of(pose_disjoint_cliques(G, k, min_weight, directed, matching), solving)
