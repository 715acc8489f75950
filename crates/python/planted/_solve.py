"""The one call that every graph function and estimator makes."""

import json
from dataclasses import dataclass
from typing import Any

from . import _checks, _native
from ._certificate import Certificate
from ._sources import Source
from ._watch import Watch

Problem = dict[str, Any]
Posed = tuple[Source, Problem]
# What every result has.
OUTCOME = ("value", "bound", "gap", "status", "stopped_by", "notes", "certificate")


@dataclass
class Solving:
    """The options of a solve. They come as the caller gave them, and leave as the library takes them."""

    time_limit: Any = 60
    prove: Any = True
    random_state: Any = 0
    n_jobs: Any = None
    verbose: Any = False
    method: Any = "auto"
    gap: Any = 1e-4
    size: Any = None
    max_answers: Any = None
    top: Any = None
    start: _checks.Reals | None = None
    # Groups to audit.
    given: list[_checks.Indices] | None = None
    clean_up: bool = False
    silhouette: bool = False
    # The seconds that a `time_limit` of "auto" allows.
    longest: float = 60

    def __post_init__(self) -> None:
        self.ends_when_stalled = _checks.is_auto(self.time_limit)
        self.time_limit = self.longest if self.ends_when_stalled else self.time_limit
        self.time_limit, self.gap = _checks.seconds(self.time_limit), _checks.real("gap", self.gap, 0, 1)
        self.prove, self.method, self.seed = bool(self.prove), str(self.method), _checks.seed(self.random_state)
        self.size = _checks.whole_or_none("size", self.size, 1)
        self.max_answers = _checks.whole_or_none("max_answers", self.max_answers, 1)
        self.top = _checks.whole_or_none("top", self.top, 1)
        if self.top and self.max_answers:
            raise ValueError("pass either all=True or top, not both")

    def watch(self) -> Watch:
        return Watch(self.n_jobs, self.verbose, keeps_best=True)


def solve(posed: Posed, solving: Solving) -> dict[str, Any]:
    """The record that the command prints as JSON, with arrays for its lists of items, and a `certificate`."""
    source, problem = posed
    with solving.watch() as watch:
        record = record_of(*_native.solve(source, json.dumps(problem), solving, watch))
        if watch.verbose:
            watch.show("{status}: value {value}, bound {bound}".format_map(record))
    record["notes"][:0] = [] if source.data is None else source.data.notes
    return record


def record_of(text: str, lists: list[_checks.Indices], proof: _native.Proof) -> dict[str, Any]:
    record: dict[str, Any] = json.loads(text, object_hook=lambda it: lists[it["list"]] if "list" in it else it)
    return record | {"certificate": Certificate(proof)}
