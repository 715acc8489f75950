"""Estimators as an earlier release pickled them. Never rewrite these files: they must keep opening."""

import pickle
from pathlib import Path

import numpy as np
import planted
import pytest

pytestmark = pytest.mark.filterwarnings("ignore:Trying to unpickle estimator")

X = np.array([[0, 0], [0, 1], [1, 0], [9, 9], [9, 10], [10, 9], [20, 0], [21, 1.5]])


def stored(name):
    return pickle.loads((Path(__file__).parent / "stored" / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize(
    ("name", "labels", "value"),
    [
        ("kmeans", [0, 0, 0, 1, 1, 1, 2, 2], 103 / 24),
        ("normalized_cut", [0, 0, 0, 1, 1, 1, 1, 1], 0),
        ("mean_weight", [0, 0, 0, 1, 1, 1, -1, -1], 4.10792101412894),
    ],
)
def test_a_stored_estimator_opens_verifies_and_fits_again(name, labels, value):
    model = stored(name)
    assert (model.labels_.tolist(), model.value_) == (labels, pytest.approx(value))
    verdict = planted.verify(X, model.certificate_)
    assert (verdict.status, verdict.bound) == ("optimal", pytest.approx(model.bound_))
    assert model.plot(X).svg.startswith("<svg")
    assert model.set_params(**model.get_params()).fit(X).value_ == pytest.approx(value)


def test_a_stored_kmeans_predicts():
    model = stored("kmeans")
    assert model.predict(X).tolist() == model.labels_.tolist()
    assert model.score(X) == pytest.approx(-model.inertia_)
    assert model.transform(X).shape == (8, 3)
