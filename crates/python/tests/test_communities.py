"""Communities, against networkx and igraph."""

import pickle

import igraph
import networkx as nx
import numpy as np
import planted
import pytest


def random_network(kind, seed):
    rng, G = np.random.default_rng(seed), kind()
    G.add_nodes_from(f"v{v}" for v in rng.permutation(14))
    G.add_weighted_edges_from((f"v{u}", f"v{v}", int(w) + 1) for u, v, w in rng.integers(0, 13, (35, 3)))
    return G


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("resolution", [0.4, 1, 2.5])
def test_values_are_those_of_networkx(kind, resolution, command, tmp_path):
    G = random_network(kind, int(10 * resolution))
    result = planted.communities(G, resolution)
    assert result.status == planted.verify(G, result.certificate).status == "optimal"
    assert result.value == pytest.approx(nx.community.modularity(G, result.groups, resolution=resolution))
    assert all(vertex in result.groups[label] for vertex, label in zip(G, result.labels, strict=True))
    nx.write_graphml(G, tmp_path / "G.graphml")
    record = command("communities", "G.graphml", "--resolution", resolution, "--json", "-c", "G.cert")
    assert record["value"] == pytest.approx(result.value) and planted.verify(G, tmp_path / "G.cert").status == "optimal"
    assert "<svg" in pickle.loads(pickle.dumps(result)).plot().svg


def test_karate_is_as_published():
    G = nx.karate_club_graph()
    result = planted.communities(G, weight=None)
    assert (round(result.value, 5), planted.verify(G, result.certificate).status) == (0.41979, "optimal")
    H = igraph.Graph.Famous("Zachary")
    assert H.modularity(planted.communities(H, prove=False).labels) == pytest.approx(result.value)


def test_an_asymmetric_matrix_is_directed_and_a_signed_one_is_for_correlation():
    G = random_network(nx.DiGraph, 0)
    assert planted.communities(nx.to_numpy_array(G)).value == pytest.approx(planted.communities(G).value)
    signed = planted.communities([[0, 2, -3], [2, 0, 1], [-3, 1, 0]])
    assert (signed.objective, signed.groups, signed.value, signed.bound) == ("correlation", [[0, 1], [2]], 2, 2)
    with pytest.raises(ValueError, match="negative"):
        planted.communities([[0, -1], [-1, 0]], resolution=2)


def test_links_and_an_audit():
    G = nx.barbell_graph(4, 0)
    assert not any({0, 1} <= {*group} for group in planted.communities(G, cannot_link=[(0, 1)]).groups)
    with pytest.raises(planted.InfeasibleError, match="0 and 2 must be apart"):
        planted.communities(G, must_link=[(0, 1), (1, 2)], cannot_link=[(0, 2)])
    verdict = planted.audit(G, [{0, 1, 2}, {3, 4, 5, 6, 7}], "modularity")
    assert (verdict.status, verdict.moved.tolist(), verdict.best.status) == ("bounded", [3], "optimal")


def test_a_cut_is_of_the_main_component_and_has_no_free_outlier():
    G = nx.disjoint_union_all([nx.barbell_graph(5, 0), nx.path_graph(2), nx.path_graph(2)])
    model = planted.NormalizedCut(2, affinity="precomputed").fit(G)
    assert model.labels_.tolist() == [0] * 5 + [1] * 5 + [-1] * 4
    assert planted.verify(G, model.certificate_).status == "optimal"
    assert planted.NormalizedCut(2, affinity="precomputed", keep_components=True).fit(G).value_ == pytest.approx(0)
    X = [[0], [0.5], [1], [3], [3.5], [4], [9], [500]]
    assert planted.NormalizedCut(2, affinity="rbf", gamma=1).fit(X).labels_.tolist() == [0, 0, 0, 1, 1, 1, 1, -1]
