"""The threads, the progress line and Ctrl-C of a call into the library."""

import math
import os
import sys
import time
import warnings

from ._checks import whole

# A second Ctrl-C within this many seconds is raised, so that a loop of many solves can be left.
DOUBLE_PRESS = 0.5


class Watch:
    """A context for one call. With `keeps_best`, Ctrl-C ends the call but is not raised."""

    _last_press = -math.inf

    def __init__(self, n_jobs: object = None, verbose: object = False, keeps_best: bool = False) -> None:
        jobs = -1 if n_jobs is None else whole("n_jobs", n_jobs, -1024, 1024)
        if jobs == 0:
            raise ValueError("n_jobs must not be 0; pass None for every core")
        # To the library 0 means every core. As in joblib, -2 means all but one.
        self.threads = 0 if jobs == -1 else jobs if jobs > 0 else max(1, (os.cpu_count() or 1) + 1 + jobs)
        self.verbose = bool(verbose)
        self._keeps_best = keeps_best
        self._is_interrupted = False
        self._width = 0

    def show(self, line: str) -> None:
        # A notebook, like a terminal, draws over a line after a carriage return.
        if self.verbose:
            print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = max(self._width, len(line))

    def absorbs(self, error: BaseException) -> bool:
        if not (self._keeps_best and isinstance(error, KeyboardInterrupt)):
            return False
        earlier, Watch._last_press = Watch._last_press, time.monotonic()
        self._is_interrupted = not self._is_interrupted and Watch._last_press - earlier > DOUBLE_PRESS
        return self._is_interrupted

    def __enter__(self) -> "Watch":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._width:
            print(file=sys.stderr, flush=True)
        if self._is_interrupted and kind is TimeoutError:
            raise KeyboardInterrupt from None  # There was no answer yet to keep.
        if self._is_interrupted and kind is None:
            message = "interrupted, so this is the best answer so far; press Ctrl-C twice to raise KeyboardInterrupt"
            warnings.warn(message, stacklevel=2)
