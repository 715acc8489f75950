"""What k-means and k-medoids share: weights, outliers, and demands."""

from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from . import _sklearn
from ._checks import finite, real, whole
from ._clusterer import Clusterer, Labels
from ._sources import Source

Fitted = TypeVar("Fitted", bound="Centred")


def with_demands(source: Source, demand: Any) -> Source:
    if demand is not None:
        demands = finite("demand", demand, 1)
        if len(demands) != source.shape[0]:
            raise ValueError(f"demand has {len(demands)} numbers, but X has {source.shape[0]} rows")
        source.options["demands"] = demands.tolist()
    return source


@dataclass(eq=False, repr=False, kw_only=True)
class Centred(_sklearn.Transformer, Clusterer):
    n_outliers: int = 0
    capacity: float | None = None
    min_load: float | None = None

    def _limits(self) -> dict[str, Any]:
        loads = {name: real(name, it) for name in ("capacity", "min_load") if (it := getattr(self, name)) is not None}
        return {"outliers": whole("n_outliers", self.n_outliers), **loads}

    def _solve(self, source: Source, must_link: Any, cannot_link: Any, **task: Any) -> dict[str, Any]:
        record = super()._solve(source, must_link, cannot_link, **task)
        self.inertia_, self.n_iter_, self._n_features_out = self.value_, 1, len(record["groups"])
        self.loads_ = np.array(record["loads"]) if "loads" in record else None
        self.scales_ = np.array(record["scales"]) if "scales" in record else None
        return record

    def fit(
        self: Fitted,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        must_link: Any = None,
        cannot_link: Any = None,
        demand: Any = None,
    ) -> Fitted:
        """Finds the groups of X, an array, a data frame or a sparse matrix. `y` is ignored.

        `must_link` and `cannot_link` are pairs of rows, by position, that must or must not share a
        group. `demand` is what each row adds to its group's load, and is 1 by default. Impossible
        constraints raise `InfeasibleError`. A row of weight 0 is no part of the problem, and is
        given the label of its nearest centre.
        """
        self._solve(with_demands(self._source(X, sample_weight, reset=True), demand), must_link, cannot_link)
        return self

    def fit_predict(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        must_link: Any = None,
        cannot_link: Any = None,
        demand: Any = None,
    ) -> Labels:
        """Fits, and returns `labels_`."""
        return self.fit(X, y, sample_weight, must_link, cannot_link, demand).labels_

    def fit_transform(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        must_link: Any = None,
        cannot_link: Any = None,
        demand: Any = None,
    ) -> Any:
        """Fits, and returns each row's distance from each centre."""
        return self.fit(X, y, sample_weight, must_link, cannot_link, demand).transform(X)

    def transform(self, X: Any) -> Any:
        raise NotImplementedError
