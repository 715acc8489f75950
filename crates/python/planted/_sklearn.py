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
    # Before 1.6 it was a method.
    _IS_RECENT = hasattr(_validation, "validate_data")
    _validate = _validation.validate_data if _IS_RECENT else _base.BaseEstimator._validate_data

if HAS_SKLEARN and not TYPE_CHECKING:

    class Estimator(_base.ClusterMixin, _base.BaseEstimator):
        def __sklearn_tags__(self) -> Any:
            tags = super().__sklearn_tags__()
            tags.input_tags.sparse = True
            tags.input_tags.pairwise = "precomputed" in (getattr(self, "affinity", None), self.metric)
            return tags

    class Biclusterer(_base.BiclusterMixin, _base.BaseEstimator):
        def __sklearn_tags__(self) -> Any:
            tags = super().__sklearn_tags__()
            tags.input_tags.sparse = True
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

    class Biclusterer(Estimator):
        pass

    class Transformer:
        pass


def require_fitted(estimator: Any) -> None:
    if HAS_SKLEARN:
        _validation.check_is_fitted(estimator, "certificate_")
    elif not hasattr(estimator, "certificate_"):
        raise ValueError(f"this {type(estimator).__name__} is not fitted yet; call fit first")


def table(estimator: Any, X: Any, reset: bool) -> Reals:
    """X as doubles. Its columns are recorded if `reset`, and otherwise compared with the record."""
    # scikit-learn's checks take as long as a small fit, and a plain array needs few of them.
    is_plain = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and 0 < X.size < 100_000
    if is_plain and not hasattr(estimator, "feature_names_in_") and np.isfinite(X).all():
        if reset:
            estimator.n_features_in_ = X.shape[1]
        if getattr(estimator, "n_features_in_", None) == X.shape[1]:
            return aligned(X)
    if np.ma.is_masked(X):
        raise ValueError("X has masked entries, and missing values are not allowed")
    X = densified("X", X)
    try:
        matrix = aligned(_validate(estimator, X, reset=reset, dtype=np.float64)) if HAS_SKLEARN else finite("X", X, 2)
    except ValueError as error:
        if any(sign in str(error) for sign in ("NaN", "convert string")):
            advice = "planted.KMedoids with metric='gower' takes categories and missing values as they are"
            raise ValueError(f"{str(error).splitlines()[0].rstrip('.')}; {advice}") from None
        raise
    if not HAS_SKLEARN:
        record_columns(estimator, matrix, reset)
    return matrix


def record_columns(estimator: Any, X: Any, reset: bool) -> None:
    if HAS_SKLEARN:
        _validate(estimator, X, reset=reset, **{"skip_check_array": True} if _IS_RECENT else {"cast_to_ndarray": False})
    elif reset:
        estimator.n_features_in_ = X.shape[1]
    elif X.shape[1] != estimator.n_features_in_:
        raise ValueError(f"X has {X.shape[1]} features, but {estimator.n_features_in_} were fitted")
