"""Each call of the package on a small input and a large one, with its peer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import kmedoids
import networkx as nx
import numpy as np
import planted
import recipes
from planted import generate
from scipy.optimize import linprog
from sklearn import cluster, metrics
from sklearn.feature_extraction.image import img_to_graph
from sklearn.neighbors import kneighbors_graph


def value_of(result: Any) -> float | None:
    value = getattr(result, "value_", getattr(result, "value", result))
    return float(value) if isinstance(value, int | float) else None


@dataclass
class Race:
    data: Any
    ours: Callable[[], Any]
    runner: str
    peer: Callable[[], Any]
    # The command and its options.
    shell: str = ""
    # What each side's result is worth.
    worth: Callable[[Any], float | None] = value_of
    own: Callable[[Any], float | None] = value_of


RACES: dict[str, Callable[[int], Race]] = {}


def rows(name: str, *sizes: tuple[int, ...]) -> Callable[[Callable[..., Race]], None]:
    return lambda make: RACES.update({name.format(*size): partial(make, *size) for size in sizes})


def blobs(n: int, columns: int, k: int, seed: int, separation: float = 4) -> Any:
    return np.random.default_rng(seed).permutation(generate.blobs([n // k] * k, columns, separation, seed=seed)[0])


def low_rank(side: int, rank: int, rng: np.random.Generator) -> Any:
    return rng.normal(size=(side, rank)) @ rng.normal(size=(rank, side))


def error_from(hidden: Any) -> Callable[[Any], float]:
    return lambda found: float(np.linalg.norm(found - hidden) / np.linalg.norm(hidden))


@rows("`KMeans`, no proof, {:,} × {}", (200, 4, 4, 1), (200_000, 20, 10, 10))
def _(n: int, columns: int, k: int, starts: int, seed: int) -> Race:
    X, peer = blobs(n, columns, k, seed), cluster.KMeans(k, n_init=starts, random_state=0)
    runner, ours = f"scikit-learn, `n_init={starts}`", planted.KMeans(k, prove=False)
    return Race(X, lambda: ours.fit(X), runner, lambda: peer.fit(X).inertia_, f"cluster -k {k} --no-proof")


@rows("`KMeans`, {:,} × {}", (200, 4, 4), (100_000, 3, 5))
def _(n: int, columns: int, k: int, seed: int) -> Race:
    X, peer = blobs(n, columns, k, seed, 6), cluster.KMeans(k, n_init=10, random_state=0)
    return Race(
        X,
        lambda: planted.KMeans(k).fit(X),
        "scikit-learn, `n_init=10`",
        lambda: peer.fit(X).inertia_,
        f"cluster -k {k}",
    )


def applied(method: str, n: int, columns: int, k: int, seed: int) -> Race:
    X = np.random.default_rng(seed).normal(size=(n, columns))
    ours, peer = planted.KMeans(k, prove=False).fit(X[:k]), cluster.KMeans(k, n_init=1)
    peer.cluster_centers_, peer.n_features_in_, peer._n_threads = ours.cluster_centers_, columns, recipes.CORES
    return Race(X, lambda: getattr(ours, method)(X), "scikit-learn", lambda: getattr(peer, method)(X))


rows("`predict`, {:,} × {}, k = {}", (100, 8, 8), (1_000_000, 8, 8), (50_000, 384, 256))(partial(applied, "predict"))
rows("`transform`, {:,} × {}, k = {}", (100, 8, 8), (50_000, 384, 256))(partial(applied, "transform"))


@rows("`KMedoids`, no proof, {:,} × {}", (200, 4, 4), (6000, 20, 20))
def _(n: int, columns: int, k: int, seed: int) -> Race:
    def peer() -> Any:
        distances = metrics.pairwise_distances(X)
        return min(kmedoids.fasterpam(distances, k, random_state=start).loss for start in range(10))

    X, shell = blobs(n, columns, k, seed), f"cluster -k {k} --objective kmedoids --no-proof"
    return Race(X, lambda: planted.KMedoids(k, prove=False).fit(X), "FasterPAM, ten starts", peer, shell)


@rows("`NormalizedCut`, no proof, {:,} × {}", (300, 4, 3), (20_000, 24, 8), (50_000, 10, 8), (300_000, 2, 8))
def _(n: int, columns: int, k: int, seed: int) -> Race:
    def worth(labels: Any) -> float:
        arcs = kneighbors_graph(X, 9)
        return recipes.normalized_cut(arcs + arcs.T, labels)

    # scikit-learn's default solver does not end on many columns.
    X, solver = blobs(n, columns, k, seed), "lobpcg" if columns > 4 else None
    peer = cluster.SpectralClustering(k, affinity="nearest_neighbors", eigen_solver=solver, random_state=0, n_jobs=-1)
    ours, shell = planted.NormalizedCut(k, prove=False), f"cluster -k {k} --objective normalized-cut --no-proof"
    return Race(X, lambda: ours.fit(X), "`SpectralClustering`", lambda: peer.fit_predict(X), shell, worth)


@rows("`MeanWeight`, no proof, {:,} items", (120, 4), (3000, 10))
def _(n: int, k: int, seed: int) -> Race:
    def worth(labels: Any) -> float:
        return float(sum(W[np.ix_(it, it)].sum() / it.sum() for it in labels == np.arange(k)[:, None]))

    W = generate.similarities([n // k] * k, seed=seed)[0]
    ours = planted.MeanWeight(k, affinity="precomputed", prove=False)
    peer, shell = cluster.SpectralClustering(k, affinity="precomputed"), f"cluster --similarity -k {k} --no-proof"
    return Race(W, lambda: ours.fit(W), "`SpectralClustering`", lambda: peer.fit_predict(W), shell, worth)


@rows("`choose_k`, no proof, {:,} × {}", (200, 4), (50_000, 10))
def _(n: int, columns: int, seed: int) -> Race:
    def silhouette(k: int) -> Any:
        return metrics.silhouette_score(X, cluster.KMeans(k, n_init=10).fit_predict(X), sample_size=3000)

    X, ks = blobs(n, columns, 5, seed), range(2, 9)
    runner, shell = "scikit-learn, `n_init=10`", "cluster -k 2..8 --no-proof"
    return Race(X, lambda: planted.choose_k(X, ks, prove=False).best_k, runner, lambda: max(ks, key=silhouette), shell)


@rows("`audit`, no proof, {:,} × {}", (200, 4), (100_000, 10))
def _(n: int, columns: int, seed: int) -> Race:
    (X, labels), peer = generate.blobs([n // 5] * 5, columns, 4, seed=seed), cluster.KMeans(5, n_init=10)
    return Race(
        X,
        lambda: planted.audit(X, labels, prove=False),
        "scikit-learn, `n_init=10`",
        lambda: peer.fit(X).inertia_,
        own=lambda it: it.best.value_,
    )


@rows("`stability`, {:,} × {}", (150, 4), (30_000, 3))
def _(n: int, columns: int, seed: int) -> Race:
    def peer() -> Any:
        samples = np.random.default_rng(seed).integers(0, n, (100, n))
        labels = [cluster.KMeans(3).fit(X[sample]).predict(X) for sample in samples]
        return [metrics.adjusted_rand_score(labels[0], it) for it in labels]

    X = blobs(n, columns, 3, seed, 6)
    return Race(
        X, lambda: planted.KMeans(3).fit(X).stability(X), "100 bootstrap fits", peer, "cluster -k 3 --stability 1%"
    )


@rows("`segment`, no proof, {0} × {0}", (30,), (300,))
def _(side: int, seed: int) -> Race:
    def peer() -> Any:
        graph = img_to_graph(pixels / 255)
        graph.data = np.exp(-5 * graph.data / graph.data.std()) + 1e-6
        return cluster.spectral_clustering(graph, n_clusters=3, random_state=0)

    pixels = generate.image(side, side, seed=seed)[0]
    return Race(pixels, lambda: planted.segment(pixels, 3, prove=False), "`spectral_clustering`", peer)


@rows("`communities`, no proof, {:,} vertices", (200, 5), (100_000, 200))
def _(n: int, k: int, seed: int) -> Race:
    A = generate.communities([n // k] * k, 8 * k / n, 3 / n, seed=seed)[0]
    peer, shell = partial(recipes.graph(A).community_leiden, "modularity", n_iterations=-1), "communities --no-proof"
    return Race(
        A, lambda: planted.communities(A, prove=False), "igraph's Leiden", peer, shell, lambda it: it.modularity
    )


@rows("`correlation_clustering`, no proof, {:,} vertices", (200, 5), (100_000, 200))
def _(n: int, k: int, seed: int) -> Race:
    def worth(groups: Any) -> float:
        return float(groups.graph.ecount() - sum(groups.crossing()) - t * sum(s * (s - 1) / 2 for s in groups.sizes()))

    A, t = generate.communities([n // k] * k, 8 * k / n, 3 / n, seed=seed)[0], 3 * k / n
    peer = partial(recipes.graph(A).community_leiden, "CPM", resolution=t, n_iterations=-1)
    shell = f"communities --objective correlation --threshold {t} --no-proof"
    return Race(A, lambda: planted.correlation_clustering(A, t, prove=False), "igraph's Leiden", peer, shell, worth)


@rows("`max_clique`, {:,} vertices", (100, 12), (500, 25))
def _(n: int, size: int, seed: int) -> Race:
    A = generate.clique(n, size, seed=seed)[0]
    return Race(A, lambda: planted.max_clique(A), "igraph", recipes.graph(A).clique_number, "clique")


@rows("`max_clique`, `top=20`, {:,} vertices", (200,), (200_000,))
def _(n: int, seed: int) -> Race:
    A = generate.power_law(n, 5 * n, 12, seed=seed)[0]
    G = recipes.graph(A)
    return Race(
        A,
        lambda: planted.max_clique(A, top=20),
        "igraph",
        lambda: sorted(map(len, G.maximal_cliques()))[-20],
        "clique --top 20",
        own=lambda it: it.values[-1],
    )


def covered(n: int, k: int, seed: int) -> Race:
    A = generate.power_law(n, 2 * n, 8, seed=seed)[0]
    G = recipes.graph(A)
    ours = partial(planted.disjoint_cliques, A, k) if k else partial(planted.max_independent_set, A)
    shell = f"disjoint-cliques -k {k}" if k else "clique --complement"
    return Race(A, ours, "HiGHS", lambda: -recipes.cover(G.maximal_cliques(), n, k).fun, shell)


rows("`max_independent_set`, {:,} vertices", (200, 0), (100_000, 0))(covered)
rows("`disjoint_cliques`, {:,} vertices", (200, 5), (5000, 20))(covered)


@rows("`max_biclique`, {0} × {0}", (20, 6), (70, 14))
def _(side: int, size: int, seed: int) -> Race:
    B = generate.biclique((side, side), (size, size), seed=seed)[0]
    return Race(B, lambda: planted.max_biclique(B), "igraph", lambda: recipes.biclique(B), "biclique")


@rows("`densest_subgraph`, {:,} vertices", (200,), (100_000,))
def _(n: int, seed: int) -> Race:
    A = generate.power_law(n, 4 * n, 8, seed=seed)[0]
    G = nx.Graph(A)
    return Race(
        A,
        lambda: planted.densest_subgraph(A),
        "networkx",
        lambda: nx.approximation.densest_subgraph(G, method="greedy++")[0],
        "dense",
    )


@rows("`Biclustering`, no proof, {:,} × {:,}", (80, 40), (4000, 1000))
def _(m: int, n: int, seed: int) -> Race:
    def worth(model: Any) -> float:
        blocks = (model.get_submatrix(block, X) - X.mean() for block in range(4))
        return float(sum(it.sum() / max(it.size, 1) ** 0.5 for it in blocks))

    X, peer = generate.biclusters((m, n), 4, (m // 5, n // 5), seed=seed)[0], cluster.SpectralCoclustering(4)
    ours, shell = planted.Biclustering(4, prove=False), "bicluster -k 4 --no-proof"
    return Race(X, lambda: ours.fit(X), "`SpectralCoclustering`", lambda: peer.fit(X), shell, worth)


@rows("`sparse_recovery`, {:,} × {:,}", (50, 200, 8), (1000, 4000, 150))
def _(m: int, n: int, nonzeros: int, seed: int) -> Race:
    rng = np.random.default_rng(seed)
    A = rng.normal(size=(m, n))
    b = A[:, :nonzeros] @ rng.normal(size=nonzeros)
    return Race(
        A,
        lambda: planted.sparse_recovery(A, b),
        "HiGHS",
        lambda: linprog(np.ones(2 * n), A_eq=np.hstack([A, -A]), b_eq=b).fun,
    )


@rows("`robust_pca`, {0:,} × {0:,}, error", (60, 3), (1000, 25))
def _(side: int, rank: int, seed: int) -> Race:
    L = low_rank(side, rank, rng := np.random.default_rng(seed))
    M, error = L + (rng.random(L.shape) < 0.1) * rng.uniform(-50, 50, L.shape), error_from(L)
    peer, shell = partial(recipes.augmented_lagrangian, M, side**-0.5, 1.5), "complete --split"
    return Race(M, lambda: planted.robust_pca(M).low_rank, "inexact ALM", peer, shell, error, error)


@rows("`complete_matrix`, {0:,} × {0:,}, error", (60, 3, 50), (1200, 10, 20))
def _(side: int, rank: int, percent: int, seed: int) -> Race:
    L = low_rank(side, rank, rng := np.random.default_rng(seed))
    M, error = np.where(rng.random(L.shape) < percent / 100, L, np.nan), error_from(L)
    peer = partial(recipes.augmented_lagrangian, M, np.inf, 1.1)
    return Race(M, lambda: planted.complete_matrix(M).matrix, "inexact ALM", peer, "", error, error)


@rows("`minimize_nuclear_norm`, {0} × {0}, error", (10, 1), (50, 3))
def _(side: int, rank: int, seed: int) -> Race:
    L = low_rank(side, rank, rng := np.random.default_rng(seed))
    A, error = rng.normal(size=(7 * side * rank, side**2)), error_from(L)
    ours = partial(planted.minimize_nuclear_norm, A, b := A @ L.ravel(), L.shape)
    return Race(A, lambda: ours().matrix, "SCS", lambda: recipes.least_nuclear_norm(A, b, side), "", error, error)


@rows("`relax`, {} items", (30,), (300,))
def _(n: int, seed: int) -> Race:
    W = generate.similarities([n // 3] * 3, seed=seed)[0]
    ours = partial(planted.relax, W, "mean-weight", k=3, affinity="precomputed")
    return Race(
        W,
        ours,
        "SCS",
        lambda: recipes.relaxed_clustering(W, 3, "SCS", eps=1e-6),
        "cluster --similarity -k 3 --relaxation x.csv",
    )


@rows("CVXPY, a clustering of order {}", (30,), (90,), (300,))
def _(n: int, seed: int) -> Race:
    solve = partial(recipes.relaxed_clustering, generate.similarities([n // 3] * 3, seed=seed)[0], 3)
    return Race(None, lambda: solve(planted.cvxpy.PLANTED()), "SCS", lambda: solve("SCS", eps=1e-8))


@rows("CVXPY, a cut of order {}", (30,), (200,))
def _(n: int, seed: int) -> Race:
    solve = partial(recipes.relaxed_cut, generate.clique(n, 2, 0.2, seed=seed)[0])
    return Race(None, lambda: solve(planted.cvxpy.PLANTED()), "SCS", lambda: solve("SCS", eps=1e-8))
