"""Whatever the command does, Python does, and with the same result."""

import inspect
import re

import networkx as nx
import numpy as np
import pandas as pd
import planted
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris, load_wine

ESTIMATORS = [
    planted.KMeans,
    planted.KMedoids,
    planted.MeanWeight,
    planted.NormalizedCut,
    planted.KMeans.fit,
    planted.audit,
]
COUNTERPARTS = {
    "clique": [planted.max_clique],
    "biclique": [planted.max_biclique],
    "disjoint-cliques": [planted.disjoint_cliques],
    "dense": [planted.densest_subgraph],
    "bicluster": [planted.Biclustering],
    "complete": [planted.complete_matrix, planted.robust_pca],
    "cluster": ESTIMATORS,
    "communities": [planted.communities, planted.correlation_clustering, planted.audit],
    "segment": [planted.segment],
    "verify": [planted.verify],
}
# Commands that have a module in Python, or no meaning there.
OTHER_COMMANDS = {"generate": "generate", "sdp": "cvxpy", "completions": None, "help": None}
# These say how to read a file or what to print. Python is given objects, and returns them.
SHELL_ONLY = {
    *("columns", "header", "header-rows", "format", "encoding", "sheet", "decimal", "totals", "drop-missing"),
    *("keep-na", "edge-weight", "repeats", "json", "quiet", "output", "help", "unweighted"),
}
PARAMETERS = {
    "no-proof": ["prove"],
    "seed": ["random_state"],
    "threads": ["n_jobs"],
    "weights": ["weight", "sample_weight"],
    "sides": ["left"],
    "links": ["must_link"],
    "outliers": ["n_outliers"],
    "neighbours": ["n_neighbors"],
    "sigma": ["gamma"],
    "similarity": ["affinity"],
    "distances": ["metric"],
}
NAMES = {
    "complement": planted.max_independent_set,
    "relaxation": planted.relax,
    "margins": planted.margins,
    "export-sdpa": planted.export_sdpa,
    "certificate": planted.Certificate,
    "plot": planted.Plot,
    "mask": planted.Segmentation,
    "stability": planted.KMeans.stability,
    "cost-of-constraints": planted.KMeans.cost_of_constraints,
}
# The shell shares these between commands, though they change nothing for these ones.
IDLE = {
    "clique": {"gap"},
    "biclique": {"gap", "size", "directed", "matching"},
    "disjoint-cliques": {"gap", "size"},
    "dense": set(),
    "bicluster": {"matching"},
    "complete": {"split", "sparse", "matching"},
    "cluster": {"size"},
    "communities": set(),
    "segment": {"size"},
    "verify": set(),
}


def test_every_command_has_a_counterpart(command):
    listed = re.findall(r"^  ([a-z-]+)  ", command("--help").split("Commands:")[1].split("Options:")[0], re.M)
    assert set(listed) == {*COUNTERPARTS, *OTHER_COMMANDS}
    assert all(hasattr(planted, name) for name in OTHER_COMMANDS.values() if name)


@pytest.mark.parametrize("name", COUNTERPARTS)
def test_every_option_has_a_counterpart(command, name):
    options = set(re.findall(r"^  (?:-\w, |    )--([a-z-]+)", command(name, "--help"), re.M))
    known = {parameter for it in COUNTERPARTS[name] for parameter in inspect.signature(it).parameters}
    assert len(options) > 5
    rest = options - SHELL_ONLY - IDLE[name] - NAMES.keys()
    assert not {option for option in rest if not known & {*PARAMETERS.get(option, [option.replace("-", "_")])}}


@pytest.fixture
def iris(tmp_path):
    X = load_iris().data
    np.savetxt(tmp_path / "iris.csv", X, delimiter=",")
    np.savetxt(tmp_path / "distances.csv", cdist(X[::3], X[::3]), delimiter=",")
    return X


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (planted.KMeans(3, metric="cosine"), "--metric cosine"),
        (planted.KMeans(3, standardize=True), "--standardize"),
        (planted.RatioCut(3, prove=False), "--objective ratio-cut --no-proof"),
        (planted.NormalizedCut(3, method="shi-malik"), "--objective normalized-cut --method shi-malik"),
        (planted.MeanWeight(3, clean_up=True, standardize=True), "--clean-up --standardize"),
    ],
)
def test_an_estimator_agrees_with_the_command(command, iris, model, options):
    record = command("cluster", "iris.csv", "-k", 3, "--json", *options.split())
    assert model.fit(iris).value_ == record["value"]
    assert planted.verify(iris, model.certificate_).bound == model.bound_
    if isinstance(model, planted.KMeans):
        assert (model.predict(iris) == model.labels_).all()
        assert -model.score(iris) == pytest.approx(model.inertia_)
        assert (model.transform(iris).min(axis=1) ** 2).sum() == pytest.approx(model.inertia_)


