import itertools
import math
import pickle

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import planted
import pytest
import scipy.sparse as sp


def with_odd_names(G):
    return nx.relabel_nodes(G, lambda v: [(v, "x"), f"v{99 - v}", -v][v % 3])


@pytest.mark.parametrize("seed", range(5))
def test_cliques_and_independent_sets_agree_with_networkx(seed):
    G = with_odd_names(nx.gnp_random_graph(25, 0.5, seed))
    for solve, graph in [(planted.max_clique, G), (planted.max_independent_set, nx.complement(G))]:
        cliques = list(nx.find_cliques(graph))
        largest = {frozenset(clique) for clique in cliques if len(clique) == max(map(len, cliques))}
        result = solve(G, all=True)
        assert {frozenset(group) for [group] in result.answers} == largest
        assert result.complete and planted.verify(G, result.certificate).complete


def test_weights_come_as_an_attribute_a_mapping_or_a_list():
    G = with_odd_names(nx.gnp_random_graph(30, 0.5, 1))
    weights = {v: 1 + place * 7 % 11 for place, v in enumerate(G)}
    nx.set_node_attributes(G, weights, "price")
    best = nx.max_weight_clique(G, "price")[1]
    for weight in ("price", weights, list(weights.values())):
        result = planted.max_clique(G, weight)
        assert sum(map(weights.get, result.groups[0])) == result.value == result.bound == best
        assert planted.verify(G, result.certificate, weight=weight).groups == result.groups


@pytest.mark.parametrize("seed", range(10))
def test_weights_with_every_digit_keep_a_true_bound(seed):
    G, weights = nx.gnp_random_graph(40, 0.1 + 0.08 * seed, seed), np.random.default_rng(seed).random(40)
    for solve, graph in [(planted.max_clique, G), (planted.max_independent_set, nx.complement(G))]:
        best = max(math.fsum(weights[clique]) for clique in nx.find_cliques(graph))
        result = solve(G, weights)
        assert best <= result.bound == result.value < best + 1e-11 and "rounded up" in result.notes[0]
        assert planted.verify(G, result.certificate, weight=weights).status == "optimal"


def test_every_kind_of_graph_gives_the_same_clique():
    A, [hidden] = planted.generate.clique(130, 20, seed=2)
    G = nx.from_numpy_array(A)
    forms = [A, A * 0.5, np.triu(A), A.tolist(), sp.csr_array(A), sp.tril(A), G, nx.MultiGraph(G)]
    for graph in [*forms, igraph.Graph.from_networkx(G), A | np.eye(130, dtype=bool)]:
        assert planted.max_clique(graph).groups == [hidden]
    names = [f"n{v}" for v in range(130)]
    named = igraph.Graph.Adjacency(A.tolist(), mode="undirected")
    named.vs["name"] = names
    for graph in (named, pd.DataFrame(A, names, names), pd.DataFrame(A, names, names)[names[::-1]]):
        assert planted.max_clique(graph).groups == [[names[v] for v in hidden]]


def test_bicliques_agree_with_enumeration():
    G = nx.davis_southern_women_graph()
    women, events = G.graph["top"], G.graph["bottom"]
    subsets = (chosen for size in range(1, 15) for chosen in itertools.combinations(events, size))
    best = max(len(chosen) * len(set.intersection(*(set(G[e]) for e in chosen))) for chosen in subsets)
    B = nx.bipartite.biadjacency_matrix(G, women, events)
    for graph in (G, nx.Graph(G.edges), pd.DataFrame(B.toarray(), women, events)):
        left, right = (result := planted.max_biclique(graph)).groups
        assert len(left) * len(right) == result.value == best
        assert set(left) <= set(women) and all(G.has_edge(u, v) for u in left for v in right)
    assert planted.max_biclique(B).value == planted.max_biclique(igraph.Graph.from_networkx(G)).value == best
    wide = planted.max_biclique(G, left=events, min_left=7)
    assert len(wide.groups[0]) >= 7 and set(wide.groups[0]) <= set(events)
    assert planted.max_biclique(G, min_left=18).status == "infeasible"


def test_disjoint_cliques_are_found_and_pickled():
    A, hidden = planted.generate.disjoint_cliques([12, 10, 9], 20, 0.2, seed=1)
    result = pickle.loads(pickle.dumps(planted.disjoint_cliques(A, 3)))
    assert sorted(result.groups) == sorted(hidden)
    assert planted.verify(A, result.certificate).status == "optimal"


def test_a_graph_without_vertices_or_edges():
    assert planted.max_clique(nx.Graph()).groups == []
    assert planted.max_independent_set(nx.empty_graph(3)).groups == [[0, 1, 2]]
    assert planted.max_biclique(np.zeros((2, 3))).value == 0


def test_a_long_answer_has_a_short_repr():
    assert repr(planted.max_clique(nx.complete_graph(100))) == (
        "Result(optimal, value=100, bound=100, groups=[[0, 1, 2, 3, 4, 5, 6, 7, … 92 more]])"
    )


def test_a_lattice_is_proved_by_a_matching():
    result = planted.max_independent_set(nx.grid_graph((30, 30, 30)))
    assert (result.value, result.status) == (13_500, "optimal")
