"""Finds clusterings, cliques and bicliques, and proves how good each answer is.

>>> import planted
>>> X = [[0, 0], [0, 1], [9, 0], [9, 1]]
>>> model = planted.KMeans(n_clusters=2).fit(X)
>>> model.status_, model.inertia_
('optimal', 1.0)
>>> planted.verify(X, model.certificate_).status
'optimal'
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION, InvalidCertificate

if TYPE_CHECKING:
    from . import cvxpy as cvxpy
    from . import generate as generate
    from ._audit import Audit as Audit
    from ._audit import audit as audit
    from ._certificate import Certificate as Certificate
    from ._choose import KTable as KTable
    from ._choose import choose_k as choose_k
    from ._communities import Communities as Communities
    from ._communities import communities as communities
    from ._communities import correlation_clustering as correlation_clustering
    from ._dense import Biclustering as Biclustering
    from ._dense import densest_subgraph as densest_subgraph
    from ._graphs import disjoint_cliques as disjoint_cliques
    from ._graphs import max_biclique as max_biclique
    from ._graphs import max_clique as max_clique
    from ._graphs import max_independent_set as max_independent_set
    from ._kmeans import KMeans as KMeans
    from ._kmedoids import KMedoids as KMedoids
    from ._nuclear import Completion as Completion
    from ._nuclear import NuclearResult as NuclearResult
    from ._nuclear import Recovery as Recovery
    from ._nuclear import RobustPCA as RobustPCA
    from ._nuclear import SparseRecovery as SparseRecovery
    from ._nuclear import complete_matrix as complete_matrix
    from ._nuclear import minimize_nuclear_norm as minimize_nuclear_norm
    from ._nuclear import robust_pca as robust_pca
    from ._nuclear import sparse_recovery as sparse_recovery
    from ._partition import InfeasibleError as InfeasibleError
    from ._plot import Plot as Plot
    from ._reliance import Stability as Stability
    from ._result import Result as Result
    from ._segment import Segmentation as Segmentation
    from ._segment import segment as segment
    from ._similarity import MeanWeight as MeanWeight
    from ._similarity import MinMaxCut as MinMaxCut
    from ._similarity import NormalizedCut as NormalizedCut
    from ._similarity import RatioCut as RatioCut
    from ._thesis import Relaxation as Relaxation
    from ._thesis import export_sdpa as export_sdpa
    from ._thesis import margins as margins
    from ._thesis import relax as relax
    from ._verify import Verdict as Verdict
    from ._verify import verify as verify

__version__ = VERSION

# Each name is imported when it is first used, so that the command waits for neither numpy nor
# scikit-learn.
_HOMES = {
    "_audit": ["Audit", "audit"],
    "_certificate": ["Certificate"],
    "_choose": ["KTable", "choose_k"],
    "_communities": ["Communities", "communities", "correlation_clustering"],
    "_dense": ["Biclustering", "densest_subgraph"],
    "_graphs": ["disjoint_cliques", "max_biclique", "max_clique", "max_independent_set"],
    "_kmeans": ["KMeans"],
    "_kmedoids": ["KMedoids"],
    "_nuclear": [
        "Completion",
        "NuclearResult",
        "Recovery",
        "RobustPCA",
        "SparseRecovery",
        "complete_matrix",
        "minimize_nuclear_norm",
        "robust_pca",
        "sparse_recovery",
    ],
    "_partition": ["InfeasibleError"],
    "_plot": ["Plot"],
    "_reliance": ["Stability"],
    "_result": ["Result"],
    "_segment": ["Segmentation", "segment"],
    "_similarity": ["MeanWeight", "MinMaxCut", "NormalizedCut", "RatioCut"],
    "_thesis": ["Relaxation", "export_sdpa", "margins", "relax"],
    "_verify": ["Verdict", "verify"],
}
__all__ = ["InvalidCertificate"]
__all__ += [name for names in _HOMES.values() for name in names]


def __dir__() -> list[str]:
    return [*__all__, "generate"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in ("cvxpy", "generate"):
            return import_module(f".{name}", __name__)
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f".{home}", __name__), name)
                return globals()[name]
        raise AttributeError(f"module 'planted' has no attribute {name!r}")
