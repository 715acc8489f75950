"""Turns a modelling tool's conic program into the library's, by whichever of two roads is cheaper.

    primal   minimise cᵀx    subject to  Ax + s = b,   s in the cones
    dual     maximise −bᵀz   subject to  Aᵀz + c = 0,  z in the dual cones

The library takes equations on variables in cones, and its Schur matrix has a row for each equation.
The dual has that form already, with an equation for each x. The primal has one for each row of A,
less the rows that only say that some x is an entry of s.
"""

import json
import time
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from . import _native
from ._checks import Reals, finite
from ._equations import Equations, Limits, entries
from ._watch import Watch

FEWEST_ROUNDS, ENTRIES_PER_VARIABLE = 4, 30


@dataclass
class ConicProgram:
    c: Reals
    A: Any
    b: Reals
    # In this many rows, which come first, s is 0. The cones cover the others.
    equations: int
    cones: list[dict[str, int]]

    def solve(self, form: str, method: str | None, limits: Limits, watch: Watch) -> dict[str, Any]:
        """The library's outcome, with `x`, `z` and `status` put in terms of the primal."""
        self.A = entries("the constraints", self.A).tocsr()
        rounds = self._first_order_rounds() if method in (None, "auto") and form != "dual" else 0
        if method == "first-order" or rounds < FEWEST_ROUNDS:
            return self._solve_by(
                "primal" if method == "first-order" else form, method or "interior-point", limits, watch
            )
        started, share = time.monotonic(), min(rounds, 10 * limits.max_iterations)
        first = self._solve_by("primal", "first-order", Limits(limits.tolerance, share, limits.time_limit), watch)
        if first["status"] == "optimal" or first["stopped_by"] in ("time_limit", "interrupt"):
            return first
        if limits.time_limit is not None:
            limits.time_limit = max(0, limits.time_limit - (time.monotonic() - started))
        try:
            return self._solve_by(form, method or "interior-point", limits, watch)
        except MemoryError:
            return first

    def _first_order_rounds(self) -> int:
        """The rounds that take about a third of the interior-point method's time, if the variables are one matrix."""
        orders = [cone.get("semidefinite", 0) for cone in self.cones if "nonnegative" not in cone]
        size = sum(order * (order + 1) // 2 for order in orders)
        is_matrix = len(orders) == 1 and (self._bare_variables()[0] >= len(self.b) - size).sum() == size == len(self.c)
        # Long rows would slow its sweeps.
        is_sparse = self.A.nnz <= ENTRIES_PER_VARIABLE * size
        return (min(len(self.b) - size, size) // orders[0]) ** 3 // 600 if is_matrix and is_sparse else 0

    def _solve_by(self, form: str, method: str, limits: Limits, watch: Watch) -> dict[str, Any]:
        rows, columns = self._bare_variables()
        if form == "auto":
            form = "primal" if len(self.b) - len(rows) < len(self.c) else "dual"

        def run(free: int, c: Reals, A: Any, b: Reals) -> dict[str, Any]:
            cones = json.dumps([{"free": free}] * (free > 0) + self.cones)
            objective = np.ascontiguousarray(finite("the objective", c, 1))
            return _native.solve_program(
                cones, objective, Equations.of(A, b, len(c)), json.dumps(method), limits, watch
            )

        if form == "dual":
            outcome = run(self.equations, self.b, self.A.T, -self.c)
            x, z, no_x, no_z = outcome["y"], outcome["x"], "dual_infeasible", "primal_infeasible"
        else:
            outcome, x, z = self._solve_primal(rows, columns, run)
            no_x, no_z = "primal_infeasible", "dual_infeasible"
        status = {no_x: "infeasible", no_z: "unbounded"}.get(outcome["status"], outcome["status"])
        if status == "unbounded" and self.c.any():
            # A ray makes the primal unbounded only if it has a point at all.
            bare = ConicProgram(np.zeros_like(self.c), self.A, self.b, self.equations, self.cones)
            if (feasibility := bare._solve_by(form, method, limits, watch))["status"] == "infeasible":
                return feasibility
            if feasibility["status"] == "stopped":
                status = "infeasible_or_unbounded"
        return outcome | {"x": x, "z": z, "status": status, "form": form}

    def _bare_variables(self) -> tuple[Any, Any]:
        """Rows in the cones that have one entry, and their columns, with no column twice."""
        rows = np.flatnonzero(np.diff(self.A.indptr) == 1)
        # A bound other than 0 would become the origin of its variable, and a distant one would drown the other rows.
        bounds_end = self.equations + sum(cone.get("nonnegative", 0) for cone in self.cones)
        rows = rows[(rows >= bounds_end) | (self.b[rows] == 0)]
        # The last rows are the semidefinite ones, which are the most worth keeping out of the equations.
        rows = rows[rows >= self.equations][::-1]
        columns, first = np.unique(self.A.indices[self.A.indptr[rows]], return_index=True)
        return rows[first], columns

    def _solve_primal(self, rows: Any, columns: Any, run: Any) -> tuple[dict[str, Any], Reals, Reals]:
        """The variables v are the other x, which are free, and then s. With them, x = origin + Tv."""
        (height, width), pivots = self.A.shape, self.A.data[self.A.indptr[rows]]
        free, kept = np.setdiff1d(np.arange(width), columns), np.setdiff1d(np.arange(height), rows)
        shift = len(free) - self.equations
        origin = np.zeros(width)
        origin[columns] = self.b[rows] / pivots
        places = np.r_[free, columns], np.r_[np.arange(len(free)), rows + shift]
        T = sp.csr_array((np.r_[np.ones(len(free)), -1 / pivots], places), shape=(width, height + shift))
        in_cones = np.arange(self.equations, height)
        slack = sp.csr_array((np.ones(len(in_cones)), (in_cones, in_cones + shift)), shape=(height, height + shift))
        outcome = run(len(free), T.T @ self.c, self.A[kept] @ T + slack[kept], (self.b - self.A @ origin)[kept])
        z = np.r_[-outcome["y"][: self.equations], outcome["z"][len(free) :]]
        return outcome, origin + T @ outcome["x"], z
