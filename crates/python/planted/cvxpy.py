"""A solver for CVXPY, for linear, second-order and semidefinite constraints.

>>> import cvxpy as cp
>>> X = cp.Variable((2, 2), PSD=True)
>>> problem = cp.Problem(cp.Minimize(cp.trace(X)), [X[0, 1] == 1])
>>> round(float(problem.solve(solver=planted.cvxpy.PLANTED())), 5)
2.0
"""

import time
from typing import Any

import cvxpy.settings as keys
import numpy as np
import scipy.sparse as sp
from cvxpy.constraints import ExpCone, PowCone3D
from cvxpy.error import SolverError
from cvxpy.reductions.solution import Solution, failure_solution
from cvxpy.reductions.solvers.conic_solvers.scs_conif import SCS
from cvxpy.reductions.solvers.utilities import extract_dual_value, get_dual_values

from ._checks import finite, one_of
from ._conic import ConicProgram
from ._equations import Limits
from ._watch import Watch

OPTIONS = {
    "tolerance": 1e-8,
    "max_iterations": 100,
    "time_limit": None,
    "algorithm": None,
    "form": "auto",
    "n_jobs": None,
}
ALGORITHMS = ("auto", "interior-point", "first-order", "low-rank")
EXTRA_STATS = ("form", "method", "stopped_by", "relative_error", "errors", "notes")
# A run that rounding ends short of its tolerance is optimal up to the first error, and inaccurate up to the second.
ACCURATE, INACCURATE = 1e-7, 1e-3


class PLANTED(SCS):  # type: ignore[misc]
    """Pass an instance as the `solver` of `Problem.solve`, with any of these options beside it.

    Parameters
    ----------
    tolerance : float, default 1e-8
        What the solver aims at, in the error of each constraint against its own size, and in the gap.
    max_iterations : int, default 100
    time_limit : float, optional
        In seconds. A limit or Ctrl-C gives the status "user_limit", with the best point so far.
    algorithm : {"interior-point", "first-order", "low-rank", "auto"}, optional
        The method; CVXPY keeps the keyword `method` for itself. By default, one matrix with bounds on many of its
        entries gets the first-order method first, and all else the interior-point one. "auto" may choose any.
    form : {"auto", "primal", "dual"}
        Whether the problem or its dual is solved. By default it is the one with the smaller Schur matrix.
    n_jobs : int, optional
    """

    # The cones are laid out as for SCS, and each release of CVXPY has its own way to ask for that.
    SUPPORTED_CONSTRAINTS = tuple(kind for kind in SCS.SUPPORTED_CONSTRAINTS if kind not in (ExpCone, PowCone3D))
    REQUIRES_CONSTR = False
    BOUNDED_VARIABLES = True

    def name(self) -> str:
        return "PLANTED"

    def supports_quad_obj(self) -> bool:
        return False

    def import_solver(self) -> None:
        """The solver came with this module."""

    def cite(self, data: Any) -> str:
        return "@misc{planted, title = {planted}}"

    def solve_via_data(
        self, data: Any, warm_start: bool, verbose: bool, solver_opts: dict[str, Any], solver_cache: Any = None
    ) -> dict[str, Any]:
        started = time.perf_counter()
        options = OPTIONS | {name: value for name, value in solver_opts.items() if name != "use_quad_obj"}
        for name in options:
            one_of("an option of PLANTED", name, OPTIONS)
        sizes = data[self.DIMS]
        A, b, zeros = sp.csr_array(data[keys.A]), data[keys.B], int(sizes.zero)
        # The variables' bounds become the first inequalities, and any inequality that ends in ∞ is dropped.
        G, h = _bounds(data)
        A, b = sp.vstack([A[:zeros], G, A[zeros:]], format="csr"), np.r_[b[:zeros], h, b[zeros:]]
        inequalities = slice(zeros, zeros + len(h) + int(sizes.nonneg))
        is_kept = np.ones(len(b), bool)
        is_kept[inequalities] = b[inequalities] != np.inf
        cones = [{"nonnegative": count}] if (count := int(is_kept[inequalities].sum())) else []
        cones += [{"second_order": int(size)} for size in sizes.soc]
        cones += [{"semidefinite": int(order)} for order in sizes.psd]
        program = ConicProgram(data[keys.C], A[is_kept], finite("the constants", b[is_kept], 1), zeros, cones)
        limits = Limits(options["tolerance"], options["max_iterations"], options["time_limit"])
        with Watch(options["n_jobs"], verbose, keeps_best=True) as watch:
            outcome = program.solve(
                one_of("form", options["form"], ["auto", "primal", "dual"]),
                None if options["algorithm"] is None else one_of("algorithm", options["algorithm"], ALGORITHMS),
                limits,
                watch,
            )
        z = np.zeros(len(b))
        z[is_kept] = outcome["z"]
        outcome["z"] = np.delete(z, slice(zeros, zeros + len(h)))
        return outcome | {"value": data[keys.C] @ outcome["x"], "seconds": time.perf_counter() - started}

    def invert(self, solution: dict[str, Any], inverse_data: Any) -> Any:
        status, equations = _status(solution), inverse_data[self.DIMS].zero
        statistics = {
            keys.SOLVE_TIME: solution["seconds"],
            keys.NUM_ITERS: solution["iterations"],
            keys.EXTRA_STATS: {name: solution[name] for name in EXTRA_STATS},
        }
        extract = getattr(self, "extract_dual_value", extract_dual_value)
        duals = get_dual_values(solution["z"][:equations], extract, inverse_data[self.EQ_CONSTR])
        duals |= get_dual_values(solution["z"][equations:], extract, inverse_data[self.NEQ_CONSTR])
        if status not in keys.SOLUTION_PRESENT:
            # The duals of an infeasible problem are the ray that shows it to be so.
            failure = failure_solution(status, statistics)
            failure.dual_vars = duals if status == keys.INFEASIBLE else {}
            return failure
        value = solution["value"] + inverse_data[keys.OFFSET]
        return Solution(status, value, {inverse_data[self.VAR_ID]: solution["x"]}, duals, statistics)


def _bounds(data: Any) -> tuple[Any, Any]:
    """The bounds on the variables, as Gx ≤ h."""
    count = len(data[keys.C])
    lower, upper, none = data[keys.LOWER_BOUNDS], data[keys.UPPER_BOUNDS], np.full(count, np.inf)
    h = np.r_[none if lower is None else -lower, none if upper is None else upper]
    G = sp.vstack([-sp.eye_array(count), sp.eye_array(count)], format="csr")
    return G, h


def _status(solution: dict[str, Any]) -> Any:
    if solution["status"] in (keys.OPTIMAL, keys.INFEASIBLE, keys.UNBOUNDED, keys.INFEASIBLE_OR_UNBOUNDED):
        return solution["status"]
    # After all the usual steps, a note says better than the limit why nothing was found.
    is_hopeless = solution["notes"] and solution["iterations"] >= OPTIONS["max_iterations"]
    if solution["stopped_by"] in ("time_limit", "interrupt") or (
        solution["stopped_by"] == "iteration_limit" and not is_hopeless
    ):
        return keys.USER_LIMIT
    if solution["status"] == "reduced_accuracy" and solution["relative_error"] <= INACCURATE:
        return keys.OPTIMAL if solution["relative_error"] <= ACCURATE else keys.OPTIMAL_INACCURATE
    # CVXPY would raise the same for the status "solver_error", but without the reason.
    raise SolverError("; ".join(["PLANTED found neither a solution nor a ray", *solution["notes"]]))
