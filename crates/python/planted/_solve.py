"""The one call that every graph function and estimator makes."""

import json
from dataclasses import dataclass
from typing import Any

from . import _checks, _native
from ._certificate import Certificate
from ._sources import Source
from ._watch import Watch


@dataclass(frozen=True)
class Search:
    time_limit: float | None
    gap: float
    seed: int
    prove: bool
    max_answers: int | None
    start: _checks.Reals | None


@dataclass(frozen=True)
class Run:
    """The options that all solves share, as the caller gave them."""

    time_limit: object
    prove: object
    random_state: object
    n_jobs: object
    verbose: object
    gap: object = 1e-4


def solve(
    source: Source,
    problem: dict[str, Any],
    run: Run,
    *,
    max_answers: int | None = None,
    given: list[_checks.Indices] | None = None,
    start: _checks.Reals | None = None,
) -> dict[str, Any]:
    """The library's solution as a dictionary. With `given` groups, it has their `audit` too."""
    time_limit, gap = _checks.seconds(run.time_limit), _checks.real("gap", run.gap, 0, 1)
    search = Search(time_limit, gap, _checks.seed(run.random_state), bool(run.prove), max_answers, start)
    with Watch(run.n_jobs, run.verbose, keeps_best=True) as watch:
        outcome = _native.solve(source, json.dumps(problem), given, search, watch)
        if watch.verbose:
            watch.show("{status}: value {value}, bound {bound}".format_map(outcome))
    outcome["certificate"] = Certificate(outcome.pop("proof"))
    outcome["notes"][:0] = [] if source.data is None else source.data.notes
    return outcome
