import itertools
import pickle
import tracemalloc

import networkx as nx
import numpy as np
import pandas as pd
import planted
import pytest
import scipy.sparse as sp
import sklearn.cluster
from sklearn.base import clone
from sklearn.datasets import load_iris, make_circles
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

IRIS, SPECIES = load_iris(return_X_y=True)


def squares(X, labels, weights):
    groups = [labels == label for label in set(labels) - {-1}]
    return sum(weights[g] @ ((X[g] - np.average(X[g], 0, weights[g])) ** 2).sum(1) for g in groups)


def failures_of_scikit_learn(estimator):
    reason = "as for scikit-learn's KMeans, the groups are numbered in the order of the rows"
    checks = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")]
    return dict.fromkeys(checks, reason) if isinstance(estimator, planted.KMeans | planted.KMedoids) else {}


# A loose gap keeps the many fits short, and unlike a time limit it ends each at the same point.
@parametrize_with_checks(
    [kind(3, gap=0.3) for kind in (planted.KMeans, planted.KMedoids, planted.NormalizedCut, planted.MeanWeight)]
    + [planted.Biclustering(1, gap=0.3)],
    expected_failed_checks=failures_of_scikit_learn,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_iris_has_its_published_optima():
    model = planted.KMeans(3).fit(IRIS)
    assert (model.status_, model.stopped_by_) == ("optimal", "proof")
    assert model.inertia_ == pytest.approx(78.8514, abs=1e-4)
    assert model.inertia_ * (1 - 1e-4) <= model.bound_ <= model.inertia_
    assert planted.KMeans(3, min_size=50).fit(IRIS).inertia_ == pytest.approx(81.2778, abs=1e-4)


def test_kmeans_stands_in_for_scikit_learns():
    options = dict(n_clusters=3, init="k-means++", n_init=10, max_iter=100, tol=1e-6, random_state=None)
    ours, theirs = planted.KMeans(**options).fit(IRIS), sklearn.cluster.KMeans(**options)
    theirs.set_params(init=ours.cluster_centers_, n_init=1).fit(IRIS)
    new = IRIS[::7] + 0.3
    np.testing.assert_array_equal(ours.labels_, theirs.labels_)
    np.testing.assert_array_equal(ours.predict(new), theirs.predict(new))
    np.testing.assert_allclose(ours.transform(new), theirs.transform(new))
    assert ours.score(new) == pytest.approx(theirs.score(new))
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())


@pytest.mark.parametrize("seed", range(4))
def test_all_constraints_together_agree_with_enumeration(seed):
    random = np.random.default_rng(seed)
    X, weights = random.normal(size=(8, 2)), random.integers(1, 4, 8).astype(float)

    def is_allowed(labels):
        sizes = [(labels == label).sum() for label in (0, 1)]
        is_linked = labels[0] == labels[1] != -1 and (labels[2] != labels[3] or labels[2] == -1)
        return is_linked and min(sizes) >= 3 and max(sizes) <= 4 and sum(sizes) >= 7

    every = map(np.array, itertools.product([-1, 0, 1], repeat=8))
    best = min(squares(X, labels, weights) for labels in every if is_allowed(labels))
    model = planted.KMeans(2, min_size=3, max_size=4, n_outliers=1)
    model.fit(X, sample_weight=weights, must_link=[(0, 1)], cannot_link=np.array([[2, 3]]))
    assert is_allowed(model.labels_) and model.status_ == "optimal"
    assert squares(X, model.labels_, weights) == pytest.approx(best) == model.inertia_
    assert model.bound_ <= best * (1 + 1e-12)


def test_impossible_constraints_are_named_and_proved():
    with pytest.raises(planted.InfeasibleError, match="0 and 2 must be apart") as raised:
        planted.KMeans(2).fit(IRIS, must_link=[(0, 1), (1, 2)], cannot_link=[(0, 2)])
    error = pickle.loads(pickle.dumps(raised.value))
    assert planted.verify(IRIS, error.certificate).status == "infeasible"


def test_a_fit_that_is_not_proved_is_no_error():
    X = np.random.default_rng(0).normal(size=(500, 30))
    model = planted.KMeans(5, prove=False).fit(X)
    assert model.status_ == planted.verify(X, model.certificate_).status == "bounded"
    assert model.gap_ == pytest.approx(1 - model.bound_ / model.inertia_)


@pytest.mark.parametrize("kind", [pd.DataFrame, sp.csr_matrix, sp.coo_array, np.asfortranarray, np.ndarray.tolist])
def test_every_kind_of_table_gives_the_same_groups(kind):
    model = planted.KMeans(3).fit(kind(IRIS))
    np.testing.assert_array_equal(model.labels_, planted.KMeans(3).fit_predict(IRIS))
    assert planted.verify(kind(IRIS), model.certificate_).status == "optimal"


