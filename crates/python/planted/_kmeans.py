"""k-means, in the place of scikit-learn's."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _native, _sklearn
from ._centred import Centred
from ._checks import Reals, finite, one_of, real, seed, whole
from ._clusterer import Labels
from ._sources import Source, row_weights
from ._watch import Watch


@dataclass(eq=False, repr=False, kw_only=True)
class KMeans(Centred):
    """The groups with the least sum of squared distances to their means, and a proved bound on that sum.

    Parameters
    ----------
    n_clusters : int
        The number of groups.
    time_limit : float, None or "auto"
        The seconds to work for, unless the gap closes; None is no limit. With "auto", the fit ends once
        more work has stopped paying, and after 10 seconds at the latest.
    gap : float
        An answer is optimal once the bound is within this share of its value.
    prove : bool
        If false, a good answer is kept at once, with a cheap bound.
    random_state : int, numpy generator or None
        Seeds the guesses. None is the same as 0.
    min_size, max_size : int, optional
        The fewest and the most rows of a group.
    n_outliers : int
        The most rows that may be left out, with the label -1.
    capacity, min_load : float, optional
        The most and the least that the `demand` of a group's rows may sum to.
    metric : {"euclidean", "cosine", "precomputed"}
        With "cosine", each row is first scaled to length 1. With "precomputed", X is a matrix of
        distances, not squared; there are then no centres, and so no `predict`.
    standardize : bool
        Whether each column is divided by its standard deviation. The centres stay in X's units.
    method : str
        One relaxation or baseline to run alone, by the name that the command's `--method` has.
    n_jobs : int, optional
        The most threads to use; by default one for each core.
    verbose : bool
        Whether to show a line of progress.
    init : array of shape (n_clusters, n_features), callable, "k-means++" or "random"
        Centres, or a function that gives them as in scikit-learn, are one of the search's starts.
        They also number the groups, so a refit from `cluster_centers_` keeps its numbers.
    n_init, max_iter, tol, copy_x, algorithm
        These are checked, so that code for scikit-learn runs. They have no effect, and nor does the
        name of an `init`, since the search chooses its own starts and never changes X.

    Attributes
    ----------
    labels_ : array of shape (n_samples,)
    cluster_centers_ : array of shape (n_clusters, n_features)
    inertia_, value_ : float
        The sum of squares.
    bound_ : float
        No clustering has a smaller sum.
    gap_ : float or None
        (inertia_ - bound_) / inertia_.
    status_ : {"optimal", "bounded"}
    stopped_by_ : {"proof", "stalled", "time_limit", "interrupt", "memory", "method"}
    notes_ : list of str
    certificate_ : Certificate
    ambiguous_ : array of int
        Where a gap is left, the rows that the relaxation divides between groups.
    scales_ : array of shape (n_features,), or None
        With `standardize`, what each column is multiplied by.
    loads_ : array of shape (n_clusters,), or None
        With `demand`, its sum in each group.
    n_iter_ : int
        Always 1, for code that expects scikit-learn's.

    Examples
    --------
    >>> X = [[0], [1], [2], [3], [10], [11]]
    >>> planted.KMeans(2).fit(X).labels_.tolist()
    [0, 0, 0, 0, 1, 1]
    >>> planted.KMeans(2, min_size=3).fit(X).labels_.tolist()
    [0, 0, 0, 1, 1, 1]
    """

    init: Any = "k-means++"
    n_init: int | str = "auto"
    max_iter: int = 300
    tol: float = 1e-4
    copy_x: bool = True
    algorithm: str = "lloyd"

    def _objective(self, source: Source, metric: str) -> dict[str, Any]:
        return {"objective": "kmeans", "sigma": None, "options": self._limits()}

    def _start(self, rows: Reals | None) -> Reals | None:
        """Checks the parameters of scikit-learn's, and returns any centres that they give."""
        if self.n_init != "auto":
            whole("n_init", self.n_init, 1)
        whole("max_iter", self.max_iter, 1, 2**63)
        real("tol", self.tol)
        one_of("algorithm", self.algorithm, ("lloyd", "elkan"))
        if not isinstance(self.copy_x, bool | np.bool_):
            raise ValueError(f"copy_x must be True or False, not {self.copy_x!r}")
        if isinstance(self.init, str):
            one_of("init, if it is no array of centres,", self.init, ("k-means++", "random"))
            return None
        if rows is None:
            raise ValueError("distances have no centres, so init cannot give any")
        centres, shape = self.init, (whole("n_clusters", self.n_clusters, 1), rows.shape[1])
        if callable(centres):
            centres = centres(rows, shape[0], random_state=np.random.RandomState(seed(self.random_state) % 2**32))
        start = finite("init", centres, 2)
        if start.shape != shape:
            raise ValueError(f"init has the shape {start.shape}, but the centres have {shape}")
        return start

    def _solve(self, source: Source, must_link: Any, cannot_link: Any, **task: Any) -> dict[str, Any]:
        start = self._start(source.matrix)
        record = super()._solve(source, must_link, cannot_link, start=start, **task)
        if source.matrix is None:
            return record
        self.cluster_centers_: Reals = np.array(record["centres"], np.float64)
        if start is not None:
            order = _native.successors(*self._measured(start), Watch(self.n_jobs))
            self.cluster_centers_ = self.cluster_centers_[order]
            self.loads_ = None if self.loads_ is None else self.loads_[order]
            self.labels_ = np.append(np.argsort(order), -1).astype(np.int32)[self.labels_]
        if source.weights is not None:
            weightless = source.weights == 0
            self.labels_[weightless] = self._nearest(source.matrix[weightless])
        return record

    def predict(self, X: Any) -> Labels:
        """The nearest centre of each row. No constraint applies."""
        return self._nearest(self._rows(X))

    def transform(self, X: Any) -> Any:
        """Each row's distance from each centre."""
        distances = _native.centre_distances(*self._measured(self._rows(X)), Watch(self.n_jobs))
        return distances.astype(np.float32) if getattr(X, "dtype", None) == np.float32 else distances

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Minus the sum of squared distances from the rows to their nearest centres."""
        squares = _native.least_squares(*self._measured(self._rows(X)), Watch(self.n_jobs))
        return -float(squares.sum() if sample_weight is None else squares @ row_weights(sample_weight, len(squares)))

    def _rows(self, X: Any) -> Reals:
        _sklearn.require_fitted(self)
        if self.metric == "precomputed":
            raise ValueError("distances have no centres to compare new rows with; labels_ has the fitted rows' groups")
        return _sklearn.table(self, X, reset=False)

    def _measured(self, rows: Reals) -> tuple[Reals, Reals]:
        """The rows and `cluster_centers_`, which a caller may have replaced, in the units of the objective."""
        centres = finite("cluster_centers_", self.cluster_centers_, 2)
        if not len(centres) or centres.shape[1] != rows.shape[1]:
            raise ValueError(f"cluster_centers_ has the shape {centres.shape}, but X has {rows.shape[1]} features")
        if self.metric == "cosine":
            return _native.directions(rows), centres
        scales = getattr(self, "scales_", None)
        return (rows, centres) if scales is None else (rows * scales, centres * scales)

    def _nearest(self, rows: Reals) -> Labels:
        return _native.nearest_centres(*self._measured(rows), Watch(self.n_jobs))
