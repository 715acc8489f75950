"""Checks a certificate against data."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from . import _native, _networks, _sources
from ._certificate import Certificate, FilePath
from ._checks import is_from, is_sparse, real, whole
from ._native import InvalidCertificate
from ._result import Groups, brief, by_name, plain
from ._sources import Names, Source
from ._watch import Watch


@dataclass(frozen=True, repr=False)
class Verdict:
    """What a valid certificate proves.

    Attributes
    ----------
    status : {"optimal", "bounded", "infeasible"}
    value, bound : int or float
        What the certificate's answer is worth, and what no answer beats.
    gap : float or None
    groups : list of lists
        The answer that was checked, by name where the data have names.
    complete : bool
        Whether the certificate lists optimal answers, and proves that there is no other.
    problem : dict
        The problem that all this is about. Check that it is the one you mean.
    """

    status: str
    value: int | float
    bound: int | float
    gap: float | None
    groups: Groups
    complete: bool
    problem: dict[str, Any]

    def __repr__(self) -> str:
        return f"Verdict({self.status}, value={self.value}, bound={self.bound}, groups={brief(self.groups)})"


def verify(
    data: Any,
    certificate: Certificate | FilePath,
    *,
    gap: float = 1e-4,
    sample_weight: Any = None,
    weight: Any = None,
    left: Any = None,
    max_work: float | None = None,
    max_memory: int | None = None,
    n_jobs: int | None = None,
) -> Verdict:
    """Checks a certificate without trusting the solver, and raises `InvalidCertificate` if it fails.

    Parameters
    ----------
    data : what was solved, or the path of a file that holds it
    certificate : Certificate, or the path of one
    gap : float
        A real objective is optimal within this share, whatever the solve aimed at.
    sample_weight, weight : optional
        The weights of the rows or of the vertices, if the solve had any.
    left : iterable, optional
        The left vertices of a bipartite graph, if the solve was given them.
    max_work, max_memory : optional
        The most operations of one step, and the most MiB that the proof may hold. By default they
        follow the size of the data, and admit every certificate that `planted` writes.

    Examples
    --------
    >>> square = [[0, 1, 0, 1], [1, 0, 1, 0], [0, 1, 0, 1], [1, 0, 1, 0]]
    >>> planted.verify(square, planted.max_clique(square).certificate).bound
    2
    """
    if isinstance(certificate, str | os.PathLike):
        certificate = Certificate.load(certificate)
    if not isinstance(certificate, Certificate):
        raise ValueError(f"certificate must be a Certificate or a path, not {type(certificate).__name__}")
    proof, statement = certificate._proof, certificate._statement
    terms = (
        real("gap", gap, 0, 1),
        None if max_work is None else real("max_work", max_work),
        None if max_memory is None else whole("max_memory", max_memory, 1) << 20,
    )
    problem = statement["problem"]

    def verdict(checked: tuple[str, float, float, float | None, bool], names: Names, right_names: Names) -> Verdict:
        status, value, bound, gap, complete = checked
        groups = by_name(proof.groups(), names, right_names, problem["name"] == "biclique")
        if problem["name"] not in ("cluster", "segment"):
            value, bound = plain(value), plain(bound)
        return Verdict(status, value, bound, gap, groups, complete, problem)

    if isinstance(data, str | os.PathLike):
        if weight is not None or sample_weight is not None:
            raise ValueError("weights are for data in memory; a file brings its own")
        open(data, "rb").close()  # Python words a missing file best.
        return verdict(*_native.verify_file(data, proof, terms, Watch(n_jobs)))
    errors, is_read = [], False
    for read in _readings(data, statement, sample_weight, weight, left):
        try:
            source = read()
        except ValueError as error:
            errors.append(error)
            continue
        if checked := _native.verify(source, proof, terms, Watch(n_jobs)):
            return verdict(checked, source.names, source.column_names)
        is_read = True
    if not is_read:
        raise errors[0]
    raise InvalidCertificate(
        "the certificate is about other data. They must be equal to the last digit, with any weights; "
        "pandas reads every digit only with float_precision='round_trip'"
    )


def _readings(data: Any, statement: Any, sample_weight: Any, weight: Any, left: Any) -> Iterator[Callable[[], Source]]:
    """The ways to take `data`. The certificate's digest tells which one it is about."""
    name, reading = statement["problem"]["name"], statement["reading"] or {}
    if name == "segment":
        raise ValueError("a segmentation is verified against the picture's file, so pass its path")
    # A file may list the vertices in the graph's own order, and not in that of their names.
    orders = (True, False) if _networks.is_graph(data) else (True,)
    if name == "biclique":
        yield from (partial(_networks.bipartite, data, left, order) for order in orders)
        if _networks.is_graph(data) and left is None:
            yield partial(_networks.bipartite, data, _networks.bipartite(data).column_names)
    elif name != "cluster":
        yield from (partial(_networks.simple, data, weight, order) for order in orders)
    elif _networks.is_graph(data):
        yield from (partial(_networks.similarities, data, order) for order in orders)
    elif reading.get("kind") == "distances" and not is_sparse(data):
        yield partial(_sources.pairwise, data, "distances")
    else:
        as_points, as_matrix = partial(_sources.points, data, sample_weight), partial(_sources.pairwise, data)
        yield from (as_matrix, as_points) if is_sparse(data) else (as_points, as_matrix)
        if is_from("pandas", "DataFrame", data):
            yield partial(_sources.points, data.select_dtypes("number"), sample_weight)