def test_pipelines_searches_clones_and_pickles():
    pipeline = make_pipeline(StandardScaler(), planted.KMeans(prove=False))
    grid = {"kmeans__n_clusters": [1, 3]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2).fit(IRIS)
    model = pickle.loads(pickle.dumps(search.best_estimator_))
    assert search.best_params_ == {"kmeans__n_clusters": 3}
    np.testing.assert_array_equal(model.predict(IRIS), clone(model).fit_predict(IRIS))
    assert planted.verify(model[0].transform(IRIS), model[1].certificate_).value == pytest.approx(model[1].inertia_)


def test_normalized_cut_parts_two_circles():
    X, circle = make_circles(120, factor=0.4, noise=0.04, random_state=0)
    assert adjusted_rand_score(circle, planted.NormalizedCut(2).fit_predict(X)) == 1


def test_a_network_is_cut_in_its_own_order_whatever_its_form():
    G = nx.relabel_nodes(nx.karate_club_graph(), lambda v: f"member {33 - v}")
    model = planted.NormalizedCut(2, affinity="precomputed").fit(G, cannot_link=[("member 0", "member 33")])
    side = [v for v, label in zip(G, model.labels_, strict=True) if label]
    assert model.value_ == pytest.approx(nx.normalized_cut_size(G, side, weight="weight"))
    W = nx.to_scipy_sparse_array(G)
    for matrix in (W, sp.triu(W), W.toarray(), nx.to_pandas_adjacency(G)):
        assert clone(model).fit(matrix, cannot_link=[(0, 33)]).value_ == pytest.approx(model.value_)


def test_gamma_means_what_it_does_in_scikit_learn():
    X = IRIS[::5]
    model = planted.MeanWeight(3, gamma=0.7).fit(X)
    assert planted.MeanWeight(3, affinity="precomputed").fit(rbf_kernel(X, gamma=0.7)).value_ == pytest.approx(
        model.value_
    )


def test_an_audit_measures_from_the_bound():
    verdict = planted.audit(IRIS, pd.Series(SPECIES).map({0: "setosa", 1: "versicolor", 2: "virginica"}))
    assert verdict.value == pytest.approx(squares(IRIS, SPECIES, np.ones(150)))
    assert (verdict.status, len(verdict.moved)) == ("bounded", 16)
    assert verdict.gap == pytest.approx(verdict.value / verdict.bound - 1)
    assert planted.audit(IRIS, verdict.best.labels_).status == "optimal"


@pytest.mark.parametrize("missing", [-1, None, np.nan, pd.NA])
def test_an_audit_takes_noise_for_outliers(missing):
    verdict = planted.audit([[0], [1], [10], [11], [99]], [5, 5, 7, 7, missing])
    assert (verdict.status, verdict.value, verdict.best.labels_[-1]) == ("optimal", 1, -1)


def test_rows_are_compared_with_the_centres_beside_a_wild_one():
    X = np.r_[IRIS[:, :2], [[1e10, 1e10]]]
    model = planted.KMeans(4, prove=False).fit(X)
    assert (model.predict(X) == model.labels_).all()
    assert model.score(X) == pytest.approx(-model.inertia_)
    assert model.transform(X) == pytest.approx(np.linalg.norm(X[:, None] - model.cluster_centers_, axis=2))


def test_predict_keeps_no_table_of_rows_by_groups():
    X = np.random.default_rng(0).normal(size=(50_000, 4))
    model = planted.KMeans(256, prove=False).fit(X[:1000])
    tracemalloc.start()
    model.predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 * len(X)


@pytest.mark.parametrize("order", itertools.permutations(range(3)))
def test_a_refit_from_given_centres_keeps_their_numbers(order):
    centres = planted.KMeans(3).fit(IRIS).cluster_centers_[list(order)]
    model = planted.KMeans(3, init=centres, prove=False).fit(IRIS[::-2])
    assert np.abs(model.cluster_centers_ - centres).max() < 0.5
    assert (model.predict(IRIS[::-2]) == model.labels_).all()


@pytest.mark.parametrize(
    "given", [{"init": "junk"}, {"init": IRIS[:2]}, {"n_init": 0}, {"max_iter": -1}, {"tol": "a"}, {"algorithm": "x"}]
)
def test_borrowed_parameters_are_checked(given):
    with pytest.raises(ValueError, match=next(iter(given))):
        planted.KMeans(3, **given).fit(IRIS)


def test_very_unequal_weights_are_proved():
    model = planted.KMeans(2).fit([[2], [2], [7], [7], [300], [300]], sample_weight=[1e8] * 4 + [1e-8] * 2)
    assert model.status_ == "optimal" and model.inertia_ == pytest.approx(2e-8 * 293**2)
