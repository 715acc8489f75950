from itertools import combinations

import networkx as nx
import numpy as np
import planted
import pytest
from sklearn.metrics import consensus_score


@pytest.mark.parametrize("seed", range(3))
def test_dense_sets_agree_with_enumeration(seed):
    G = nx.gnp_random_graph(11, 0.4, seed=seed)
    nx.set_edge_attributes(G, {edge: 1 + sum(edge) % 3 for edge in G.edges}, "weight")
    most = {s: max(G.subgraph(it).size("weight") for it in combinations(G, s)) for s in range(1, 12)}
    assert planted.densest_subgraph(G).value == pytest.approx(max(most[s] / s for s in most))
    result = planted.densest_subgraph(G, size=5)
    assert result.value == most[5] == G.subgraph(result.groups[0]).size("weight")
    assert planted.verify(G, result.certificate).status == "optimal" and "<svg" in result.plot().svg
    assert planted.densest_subgraph(G, density=1, weight=None).value == max(map(len, nx.find_cliques(G)))


def test_the_best_few_agree_with_networkx():
    G = nx.gnp_random_graph(60, 0.3, seed=1)
    cliques = {frozenset(clique) for clique in nx.find_cliques(G)}
    result = planted.max_clique(G, top=40)
    assert result.values == sorted(map(len, cliques), reverse=True)[:40] and result.complete
    assert len({frozenset(answer[0]) for answer in result.answers} & cliques) == 40

    table = np.random.default_rng(0).random((12, 10)) < 0.5
    joined = nx.from_numpy_array(np.block([[np.ones((12, 12)), table], [table.T, np.ones((10, 10))]]))
    edges = [sum(v < 12 for v in it) * sum(v >= 12 for v in it) for it in nx.find_cliques(joined)]
    assert planted.max_biclique(table, top=15).values == sorted(edges, reverse=True)[:15]


def test_planted_biclusters_are_found_and_proved():
    rng = np.random.default_rng(0)
    rows, columns = (rng.permutation(np.arange(n) % 4) == np.arange(3)[:, None] for n in (60, 40))
    X = rows.T.astype(float) @ columns + rng.normal(0, 0.3, (60, 40))
    model = planted.Biclustering(3).fit(X)
    assert consensus_score(model.biclusters_, (rows, columns)) == 1 and model.get_submatrix(0, X).shape == (15, 10)
    assert planted.verify(X, model.certificate_).status == "optimal" and "<svg" in model.plot(X).svg


def test_every_size_is_proved_in_the_karate_club():
    G = nx.karate_club_graph()
    assert {planted.densest_subgraph(G, size, weight=None).status for size in range(1, 35)} == {"optimal"}
