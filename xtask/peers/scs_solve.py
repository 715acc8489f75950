"""Solves one relaxation with SCS to 1e-6, for `cargo xtask compare`.

Usage: scs_solve.py theta|mean-weight|kmeans SCORES K SECONDS

It maximises <S, X> over semidefinite X with trace K. SCORES holds the square
matrix S as little-endian doubles, with NaN where X must be zero. The two
clustering relaxations add X >= 0, and Xe <= e or Xe = e.
"""

import json
import math
import sys

import numpy as np
import scs
from scipy import sparse


def main(relaxation: str, path: str, k: int, seconds: float) -> None:
    numbers = np.fromfile(path, dtype="<f8")
    n = math.isqrt(numbers.size)

    # SCS stacks one triangle of a matrix, with sqrt(2) on the off-diagonal entries.
    i, j = np.triu_indices(n)
    scores = numbers.reshape(n, n)[i, j]
    free = ~np.isnan(scores)
    stacked = sparse.eye_array(free.size, format="csc")[:, np.flatnonzero(free)]
    i, j, scores = i[free], j[free], scores[free]
    off = i != j
    variables = np.arange(i.size)

    rows = [sparse.csc_array((~off).astype(float)[np.newaxis])]
    rhs = [float(k)]
    equalities = 1
    if relaxation != "theta":
        share = np.where(off, math.sqrt(0.5), 0.5)
        halves = [sparse.csc_array((share, (ends, variables)), shape=(n, i.size)) for ends in (i, j)]
        rows += [halves[0] + halves[1], -stacked[np.flatnonzero(off), :]]
        rhs += [1.0] * n + [0.0] * int(off.sum())
        equalities += n if relaxation == "kmeans" else 0

    data = {
        "A": sparse.vstack([*rows, -stacked], format="csc"),
        "b": np.concatenate([rhs, np.zeros(free.size)]),
        "c": -scores * np.where(off, math.sqrt(2), 1.0),
    }
    cone = {"z": equalities, "l": len(rhs) - equalities, "s": [n]}
    solver = scs.SCS(data, cone, eps_abs=1e-6, eps_rel=1e-6, time_limit_secs=seconds, verbose=False)
    info = solver.solve()["info"]
    solved = info["status"] == "solved"
    outcome = {
        "solved": solved,
        "seconds": (info["setup_time"] + info["solve_time"]) / 1000,
        "objective": -info["pobj"] if solved else 0.0,
    }
    print(json.dumps(outcome))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]), float(sys.argv[4]))