def test_distances(command, iris):
    X, D = iris[::3], cdist(iris[::3], iris[::3])
    model = planted.KMeans(3, metric="precomputed").fit(D)
    assert model.inertia_ == pytest.approx(planted.KMeans(3).fit(X).inertia_)
    assert planted.verify(D, model.certificate_).status == "optimal" and "<svg" in model.plot(D).svg
    with pytest.raises(ValueError, match="no centres"):
        model.predict(D)
    record = command("cluster", "distances.csv", "--distances", "-k", 3, "--objective", "mean-weight", "--json")
    assert planted.MeanWeight(3, metric="precomputed").fit(D).value_ == record["value"]


def test_a_range_of_k(command, iris):
    table, records = planted.choose_k(iris, range(2, 5)), command("cluster", "iris.csv", "-k", "2..4", "--json")
    frame = pd.DataFrame(table)
    for key in ("k", "value", "status", "silhouette"):
        assert frame[key].tolist() == [record[key] for record in records]
    assert table.best_k == 2 and table.models[3].inertia_ == frame.value[1] and "silhouette" in table.plot().svg
    limited = planted.choose_k(iris, [2, 3], max_size=60, prove=False)
    assert [row["status"] for row in limited] == ["infeasible", "bounded"] and "<svg" in limited.plot().svg


def test_the_relaxation_and_the_margins(command, tmp_path):
    A, _ = planted.generate.clique(60, 20, seed=1)
    np.savetxt(tmp_path / "graph.csv", A, fmt="%d", delimiter=",")
    record = command("clique", "graph.csv", "--relaxation", "x.csv", "--margins", "--json")
    result, relaxation = planted.max_clique(A), planted.relax(A, "clique")
    assert relaxation.value == pytest.approx(record["relaxation"]["value"]) and relaxation.distance_to(result) < 1e-3
    assert relaxation.matrix == pytest.approx(pd.read_csv(tmp_path / "x.csv", index_col=0).to_numpy(), abs=1e-6)
    assert vars(planted.margins(A, result)) == pytest.approx(record["margins"])
    with pytest.raises(planted.InvalidCertificate, match="other data"):
        planted.margins(~A, result)
    command("clique", "graph.csv", "--export-sdpa", "shell.dat-s")
    planted.export_sdpa(A, "clique", tmp_path / "python.dat-s")
    assert (tmp_path / "python.dat-s").read_text() == (tmp_path / "shell.dat-s").read_text()


def test_a_relaxed_clustering_and_a_baseline(iris):
    assert 0.9 < planted.relax(iris[::3], "kmeans", k=3).value / planted.KMeans(3).fit(iris[::3]).inertia_ < 1.0001
    assert planted.max_clique(nx.complete_graph(5), method="top-degrees", size=5).value == 5
    with pytest.raises(ValueError, match="method: .*`first-order`"):
        planted.max_clique(nx.complete_graph(5), method="best")


def test_a_segmentation(command, tmp_path):
    command("generate", "image", "--width", 24, "--height", 16, "--output", "picture.png")
    record = command("segment", "picture.png", "-k", 3, "--json", "--no-proof")
    result = planted.segment(tmp_path / "picture.png", 3, prove=False)
    assert result.value == record["value"] and result.mask.shape == (16, 24)
    assert np.bincount(result.mask[result.mask >= 0]).tolist() == [len(group) for group in record["groups"]]
    pixels = np.kron([[0.1, 0.9]], np.ones((6, 4)))
    result = planted.segment(pixels, 2)
    assert (result.mask == (pixels > 0.5)).all() and "<svg" in result.plot().svg
    assert planted.verify(pixels, result.certificate).status == result.status


def test_a_note_is_in_pythons_terms():
    [note] = planted.KMeans(3, prove=False).fit(load_wine(as_frame=True).data).notes_
    assert "`proline` holds" in note and "standardize=True" in note
