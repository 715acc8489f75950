"""Stability, the choice of k, and the cost of constraints, in Python and in the shell."""

import networkx as nx
import numpy as np
import pandas as pd
import planted
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn.datasets import load_iris
from sklearn.metrics import confusion_matrix, rand_score

IRIS = load_iris().data


def moved(first, second):
    shared = confusion_matrix(first, second)
    return len(first) - shared[linear_sum_assignment(-shared)].sum()


def squares(X, labels):
    return sum(((X[labels == it] - X[labels == it].mean(axis=0)) ** 2).sum() for it in set(labels))


def test_iris_is_stable_and_its_rival_is_real():
    model = planted.KMeans(3).fit(IRIS)
    found = model.stability(IRIS, 0.01)
    assert found.stable and found.rival.moved <= found.moved_at_most <= 9
    assert f"at most {found.moved_at_most} of 150 move" in repr(found) and "slack" in found.plot().svg
    assert moved(model.labels_, found.rival.labels) == found.rival.moved <= len(found.seen_to_move)
    assert (
        squares(IRIS, found.rival.labels) == pytest.approx(found.rival.value)
        and found.rival.value <= 1.01 * model.inertia_
    )
    assert planted.verify(IRIS, found.certificate).stability["moved_at_most"] == found.moved_at_most
    with pytest.raises(ValueError, match="not the data"):
        model.stability(IRIS + 1)


def test_the_command_prints_writes_and_verifies_the_claim(command, tmp_path):
    np.savetxt(tmp_path / "iris.csv", IRIS, delimiter=",")
    options = "-k 3 --stability 1% -c proof -o groups.csv --plot groups.svg --json".split()
    record = command("cluster", "iris.csv", *options)["stability"]
    table = pd.read_csv(tmp_path / "groups.csv")
    assert (table.group != table.rival).sum() == record["rival"]["moved"]
    assert (table["seen to move (not proved)"] == "yes").sum() == len(record["seen_to_move"])
    assert f"(at most {record['moved_at_most']} of 150 move)" in command("verify", "iris.csv", "proof")
    assert "items that move" in (tmp_path / "groups.svg").read_text()


def test_a_range_names_the_true_k_and_none_on_a_cloud():
    noise = np.random.default_rng(0).normal(size=(120, 2))
    blobs = noise + 7 * np.tile([[0, 0], [1, 0], [0.5, 0.87]], (40, 1))
    table = planted.choose_k(blobs, range(2, 5), stability=0.03)
    assert table.best_k == 3 and "Prefer k = 3" in repr(table) and "moves" in table.plot().svg
    table = planted.choose_k(noise, range(2, 5), stability=0.03)
    assert table.best_k is None and "No k is stable" in table.reason


def test_communities_count_pairs():
    G = nx.karate_club_graph()
    result = planted.communities(G)
    found = result.stability(0.03)
    assert 1 - found.rival.pairs / 561 == pytest.approx(rand_score(result.labels, found.rival.labels))
    assert found.rival.pairs <= found.pairs_at_most < 100
    assert nx.community.modularity(G, found.rival.groups) >= 0.97 * result.value


def test_the_cost_of_equal_sizes(command, tmp_path):
    free, equal = planted.KMeans(3).fit(IRIS), planted.KMeans(3, max_size=50).fit(IRIS)
    cost = equal.cost_of_constraints(IRIS)
    assert 0 < cost.least <= equal.inertia_ - free.inertia_ <= cost.most < cost.least + 0.02
    np.savetxt(tmp_path / "iris.csv", IRIS, delimiter=",")
    assert "equal sizes cost between 3.0" in command(
        "cluster", "iris.csv", "-k", 3, "--max-size", 50, "--cost-of-constraints"
    )
    with pytest.raises(ValueError, match="no sizes, loads or links"):
        free.cost_of_constraints(IRIS)
