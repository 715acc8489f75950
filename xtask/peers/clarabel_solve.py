"""Solves an SDPA sparse file with Clarabel, for `cargo xtask compare`.

Usage: clarabel_solve.py PROBLEM SECONDS

It prints the solver's own time, without Python's start or the reading. The solver
runs in a child process, which is ended after SECONDS, since one step of a large
block can outlast any limit that Clarabel is given.
"""

import json
import math
import multiprocessing
import re
import resource
import sys
import time
from multiprocessing.connection import Connection

import clarabel
import numpy as np
from scipy import sparse

MOST_BYTES = 8 << 30


def read(path: str) -> tuple[np.ndarray, sparse.csc_matrix, np.ndarray, list[object]]:
    """The c, A, b and cones of: minimise c'x subject to b - Ax in the cones."""
    with open(path, encoding="utf-8") as file:
        lines = [re.sub(r"[,{}()]", " ", line).split() for line in file]
    lines = [line for line in lines if line and line[0][0] not in '"*']
    count, blocks = int(lines[0][0]), int(lines[1][0])
    sizes = np.array(lines[2][:blocks], dtype=int)
    entries = np.array(lines[4:], dtype=float)
    matrix, block, row, column = entries[:, :4].astype(int).T

    # Clarabel stacks the columns of an upper triangle, with sqrt(2) off the diagonal.
    starts = np.cumsum([0, *np.where(sizes > 0, sizes * (sizes + 1) // 2, -sizes)])
    i, j = np.minimum(row, column) - 1, np.maximum(row, column) - 1
    place = starts[block - 1] + np.where(sizes[block - 1] > 0, j * (j + 1) // 2 + i, i)
    values = -entries[:, 4] * np.where(i == j, 1.0, math.sqrt(2))
    data = sparse.csc_matrix((values, (place, matrix)), shape=(starts[-1], count + 1))
    cones = [
        clarabel.PSDTriangleConeT(size) if size > 0 else clarabel.NonnegativeConeT(-size) for size in sizes.tolist()
    ]
    c = np.array(lines[3][:count], dtype=float)
    return c, data[:, 1:], data[:, 0].toarray().ravel(), cones


def solve(path: str, parent: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    c, a, b, cones = read(path)
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    no_quadratic = sparse.csc_matrix((c.size, c.size))
    # The first solve loads LAPACK, which is no part of the race.
    one = sparse.csc_matrix(np.ones((3, 1)))
    tiny = (one[:1] * 0, np.zeros(1), one, np.ones(3), [clarabel.PSDTriangleConeT(2)])
    clarabel.DefaultSolver(*tiny, settings).solve()
    parent.send("ready")
    started = time.perf_counter()
    solution = clarabel.DefaultSolver(no_quadratic, c, a, b, cones, settings).solve()
    parent.send((time.perf_counter() - started, solution.obj_val))


def main(path: str, cap: float) -> None:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.Process(target=solve, args=(path, sender))
    child.start()
    sender.close()
    receiver.recv()
    finished = receiver.poll(cap)
    try:
        seconds, objective = receiver.recv() if finished else (cap, math.nan)
    except EOFError:
        # It ran out of memory.
        seconds, objective = cap, math.nan
    child.kill()
    known = objective if math.isfinite(objective) else None
    print(json.dumps({"finished": finished, "seconds": seconds, "objective": known}))


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
