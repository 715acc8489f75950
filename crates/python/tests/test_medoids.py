from itertools import combinations, product

import numpy as np
import pandas as pd
import planted
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import haversine_distances

X = np.random.default_rng(0).uniform(-60, 60, (25, 2))
DISTANCES = {
    "euclidean": cdist(X, X),
    "manhattan": cdist(X, X, "cityblock"),
    "cosine": cdist(X, X, "cosine"),
    "haversine": 6371.0088 * haversine_distances(np.radians(X)),
    "gower": cdist(X / np.ptp(X, axis=0), X / np.ptp(X, axis=0), "cityblock") / 2,
    "precomputed": cdist(X, X, "chebyshev"),
}


@pytest.mark.parametrize("metric", DISTANCES)
def test_each_metric_agrees_with_enumeration(metric):
    D, weights = DISTANCES[metric], np.arange(1.0, 26)
    data = D if metric == "precomputed" else X
    model = planted.KMedoids(3, metric=metric, gap=1e-5).fit(data, sample_weight=weights)
    best = min(weights @ D[:, medoids].min(axis=1) for medoids in combinations(range(25), 3))
    assert model.status_ == "optimal" and model.bound_ <= best == pytest.approx(model.inertia_)
    np.testing.assert_allclose(model.transform(data), D[:, model.medoid_indices_], atol=1e-6)
    np.testing.assert_array_equal(model.predict(data), model.labels_)


def test_a_mixed_frame_is_fitted_as_its_file_is(command, tmp_path):
    frame = pd.DataFrame(
        {
            "age": [20, 30, None, 60, 50, 44],
            "plan": ["basic", "basic", "basic", "pro", "pro", None],
            "paid": [1.5, 2, 1, 9, 8, 7],
        }
    )
    model = planted.KMedoids(2, metric="gower").fit(frame)
    assert model.labels_.tolist() == [0, 0, 0, 1, 1, 1]
    assert model.predict(pd.DataFrame({"age": [None], "plan": ["new"], "paid": [8.5]})).tolist() == [1]
    assert planted.verify(frame, model.certificate_).status == "optimal"
    frame.to_csv(tmp_path / "mixed.csv", index=False)
    assert command("cluster", "mixed.csv", "-k", 2, "--metric", "gower", "--json")["value"] == pytest.approx(
        model.inertia_
    )


@pytest.mark.parametrize("kind", [planted.KMeans, planted.KMedoids])
def test_capacities(kind):
    rows, demand = X[:9], np.array([9, 1, 1, 7, 2, 8, 1, 1, 6])

    def cost(group):
        return ((group - group.mean(0)) ** 2).sum() if kind is planted.KMeans else cdist(group, group).sum(0).min()

    splits = [it for it in map(np.array, product([True, False], repeat=9)) if demand[it].sum() == 18]
    model = kind(2, capacity=18).fit(rows, demand=demand)
    assert model.inertia_ == pytest.approx(min(cost(rows[it]) + cost(rows[~it]) for it in splits))
    assert model.loads_.tolist() == [18, 18] and model.status_ == "optimal"
    assert "cost" in model.cost_of_constraints(rows).text
    with pytest.raises(planted.InfeasibleError, match="demand"):
        kind(2, capacity=17).fit(rows, demand=demand)


def test_separate_groups_are_stable():
    rows, _ = planted.generate.blobs([40, 30, 30], separation=9, seed=1)
    found = planted.KMedoids(3).fit(rows).stability(rows, slack=0.01)
    assert (
        found.moved_at_most <= 2
        and planted.verify(rows, found.certificate).stability["moved_at_most"] == found.moved_at_most
    )
