"""Checks a certificate against data."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from . import _mixed, _native, _networks
from ._certificate import Certificate, FilePath
from ._checks import is_from, is_path, real, whole
from ._native import Data, InvalidCertificate
from ._result import Groups, brief, by_name
from ._segment import picture
from ._sources import Object, row_weights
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
        Whether the certificate lists optimal answers, and proves that there is no other; or the best few.
    problem : dict
        The problem that all this is about. Check that it is the one you mean.
    input : str
        What the data were read as.
    selections, notes : list of str
        The choices by which the certificate had them read, and what that passed over. Check these too.
    stability : dict or None
        Any claim of stability, which holds too: its `slack`, and `moved_at_most` or `pairs_at_most`.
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
    stability: dict[str, float] | None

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
        The weights of the rows or of the vertices, if the solve had any. For communities and dense sets,
        the edges' attribute.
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
    terms = (
        real("gap", gap, 0, 1),
        None if max_work is None else real("max_work", max_work),
        None if max_memory is None else whole("max_memory", max_memory, 1) << 20,
    )
    check = partial(_native.verify, terms=terms, watch=Watch(n_jobs))
    (status, value, bound, left_open, complete, stable), read, given = about(
        data, certificate, check, sample_weight, weight, left
    )
    problem = certificate.problem
    has_sides = problem["name"] in ("biclique", "bicluster")
    names, right_names = given.names(read, has_sides) if isinstance(given, Object) else read.texts()
    groups = by_name(certificate._proof.groups(), names, right_names, has_sides)
    if problem["name"] not in ("cluster", "segment", "communities", "bicluster"):
        value, bound = (int(x) if x.is_integer() else x for x in (value, bound))
    stability = stable and {
        "slack": stable[0],
        "pairs_at_most" if problem["name"] == "communities" else "moved_at_most": stable[1],
    }
    return Verdict(status, value, bound, left_open, groups, complete, problem, *read.told(), stability)


def about(
    data: Any, certificate: Any, ask: Callable[..., Any], sample_weight: Any, weight: Any, left: Any
) -> tuple[Any, Data, Any]:
    """The reply of `ask` for the reading of `data` that `certificate` is about, that reading, and what was read."""
    if not isinstance(certificate, Certificate):
        raise ValueError(f"certificate must be a Certificate or a path, not {type(certificate).__name__}")
    if (is_file := is_path(data)) and (weight is not None or sample_weight is not None):
        raise ValueError("weights are for data in memory; a file brings its own")
    for given in [data] if is_file else _objects(data, certificate._statement, sample_weight, weight, left):
        read = Data.stated(given, certificate._proof)
        if found := ask(read, certificate._proof):
            return found, read, given
    raise InvalidCertificate(
        "the certificate is about other data. They must be equal to the last digit, with any weights; "
        "pandas reads every digit only with float_precision='round_trip'"
    )


def _objects(data: Any, statement: Any, sample_weight: Any, weight: Any, left: Any) -> Iterator[Object]:
    """Describes `data`, and then the numeric columns of a frame that has others too."""
    name, may_pack = statement["problem"]["name"], (statement["reading"] or {}).get("min_weight") is None
    if name == "segment":
        yield picture(data)
        return
    if name in ("communities", "dense"):
        yield from (_networks.similarities(data, attribute) for attribute in ([weight] if weight else ["weight", None]))
        return
    if name not in ("cluster", "bicluster"):
        yield (
            _networks.bipartite(data, left, may_pack)
            if name == "biclique"
            else _networks.simple(data, weight, may_pack)
        )
        return
    options = statement["problem"].get("options", {})
    if options.get("metric") == "gower":
        data = _mixed.coded(data, {at: {} for at in options.get("categories", ())})
    if "weights" in options and sample_weight is not None:
        if row_weights(sample_weight, len(options["weights"])).tolist() != options["weights"]:
            return
        sample_weight = None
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
