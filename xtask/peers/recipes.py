"""What a user would write without this package, where no library has it as one call."""

import os
from typing import Any

import cvxpy as cp
import igraph
import numpy as np
import scipy.sparse as sp
from scipy.optimize import LinearConstraint, milp

CORES = os.cpu_count()


def graph(adjacency: Any) -> Any:
    return igraph.Graph(adjacency.shape[0], np.transpose(sp.triu(sp.coo_array(adjacency), 1).nonzero()).tolist())


def cover(cliques: list[Any], order: int, k: int, **options: float) -> Any:
    """HiGHS on the maximal cliques: the k that cover the most vertices or, for k = 0, the largest independent set."""
    count = len(cliques)
    places = np.repeat(np.arange(count), [len(clique) for clique in cliques]), np.concatenate(cliques)
    members = sp.csr_array((np.ones(len(places[0])), places), shape=(count, order))
    if k == 0:
        gains, rows = np.ones(order), [LinearConstraint(members, ub=1)]
    else:
        # A vertex counts only if a chosen clique has it.
        gains = np.r_[np.ones(order), np.zeros(count)]
        covered = sp.hstack([sp.eye_array(order), -members.T])
        rows = [LinearConstraint(covered, ub=0), LinearConstraint(1 - gains, ub=k)]
    return milp(-gains, constraints=rows, integrality=1, bounds=(0, 1), options={"mip_rel_gap": 0, **options})


def biclique(table: Any) -> int:
    """The most edges, from the maximal cliques of the graph in which each side is complete."""
    rows, columns = table.shape
    joined = graph(np.block([[np.ones((rows, rows)), table], [table.T, np.ones((columns, columns))]]))
    lefts = ((sum(v < rows for v in clique), len(clique)) for clique in joined.maximal_cliques())
    return int(max(left * (size - left) for left, size in lefts))


def augmented_lagrangian(M: Any, weight: float, growth: float) -> Any:
    """The inexact method of Lin, Chen and Ma (2010), for robust PCA and, with an infinite weight, for completion."""
    known = ~np.isnan(M)
    M = np.where(known, M, 0)
    norm = np.linalg.norm(M, 2)
    Y, S, penalty = M / max(norm, abs(M).max() / weight), np.zeros_like(M), 1.25 / norm
    while True:
        U, values, V = np.linalg.svd(M - S + Y / penalty, full_matrices=False)
        rank = (values > 1 / penalty).sum()
        L = (U[:, :rank] * (values[:rank] - 1 / penalty)) @ V[:rank]
        rest = M - L + Y / penalty
        S = np.where(known, np.sign(rest) * np.maximum(abs(rest) - weight / penalty, 0), rest)
        Y, penalty = Y + penalty * (M - L - S), growth * penalty
        if np.linalg.norm(M - L - S) < 1e-7 * np.linalg.norm(M):
            return L


def relaxed_clustering(W: Any, k: int, solver: Any, **options: float) -> float:
    """The relaxation of mean weight, (5.2.13) in Ames (2011)."""
    X = cp.Variable(W.shape, PSD=True)
    rows = [X >= 0, cp.sum(X, axis=1) <= 1, cp.trace(X) == k]
    return float(cp.Problem(cp.Maximize(cp.sum(cp.multiply(W, X))), rows).solve(solver=solver, **options))


def relaxed_cut(W: Any, solver: Any, **options: float) -> float:
    X = cp.Variable(W.shape, PSD=True)
    return float(
        cp.Problem(cp.Maximize(cp.sum(cp.multiply(W, 1 - X)) / 4), [cp.diag(X) == 1]).solve(solver=solver, **options)
    )


def least_nuclear_norm(A: Any, b: Any, side: int) -> Any:
    X = cp.Variable((side, side))
    cp.Problem(cp.Minimize(cp.normNuc(X)), [A @ cp.vec(X, order="C") == b]).solve(solver="SCS", eps=1e-7)
    return X.value


def normalized_cut(W: Any, labels: Any) -> float:
    members = sp.csr_array((np.ones(len(labels)), (np.arange(len(labels)), labels)))
    sums = (members.T @ W @ members).toarray()
    return float((1 - sums.diagonal() / sums.sum(axis=1)).sum())
