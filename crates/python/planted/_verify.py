"""Checks a certificate against data."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from . import _native, _networks
from ._certificate import Certificate, FilePath
from ._checks import is_from, real, whole
from ._native import InvalidCertificate
from ._result import Groups, brief, by_name, plain
from ._sources import Names, Object, row_weights
from ._watch import Watch

Checked = tuple[str, float, float, float | None, bool]
Told = tuple[str, list[str], list[str]]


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
    input : str
        What the data were read as.
    selections, notes : list of str
        The choices by which the certificate had them read, and what that passed over. Check these too.
    """

    status: str
    value: int | float
    bound: int | float
    gap: float | None
    groups: Groups
    complete: bool
    problem: dict[str, Any]
    input: str
    selections: list[str]
    notes: list[str]

    def __repr__(self) -> str:
        read = f", read {', '.join(self.selections)}" if self.selections else ""
        return f"Verdict({self.status}, value={self.value}, bound={self.bound}, groups={brief(self.groups)}{read})"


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

    def verdict(checked: Checked, told: Told, names: Names, right_names: Names) -> Verdict:
        status, value, bound, gap, complete = checked
        groups = by_name(proof.groups(), names, right_names, problem["name"] == "biclique")
        if problem["name"] not in ("cluster", "segment"):
            value, bound = plain(value), plain(bound)
        return Verdict(status, value, bound, gap, groups, complete, problem, *told)

    if isinstance(data, str | os.PathLike):
        if weight is not None or sample_weight is not None:
            raise ValueError("weights are for data in memory; a file brings its own")
        open(data, "rb").close()  # Python words a missing file best.
        return verdict(*_native.verify_file(data, proof, terms, Watch(n_jobs)))
    for given in _objects(data, statement, sample_weight, weight, left):
        if found := _native.verify(given, proof, terms, Watch(n_jobs)):
            checked, told, read = found
            return verdict(checked, told, *given.names(read, problem["name"] == "biclique"))
    raise InvalidCertificate(
        "the certificate is about other data. They must be equal to the last digit, with any weights; "
        "pandas reads every digit only with float_precision='round_trip'"
    )


def _objects(data: Any, statement: Any, sample_weight: Any, weight: Any, left: Any) -> Iterator[Object]:
    """Describes `data`, and then the numeric columns of a frame that has others too."""
    name, may_pack = statement["problem"]["name"], (statement["reading"] or {}).get("min_weight") is None
    if name == "segment":
        raise ValueError("a segmentation is verified against the picture's file, so pass its path")
    if name != "cluster":
        yield _networks.bipartite(data, left, may_pack) if name == "biclique" else _networks.simple(data, weight, may_pack)
        return
    tables = [data]
    if is_from("pandas", "DataFrame", data) and 0 < (numeric := data.select_dtypes("number")).shape[1] < data.shape[1]:
        tables.append(numeric)
    for table in tables:
        try:
            given = _networks.similarities(table)
        except ValueError:
            if table is tables[-1]:
                raise
            continue
        yield replace(given, weights=None if sample_weight is None else row_weights(sample_weight, given.shape[0]))
