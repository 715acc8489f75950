"""Checks of what a caller passes, each with a message that names the argument."""

import math
import os
import sys
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import COORDINATES

Reals = NDArray[np.float64]
Indices = NDArray[np.uintp]


def whole(name: str, value: object, least: int = 0, most: int = 2**32 - 1) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return int(value)


def whole_or_none(name: str, value: object, least: int = 0) -> int | None:
    return None if value is None else whole(name, value, least)


def real(name: str, value: object, least: float = 0, below: float = math.inf) -> float:
    if not isinstance(value, Real) or not least <= float(value) < below:
        raise ValueError(f"{name} must be a number in [{least}, {below}), not {value!r}")
    return float(value)


def is_auto(time_limit: object) -> bool:
    return isinstance(time_limit, str) and time_limit == "auto"


def seconds(time_limit: object) -> float | None:
    return None if time_limit is None or time_limit == math.inf else real("time_limit", time_limit)


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def seed(random_state: object) -> int:
    """None is the seed 0, so that a run can always be repeated."""
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int.from_bytes(random_state.bytes(8), "little")
    return 0 if random_state is None else whole("random_state", random_state, 0, 2**64 - 1)


def is_from(module: str, kind: str, value: object) -> bool:
    """Whether `value` is a `module.kind`. It cannot be if that module was never imported."""
    return isinstance(value, getattr(sys.modules.get(module), kind, ()))


def is_path(value: Any) -> bool:
    """Whether `value` names a file. Python words a missing one best, so it is opened here."""
    if is_named := isinstance(value, str | os.PathLike):
        open(value, "rb").close()
    return is_named


def is_sparse(value: object) -> bool:
    return is_from("scipy.sparse", "sparray", value) or is_from("scipy.sparse", "spmatrix", value)


def densified(name: str, value: Any) -> Any:
    if not is_sparse(value):
        return value
    if math.prod(value.shape) > COORDINATES:
        raise ValueError(
            f"{name} has the shape {value.shape}, and at most {COORDINATES} numbers are made dense; "
            "reduce its columns first, for example with scikit-learn's TruncatedSVD"
        )
    return value.toarray()


def aligned(doubles: Any) -> Reals:
    return np.require(np.asarray(doubles), requirements="A")


def reals(name: str, value: Any, dimensions: int) -> Reals:
    """`value` as doubles, with NaN for what is masked. An array of doubles is not copied."""
    try:
        array = np.asanyarray(densified(name, value))
        if array.dtype.kind in "cmM":
            raise TypeError(f"its type is {array.dtype}")
        doubles = aligned(np.ma.filled(array.astype(np.float64, copy=False), np.nan))
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} is not an array of real numbers: {error}") from None
    if doubles.ndim != dimensions:
        raise ValueError(f"{name} must be a {dimensions}D array, but has the shape {doubles.shape}")
    return doubles


def finite(name: str, value: Any, dimensions: int) -> Reals:
    array = reals(name, value, dimensions)
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(array))[0]
        raise ValueError(f"{name}{place.tolist()} is {array[tuple(place)]}, and NaN and infinity are not allowed")
    return array


def indices(value: Any) -> Indices:
    return np.ascontiguousarray(value, dtype=np.uintp)


def labelled(groups: list[Indices], count: int) -> NDArray[np.int32]:
    """The group of each of `count` items, or -1."""
    labels = np.full(count, -1, np.int32)
    for label, group in enumerate(groups):
        labels[group] = label
    return labels
