"""k-medoids, which is the p-median problem."""

import json
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import _mixed, _native, _sklearn
from ._centred import Centred
from ._checks import Reals, finite, one_of
from ._clusterer import Labels
from ._sources import Source, checked_points, row_weights
from ._watch import Watch

METRICS = ("euclidean", "manhattan", "cosine", "haversine", "gower", "precomputed")


@dataclass(eq=False, repr=False, kw_only=True)
class KMedoids(Centred):
    """The groups with the least sum of distances to their medoids, which are rows, and a proved bound on that sum.

    Parameters
    ----------
    n_clusters : int
        The number of groups.
    metric : {"euclidean", "manhattan", "cosine", "haversine", "gower", "precomputed"}
        "cosine" is 1 - cos. "haversine" is in kilometres, from degrees of latitude and longitude, which come in
        that order unless a frame names them. "gower" takes categories and missing values as they are. With
        "precomputed", X is a matrix of distances, and `predict` takes the distances of new rows from the fitted ones.
    categorical : list, optional
        For "gower", the columns of numbers that only name categories, by label or position.
    capacity, min_load : float, optional
        The most and the least that the `demand` of a group's rows may sum to.
    time_limit, gap, prove, random_state, min_size, max_size, n_outliers, standardize, n_jobs, verbose
        As for `KMeans`.

    Attributes
    ----------
    labels_ : array of shape (n_samples,)
    medoid_indices_ : array of shape (n_clusters,)
        The position of each group's medoid.
    cluster_centers_ : array of shape (n_clusters, n_features), or None
        Those rows, with each category as its number.
    inertia_, value_ : float
        The sum of distances.
    bound_, gap_, status_, stopped_by_, notes_, certificate_, loads_, scales_
        As for `KMeans`.

    Examples
    --------
    >>> X = [[0], [1], [2], [3], [10], [11]]
    >>> model = planted.KMedoids(2).fit(X)
    >>> model.medoid_indices_.tolist(), model.inertia_, model.status_
    ([1, 4], 5.0, 'optimal')
    >>> planted.KMedoids(2, capacity=5).fit(X, demand=[2, 2, 1, 1, 1, 1]).labels_.tolist()
    [0, 0, 0, 1, 1, 1]
    """

    categorical: Any = None

    def _reading(self) -> dict[str, Any] | None:
        return {"kind": "distances"} if one_of("metric", self.metric, METRICS) == "precomputed" else None

    def _source(self, X: Any, sample_weight: Any, reset: bool) -> Source:
        if self.metric == "gower":
            if reset:
                self._codes: _mixed.Codes = {at: {} for at in _mixed.categories(X, self.categorical)}
            source = checked_points(self._mixed_rows(X, reset), X, sample_weight)
            return replace(source, options={"categories": list(self._codes)})
        if self.categorical is not None:
            raise ValueError("categorical is only for metric='gower'")
        if self.metric != "precomputed" or sample_weight is None:
            return super()._source(X, sample_weight, reset)
        source = super()._source(X, None, reset)
        source.options["weights"] = row_weights(sample_weight, source.shape[0]).tolist()
        return source

    def _mixed_rows(self, X: Any, reset: bool) -> Reals:
        if not reset:
            _sklearn.require_fitted(self)
        matrix = _mixed.coded(X, self._codes if reset else deepcopy(self._codes))
        _sklearn.record_columns(self, X if hasattr(X, "columns") else matrix, reset)
        return matrix

    def _objective(self, source: Source, metric: str) -> dict[str, Any]:
        source.options["metric"] = "euclidean" if self.metric == "precomputed" else self.metric
        return {"objective": "kmedoids", "sigma": None, "options": self._limits()}

    def _solve(self, source: Source, must_link: Any, cannot_link: Any, **task: Any) -> dict[str, Any]:
        record = super()._solve(source, must_link, cannot_link, **task)
        self.medoid_indices_ = source.rows(record["medoids"])
        self.cluster_centers_ = None if source.matrix is None else source.matrix[self.medoid_indices_]
        options = self.certificate_.problem.get("options", {})
        self._measure = {name: options[name] for name in ("metric", "categories", "coordinates") if name in options}
        if source.matrix is not None and source.weights is not None and (weightless := source.weights == 0).any():
            self.labels_[weightless] = self._distances(source.matrix[weightless]).argmin(axis=1)
        return record

    def _distances(self, rows: Reals) -> Reals:
        assert self.cluster_centers_ is not None
        points, scales = np.vstack([self.cluster_centers_, rows]), self.scales_
        listed = None if scales is None else scales.tolist()
        return _native.medoid_distances(
            points, len(points) - len(rows), listed, json.dumps(self._measure), Watch(self.n_jobs)
        )

    def _to_medoids(self, X: Any) -> Reals:
        _sklearn.require_fitted(self)
        if self.metric != "precomputed":
            return self._distances(
                self._mixed_rows(X, False) if self.metric == "gower" else _sklearn.table(self, X, False)
            )
        distances = finite("X", X, 2)
        if distances.shape[1] != len(self.labels_):
            raise ValueError(
                f"X has {distances.shape[1]} features, but needs a distance from each of {len(self.labels_)} rows"
            )
        return distances[:, self.medoid_indices_]

    def predict(self, X: Any) -> Labels:
        """The nearest medoid of each row. No constraint applies."""
        labels: Labels = self._to_medoids(X).argmin(axis=1).astype(np.int32)
        return labels

    def transform(self, X: Any) -> Any:
        """Each row's distance from each medoid."""
        distances = self._to_medoids(X)
        return distances.astype(np.float32) if getattr(X, "dtype", None) == np.float32 else distances

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Minus the sum of distances from the rows to their nearest medoids."""
        least = self._to_medoids(X).min(axis=1)
        return -float(least.sum() if sample_weight is None else least @ row_weights(sample_weight, len(least)))
