import cvxpy as cp
import networkx as nx
import numpy as np
import planted
import pytest
import scipy.sparse as sp
from cvxpy.tests import solver_test_helpers as helpers
from planted.cvxpy import PLANTED

SUITES = [helpers.StandardTestLPs, helpers.StandardTestSOCPs, helpers.StandardTestSDPs]
# The others need integers, or SDPA's multiple precision.
CASES = [
    getattr(suite, name)
    for suite in SUITES
    for name in vars(suite)
    if name.startswith("test_") and "_mi_" not in name and name != "test_lp_7"
]


@pytest.mark.parametrize("form", ["auto", "primal", "dual"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)
def test_cvxpys_own_cases(case, form):
    case(PLANTED(), form=form)


@pytest.mark.parametrize("name", ["test_lp_ineq_constraints", "test_lp_eq_constraints", "test_soc", "test_psd_cone"])
def test_cvxpys_own_rays(name):
    getattr(helpers.StandardTestInfeasibleProblems, name)(PLANTED())


def test_each_program_for_theta_takes_the_smaller_schur_matrix():
    n = 15
    edges, theta = list(nx.cycle_graph(n).edges), n * np.cos(np.pi / n) / (1 + np.cos(np.pi / n))
    X, t, y = cp.Variable((n, n), PSD=True), cp.Variable(), cp.Variable(n)
    pairs = [np.outer(np.eye(n)[u], np.eye(n)[v]) for u, v in edges]
    slack = t * np.eye(n) - 1 + sum(y[e] * (pair + pair.T) for e, pair in enumerate(pairs))
    primal = cp.Problem(cp.Maximize(cp.sum(X)), [cp.trace(X) == 1, *(X[edge] == 0 for edge in edges)])
    for form, problem in [("primal", primal), ("dual", cp.Problem(cp.Minimize(t), [slack >> 0]))]:
        assert problem.solve(solver=PLANTED()) == pytest.approx(theta, abs=1e-6)
        assert (problem.status, problem.solver_stats.extra_stats["form"]) == ("optimal", form)
    assert primal.constraints[0].dual_value == pytest.approx(theta, abs=1e-6)


@pytest.mark.parametrize("form", ["primal", "dual"])
def test_statuses(form):
    x = cp.Variable(2)
    cases = {
        "unbounded": [x[1] >= 0],
        "infeasible": [x[1] >= 1, x[1] <= 0],
        "optimal": [cp.norm(x) <= 1],
    }
    for status, constraints in cases.items():
        problem = cp.Problem(cp.Minimize(x[0]), constraints)
        problem.solve(solver=PLANTED(), form=form)
        assert problem.status == status
    with pytest.warns(UserWarning):
        problem.solve(solver=PLANTED(), form=form, max_iterations=1)
    assert problem.status == "user_limit"
    with pytest.raises(ValueError, match="eps"):
        problem.solve(solver=PLANTED(), eps=1)


@pytest.mark.parametrize("form", ["primal", "dual"])
def test_a_ray_in_the_boundary_of_a_cone_is_found(form):
    x = cp.Variable(2)
    cone = cp.norm(np.array([[-1, 2], [-2, -3]]) @ x) <= x[0] - 2 * x[1] + 2
    problem = cp.Problem(cp.Minimize(-3 * x[0] + x[1]), [cone])
    problem.solve(solver=PLANTED(), form=form)
    assert problem.status == "unbounded"


@pytest.mark.parametrize("form", ["primal", "dual"])
def test_a_weakly_infeasible_program_is_not_solved(form):
    x = cp.Variable()
    problem = cp.Problem(cp.Minimize(0), [cp.bmat([[x, 1], [1, 0]]) >> 0])
    try:
        problem.solve(solver=PLANTED(), form=form)
    except cp.SolverError as error:
        assert "may be infeasible" in str(error)
    else:
        assert problem.status == "infeasible"


@pytest.mark.parametrize("form", ["primal", "dual"])
def test_a_large_number_hides_no_contradiction(form):
    x, y = cp.Variable(), cp.Variable()
    for large in [y >= 1e9, x >= -1e9]:
        problem = cp.Problem(cp.Minimize(x + y), [x >= 2, x <= 1, y >= 0, large])
        problem.solve(solver=PLANTED(), form=form)
        assert problem.status == "infeasible"


@pytest.mark.parametrize("algorithm", ["interior-point", "low-rank"])
def test_the_method_can_be_chosen(algorithm):
    X = cp.Variable((4, 4), PSD=True)
    problem = cp.Problem(cp.Maximize(cp.sum(X)), [cp.diag(X) == 1])
    assert problem.solve(solver=PLANTED(), algorithm=algorithm) == pytest.approx(16)
    assert problem.solver_stats.extra_stats["method"] == algorithm


def test_an_infinite_limit_is_no_constraint():
    x = cp.Variable(2, bounds=[0, None])
    limit = x <= np.array([np.inf, 3])
    assert cp.Problem(cp.Minimize(x[0] - 2 * x[1]), [limit]).solve(solver=PLANTED()) == pytest.approx(-6)
    np.testing.assert_allclose(limit.dual_value, [0, 2], atol=1e-6)


def test_least_squares_agrees_with_numpy():
    random = np.random.default_rng(0)
    A, b, x = random.normal(size=(30, 5)), random.normal(size=30), cp.Variable(5)
    cp.Problem(cp.Minimize(cp.sum_squares(A @ x - b))).solve(solver=PLANTED())
    np.testing.assert_allclose(x.value, np.linalg.lstsq(A, b)[0], atol=1e-4)


def test_a_matrix_of_low_rank_is_recovered():
    random = np.random.default_rng(0)
    hidden = random.normal(size=(30, 2)) @ random.normal(size=(2, 24))
    is_known, A = random.random(hidden.shape) < 0.75, random.normal(size=(420, hidden.size))
    results = [
        planted.complete_matrix(np.where(is_known, hidden, np.nan)),
        planted.complete_matrix(np.ma.masked_array(hidden, ~is_known)),
        planted.complete_matrix(sp.coo_array(hidden * is_known)),
        planted.minimize_nuclear_norm(A, A @ hidden.ravel(), hidden.shape),
    ]
    for result in results:
        assert (result.status, result.rank) == ("converged", 2)
        np.testing.assert_allclose(result.matrix, hidden, atol=1e-4)


def bounded_entries(kind, X, W):
    n = len(W)
    return {
        "clustering": (cp.Maximize(cp.sum(cp.multiply(W, X))), [X >= 0, cp.sum(X, axis=1) <= 1, cp.trace(X) == 3]),
        "k-means": (cp.Minimize(cp.trace((1 - W) @ X)), [X >= 0, cp.sum(X, axis=1) == 1, 2 * cp.trace(X) == 6]),
        "cut": (cp.Maximize(cp.sum(cp.multiply(W - 0.45, X))), [X >= -0.5, cp.diag(X) == 1]),
        "theta": (cp.Maximize(cp.sum(X)), [X[W < 0.35] == 0, X >= 0, cp.trace(X) == 1]),
        "infeasible": (cp.Maximize(cp.sum(X)), [X >= 0, cp.trace(X) == 1, cp.sum(X) >= 2 * n]),
        "unbounded": (cp.Maximize(cp.sum(X)), [X >= 0, X[0, 0] == 1]),
    }[kind]


@pytest.mark.parametrize("kind", ["clustering", "k-means", "cut", "theta", "infeasible", "unbounded"])
def test_bounds_on_a_matrix_go_to_the_first_order_method(kind):
    W = planted.generate.similarities([14] * 3, seed=1)[0]
    X = cp.Variable(W.shape, PSD=True)
    problem = cp.Problem(*bounded_entries(kind, X, W))
    expected = problem.solve(solver=planted.cvxpy.PLANTED(), algorithm="interior-point"), problem.status
    assert (problem.solve(solver=planted.cvxpy.PLANTED()), problem.status) == (pytest.approx(expected[0]), expected[1])
    if problem.status == "optimal":
        assert problem.solver_stats.extra_stats["method"] == "first-order"
        assert max(np.max(it.violation()) for it in problem.constraints) < 1e-7
