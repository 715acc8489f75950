"""What the estimators take from scikit-learn. Without it they still fit, predict and pickle."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ._checks import Reals, aligned, densified, finite

try:
    import sklearn.base as _base
    import sklearn.utils.validation as _validation
except ModuleNotFoundError:
    HAS_SKLEARN = False
else:
    # One from before 1.2 is of no use.
    HAS_SKLEARN = hasattr(_base, "ClassNamePrefixFeaturesOutMixin")

if HAS_SKLEARN and not TYPE_CHECKING:

    class Estimator(_base.ClusterMixin, _base.BaseEstimator):
        def __sklearn_tags__(self) -> Any:
            tags = super().__sklearn_tags__()
            tags.input_tags.sparse = True
            tags.input_tags.pairwise = "precomputed" in (getattr(self, "affinity", None), self.metric)
            return tags

    class Transformer(_base.ClassNamePrefixFeaturesOutMixin, _base.TransformerMixin):
        def __sklearn_tags__(self) -> Any:
            tags = super().__sklearn_tags__()
            tags.transformer_tags.preserves_dtype = ["float64", "float32"]
            return tags

else:

    class Estimator:
        def __repr__(self) -> str:
            return f"{type(self).__name__}(n_clusters={vars(self)['n_clusters']})"

    class Transformer:
        pass


def require_fitted(estimator: Any) -> None:
    if HAS_SKLEARN:
        _validation.check_is_fitted(estimator, "labels_")
    elif not hasattr(estimator, "labels_"):
        raise ValueError(f"this {type(estimator).__name__} is not fitted yet; call fit first")


def table(estimator: Any, X: Any, reset: bool) -> Reals:
    """X as doubles. Its columns are recorded if `reset`, and otherwise compared with the record."""
    if np.ma.is_masked(X):
        raise ValueError("X has masked entries, and missing values are not allowed")
    X = densified("X", X)
    if HAS_SKLEARN:
        # Before 1.6 it was a method.
        validate = getattr(_validation, "validate_data", None) or _base.BaseEstimator._validate_data
        return aligned(validate(estimator, X, reset=reset, dtype=np.float64))
    matrix = finite("X", X, 2)
    if reset:
        estimator.n_features_in_ = matrix.shape[1]
    elif matrix.shape[1] != estimator.n_features_in_:
        raise ValueError(f"X has {matrix.shape[1]} features, but {estimator.n_features_in_} were fitted")
    return matrix
