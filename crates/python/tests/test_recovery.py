import networkx as nx
import numpy as np
import planted
import pytest
from scipy import sparse
from scipy.optimize import linprog

RNG = np.random.default_rng(0)
LOW_RANK = RNG.normal(size=(60, 3)) @ RNG.normal(size=(3, 50))


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
def test_the_least_sum_of_sizes_is_that_of_the_linear_program(kind):
    rng = np.random.default_rng(1)
    A, b = rng.normal(size=(20, 50)) * (rng.random((20, 50)) < 0.4), rng.normal(size=20)
    best = linprog(np.ones(100), A_eq=np.hstack([A, -A]), b_eq=b).fun
    result = planted.sparse_recovery(kind(A), b)
    assert result.bound <= best + 1e-9 and result.value == pytest.approx(best, rel=1e-5) and result.gap < 1e-4
    np.testing.assert_allclose(A @ result.x, b, atol=1e-5)


def test_gross_errors_are_split_off():
    M = LOW_RANK + 30 * (np.random.default_rng(2).random(LOW_RANK.shape) < 0.04)
    M[3, 4] = np.nan
    result = planted.robust_pca(M)
    np.testing.assert_allclose(result.low_rank, LOW_RANK, atol=1e-4)
    assert (result.status, result.rank) == ("converged", 3)
    assert planted.robust_pca(M, time_limit=0).status == "time_limit"


def test_noise_is_not_taken_for_rank():
    rng = np.random.default_rng(3)
    M = np.where(rng.random(LOW_RANK.shape) < 0.6, LOW_RANK + rng.normal(0, 0.05, LOW_RANK.shape), np.nan)
    result = planted.complete_matrix(M, noise=0.06)
    assert result.rank <= 6 and np.linalg.norm(result.matrix - LOW_RANK) < 0.04 * np.linalg.norm(LOW_RANK)
    assert np.nanmean((result.matrix - M) ** 2) ** 0.5 == pytest.approx(0.06, rel=1e-3)
    assert result.value == pytest.approx(np.linalg.norm(result.matrix, "nuc"), rel=1e-5) and result.gap < 1e-4


def test_the_min_max_cut_of_the_karate_club():
    A = nx.to_numpy_array(nx.karate_club_graph(), weight=None)
    model = planted.MinMaxCut(2, affinity="precomputed").fit(A)
    sides = [model.labels_ == label for label in range(2)]
    assert model.value_ == pytest.approx(sum(A[it][:, ~it].sum() / A[it][:, it].sum() for it in sides))
    assert planted.verify(A, model.certificate_).status == "optimal"
