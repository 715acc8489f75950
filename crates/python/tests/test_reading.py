"""An object and its file from the usual writer are the same data, or are both refused."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import planted
import pytest
import scipy.io
import scipy.sparse as sp


def cut(data, **choices):
    return planted.MeanWeight(1, affinity="precomputed", prove=False, **choices).fit(data).certificate_


SOLVERS = {
    "clique": lambda data, **choices: planted.max_clique(data, prove=False, **choices).certificate,
    "biclique": lambda data, **choices: planted.max_biclique(data, prove=False, **choices).certificate,
    "cluster --similarity -k 1": cut,
    "cluster --columns all -k 1": lambda data: planted.KMeans(1, prove=False).fit(data).certificate_,
}


def digest(certificate):
    return certificate._statement["digest"]


def agree(folder, data, file, command, options="", **choices):
    """Checks that both doors give one digest or both refuse, and says whether they accepted."""
    options += "".join(f" --{name.replace('_', '-')} {value}" for name, value in choices.items())
    proof = folder / "command.cert"
    proof.unlink(missing_ok=True)
    arguments = [*command.split(), *options.split(), str(file), "--no-proof", "--quiet", "--certificate", str(proof)]
    status = planted._native.command(["planted", *arguments])
    try:
        ours = SOLVERS[command](data, **choices)
    except ValueError:
        assert status == 2, (file.name, arguments)
        return False
    assert status == 0, (file.name, arguments)
    assert digest(ours) == digest(planted.Certificate.load(proof)), (file.name, arguments)
    assert planted.verify(file, ours).value == pytest.approx(planted.verify(data, proof).value)
    return True


def random_matrix(rng):
    """Zeros and ones or reals; symmetric, a triangle or neither; with or without zeros and negative entries."""
    size = rng.integers(5, 9)
    values = [np.ones((size, size)), rng.random((size, size)), rng.normal(size=(size, size))][rng.integers(3)]
    values = values * (rng.random((size, size)) < rng.choice([0.5, 1]))
    upper = np.triu(values, 1)
    return [upper + upper.T, upper + upper.T + np.eye(size), upper, values][rng.integers(4)]


MATRIX_CHOICES = [
    ("clique", {}),
    ("clique", {"min_weight": 0.4, "directed": "either"}),
    ("clique", {"directed": "mutual"}),
    ("biclique", {}),
    ("biclique", {"min_weight": 0.4}),
    ("cluster --similarity -k 1", {}),
    ("cluster --similarity -k 1", {"directed": "add"}),
    ("cluster --similarity -k 1", {"directed": "average"}),
]


@pytest.mark.parametrize("form", ["npy", "txt", "csv", "mtx"])
def test_a_matrix_and_its_file(tmp_path, form):
    rng, file, outcomes = np.random.default_rng(1), tmp_path / f"matrix.{form}", set()
    for _ in range(12):
        data = random_matrix(rng)
        if form == "csv":
            names = [f"v{v}" for v in range(len(data))]
            data = pd.DataFrame(data, names, names).iloc[:, rng.permutation(len(data))]
            data = data.rename(columns={"v0": "stranger"}) if rng.random() < 0.3 else data
            data.to_csv(file)
        elif form == "mtx":
            data = sp.csr_array(data)
            scipy.io.mmwrite(file, data, symmetry="general")
        else:
            {"npy": np.save, "txt": np.savetxt}[form](file, data)
        outcomes |= {agree(tmp_path, data, file, command, **choices) for command, choices in MATRIX_CHOICES}
    assert outcomes == {True, False}


def random_graph(rng, kind, is_bipartite):
    G, size = kind(), 7
    G.add_nodes_from((f"v{v}", {"bipartite": v % 2} if is_bipartite else {}) for v in range(size))
    weights = [None, [0.1, 0.7, 2.0], [-1.0, 0.0, 0.7]][rng.integers(3)]
    for u, v in rng.integers(size, size=(14, 2)):
        if not is_bipartite or (u + v) % 2:
            G.add_edge(f"v{u}", f"v{v}", **({} if weights is None else {"weight": float(rng.choice(weights))}))
    return G


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("form", ["graphml", "gml", "gexf", "net", "igraph.graphml", "igraph.gml", "igraph.net"])
def test_a_graph_and_its_file(tmp_path, form, kind):
    rng, file, outcomes = np.random.default_rng(2), tmp_path / f"graph.{form}", set()
    writers = {"graphml": nx.write_graphml, "gml": nx.write_gml, "gexf": nx.write_gexf, "net": nx.write_pajek}
    for round in range(4):
        G = random_graph(rng, kind, is_bipartite=round % 2 and not form.endswith("net"))
        if form.startswith("igraph"):
            G = igraph.Graph.from_networkx(G, vertex_attr_hashable="name")
            if "bipartite" in G.vs.attributes():
                G.vs["type"] = list(map(bool, G.vs["bipartite"]))
                del G.vs["bipartite"]
            G.write(str(file))
        else:
            writers[form](G, file)
        for command, choices in MATRIX_CHOICES:
            outcomes.add(agree(tmp_path, G, file, command, "--sides components" * (command == "biclique"), **choices))
    assert outcomes == {True, False}


@pytest.mark.parametrize("seed", range(6))
def test_points_and_their_file(tmp_path, seed):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(9, 4)) * 100).astype([np.float64, np.float16, np.int32][seed % 3])
    columns = [list("wxyz"), pd.MultiIndex.from_product([["height", "girth"], [2020, 2021]])][seed % 2]
    frame = pd.DataFrame(X.astype(float), [f"tree {v}" for v in range(9)], columns)
    np.save(tmp_path / "points.npy", X)
    frame.to_csv(tmp_path / "points.csv")
    assert agree(tmp_path, X, tmp_path / "points.npy", "cluster --columns all -k 1")
    assert agree(tmp_path, frame, tmp_path / "points.csv", "cluster --columns all -k 1")
    frame.iloc[seed, 1] = np.nan
    frame.to_csv(tmp_path / "points.csv")
    assert not agree(tmp_path, frame, tmp_path / "points.csv", "cluster --columns all -k 1")


def test_more_neighbours_than_rows_are_refused():
    with pytest.raises(ValueError, match="neighbours"):
        planted.NormalizedCut(2, n_neighbors=10).fit([[0], [0.1], [0.2], [9], [9.1], [9.2]])


def test_correlations_are_not_a_complete_graph():
    C = np.corrcoef(np.random.default_rng(0).normal(size=(30, 10)))
    for matrix in (C, abs(C)):
        with pytest.raises(ValueError, match="min_weight=W"):
            planted.max_clique(matrix)
        result = planted.max_clique(matrix, min_weight=0.3)
        assert result.value == max(map(len, nx.find_cliques(nx.from_numpy_array(matrix >= 0.3))))
        assert "weigh less than 0.3" in repr(planted.verify(matrix, result.certificate))


def test_a_frame_is_matched_by_name():
    path = pd.crosstab(pd.Series(list("abc"), name="from"), pd.Series(list("bcd"), name="to"))
    with pytest.raises(ValueError, match=r"matching='names'.*matching='position'"):
        planted.max_independent_set(path)
    assert planted.max_independent_set(path, matching="names").value == 2
    assert planted.max_independent_set(path, matching="position").value == 3
    weights = {"a": 1, "b": 2, "c": 1, "d": 3}
    assert planted.max_independent_set(path, weights, matching="names").groups == [["b", "d"]]


def test_a_multigraph_is_the_same_in_its_file(tmp_path):
    G = nx.MultiGraph([(0, 1), (1, 2), (1, 2), (1, 2), (2, 3), (3, 0), (3, 0), (3, 0)])
    nx.write_graphml(G, tmp_path / "g.graphml")
    model = planted.NormalizedCut(2, affinity="precomputed").fit(G)
    assert planted.verify(tmp_path / "g.graphml", model.certificate_).value == pytest.approx(0.5)


def test_one_unmarked_vertex_does_not_swap_the_sides():
    G = nx.Graph([("a", "x"), ("b", "x"), ("c", "x")])
    nx.set_node_attributes(G, {"a": 1, "b": 1, "c": 1, "x": 0}, "bipartite")
    G.add_node("alone")
    assert planted.max_biclique(G).groups == [["x"], ["a", "b", "c"]]


def test_the_empty_graph_has_the_empty_set():
    result = planted.max_independent_set(nx.Graph())
    assert result.status == planted.verify(nx.Graph(), result.certificate).status == "optimal"


def test_the_advice_for_a_directed_graph_keeps_its_weights():
    G = igraph.Graph([(0, 1), (1, 0), (1, 2), (2, 3), (3, 2)], directed=True, edge_attrs={"weight": [1, 2, 9, 3, 4]})
    with pytest.raises(ValueError, match=r"directed='add'.*directed='average'"):
        cut(G)
    for directed, scale in [("add", 1), ("average", 0.5)]:
        W = np.diag([3.0, 9, 7], 1) * scale
        assert digest(cut(G, directed=directed)) == digest(cut(W + W.T))
    with pytest.raises(ValueError, match=r"directed='either'.*directed='mutual'"):
        planted.max_clique(G)
    assert planted.max_independent_set(G, directed="either", all=True).answers.count([[1, 2]]) == 0
    assert planted.max_independent_set(G, directed="mutual", all=True).answers.count([[1, 2]]) == 1


def test_an_oblong_matrix_is_sent_to_max_biclique():
    with pytest.raises(ValueError, match="max_biclique"):
        planted.max_clique(np.ones((2, 3)))
    assert planted.max_biclique(np.ones((2, 3))).value == 6
