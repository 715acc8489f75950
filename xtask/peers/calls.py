"""Times each call of the package beside what a user would call instead, for `cargo xtask compare`.

Usage: calls.py                         lists the rows
       calls.py BINARY SEED ROW...      prints a line of JSON for each row

Each side of a race runs in a process of its own, so that its memory is its own and it can be stopped.
"""

import json
import multiprocessing
import resource
import signal
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import planted
import scipy.io
import scipy.sparse
from races import RACES, Race

LIMIT = 15


def fastest(call: Callable[[], Any]) -> tuple[float, Any]:
    """The least time of up to fifty calls, of which none starts after half a second."""
    times: list[float] = []
    while len(times) < 50 and sum(times) < 0.5:
        started = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - started)
    return min(times), result


def apart(runner: str, call: Callable[[], Any], judge: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
    def work() -> None:
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        signal.alarm(LIMIT)
        seconds, result = fastest(call)
        signal.alarm(0)
        kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
        sender.send({"seconds": seconds, "finished": True, "megabytes": kilobytes // 977, **judge(result)})

    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join()
    if child.exitcode == -signal.SIGALRM:
        return {"runner": runner, "seconds": LIMIT, "finished": False, "megabytes": 0}
    if child.exitcode:
        sys.exit(f"{runner} failed")
    return {"runner": runner, **receiver.recv()}


def in_shell(binary: str, race: Race) -> float:
    """The whole process, from a file."""
    with tempfile.TemporaryDirectory() as folder:
        if scipy.sparse.issparse(race.data):
            scipy.io.mmwrite(path := Path(folder, "data.mtx"), race.data.astype(int))
        else:
            np.save(path := Path(folder, "data.npy"), race.data)
        command, *options = race.shell.split()
        arguments = [binary, command, str(path), "--quiet", *options]
        return fastest(lambda: subprocess.run(arguments, cwd=folder, stdout=subprocess.DEVNULL, check=True))[0]


def run(binary: str, name: str, race: Race) -> dict[str, Any]:
    def judge(result: Any) -> dict[str, Any]:
        certificate = getattr(result, "certificate_", getattr(result, "certificate", None))
        verify = certificate and fastest(lambda: planted.verify(race.data, certificate))[0]
        return {"value": race.own(result), "verify": verify}

    ours = apart("planted", race.ours, judge)
    peer = apart(race.runner, race.peer, lambda answer: {"value": race.worth(answer)})
    seconds = {
        "verify_seconds": ours.pop("verify", None),
        "shell_seconds": race.shell and in_shell(binary, race) or None,
    }
    return {"name": name, "ours": ours, "peers": [peer], **seconds}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if not sys.argv[1:]:
        print(*RACES, sep="\n")
    for row in sys.argv[3:]:
        print(json.dumps(run(sys.argv[1], row, RACES[row](int(sys.argv[2])))), flush=True)
