"""Tables with categories and missing values, as numbers."""

from typing import Any

import numpy as np

from ._checks import Reals, densified

# For each column that holds categories, the number of each.
Codes = dict[int, dict[Any, int]]


def is_missing(value: Any) -> bool:
    # Neither NaN nor pandas's NA equals itself.
    return value is None or str(value == value) != "True"


def cells(X: Any) -> Any:
    table = np.asarray(densified("X", X.to_numpy() if hasattr(X, "columns") else X), dtype=object)
    if table.ndim != 2 or not table.size:
        raise ValueError(f"X must be a 2D table with rows and columns, but has the shape {table.shape}")
    return table


def categories(X: Any, categorical: Any) -> list[int]:
    """The columns that hold words, that a frame calls categorical, or that `categorical` names by label or position."""
    table, labels = cells(X), list(getattr(X, "columns", ()))
    named = {labels.index(it) if it in labels else it for it in (() if categorical is None else categorical)}
    if strangers := named - set(range(table.shape[1])):
        raise ValueError(f"categorical names {strangers.pop()!r}, which is no column")
    named |= {at for at, kind in enumerate(getattr(X, "dtypes", ())) if str(kind).lower().startswith("categor")}
    return [at for at, column in enumerate(table.T) if at in named or any(isinstance(it, str) for it in column)]


def coded(X: Any, codes: Codes) -> Reals:
    """X with NaN for what is missing. Categories are numbered as they come, after those that `codes` has already."""
    table = cells(X)
    matrix = np.empty(table.shape)
    for at, column in enumerate(table.T):
        known = codes.get(at)
        number = float if known is None else lambda it, known=known: known.setdefault(it, len(known))
        try:
            matrix[:, at] = [np.nan if is_missing(it) else number(it) for it in column]
        except (TypeError, ValueError) as error:
            raise ValueError(f"column {at} of X holds neither numbers nor categories: {error}") from None
    return matrix
