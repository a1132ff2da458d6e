"""Users' columns to the design matrix: a number is one column, a category one column a level."""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array

from boundarylab.arrays import Floats, Ints, Labels
from boundarylab.data.limits import MAX_LEVELS
from boundarylab.errors import InputError
from boundarylab.wording import listed

MAX_CELLS = 250_000_000  # of the design matrix: 2 GB


@dataclass(frozen=True)
class Feature:
    name: str
    start: int  # its first column in the design matrix
    levels: tuple[Any, ...] = ()  # none for a number
    shares: tuple[float, ...] = ()  # of each level in the training rows

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + max(len(self.levels), 1))

    def codes(self, column: pd.Series) -> Ints:
        """Each value's position among the levels; -1 where missing or unseen."""
        codes, values = pd.factorize(column)
        position = {level: code for code, level in enumerate(self.levels)}
        return np.array([*(position.get(value, -1) for value in values), -1])[codes]


@dataclass(frozen=True)
class Encoding:
    features: tuple[Feature, ...]
    named: bool  # whether the training columns had names to match by

    @classmethod
    def learn(
        cls, frame: pd.DataFrame, named: bool = True, categories: Container[str] = ()
    ) -> "Encoding":
        """Columns of text are categorical, and so are those named in `categories`."""
        features: list[Feature] = []
        for name, dtype in zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True):
            start = features[-1].span.stop if features else 0
            if dtype.kind in "iuf" and name not in categories:
                features.append(Feature(name, start))
            else:
                features.append(_learn_feature(name, frame[name], start, name in categories))
        return cls(tuple(features), named)

    @cached_property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @cached_property
    def terms(self) -> list[str]:
        """The name of each column of the design matrix."""
        return [
            term
            for feature in self.features
            for term in [f"{feature.name} = {level}" for level in feature.levels] or [feature.name]
        ]

    def feature(self, key: str | int) -> Feature:
        if str(key) in self.names:
            return self.features[self.names.index(str(key))]
        if isinstance(key, int | np.integer) and 0 <= key < len(self.features):
            return self.features[key]
        raise InputError(f"{key} is not a feature of this model, which has {listed(self.names)}.")

    def select(self, X: Any, owner: str = "the model") -> pd.DataFrame:
        return select_columns(X, self.names, self.named, owner)

    def design(self, frame: pd.DataFrame, gaps: bool = False, average: bool = False) -> Floats:
        """The (rows, terms) matrix.

        With `gaps`, a missing number stays NaN and a missing category has no level. An unseen
        category has no level either or, with `average`, the training shares of all levels.
        """
        if len(frame) * len(self.terms) > MAX_CELLS:
            raise InputError(
                f"{len(frame):,} rows by {len(self.terms):,} terms are more than the "
                f"{MAX_CELLS:,} cells that a model can take. Choose fewer features."
            )
        if not any(feature.levels for feature in self.features):
            # Sound numbers are taken whole, often without a copy.
            with suppress(TypeError, ValueError), np.errstate(all="ignore"):
                design: Floats = np.asfortranarray(frame.to_numpy(dtype=float))
                if np.isfinite(design.sum()):
                    return design
        return self.coded((column for _, column in frame.items()), len(frame), gaps, average)

    def coded(self, columns: Iterable[Any], rows: int, gaps: bool, average: bool) -> Floats:
        """`design` from an array for each feature. An array of one value serves every row."""
        design = np.empty((rows, len(self.terms)), order="F")
        for feature, column in zip(self.features, columns, strict=True):
            if feature.levels:
                codes = np.broadcast_to(feature.codes(column), rows)
                unknown = codes < 0
                if not gaps and unknown.any() and pd.isna(column).any():
                    raise _missing(feature.name, column)
                design[:, feature.span] = (np.arange(len(feature.levels))[:, None] == codes).T
                if average:
                    design[unknown, feature.span] = feature.shares
            else:
                design[:, feature.start] = numbers(feature.name, column, gaps)
        return design

    def unseen(self, frame: pd.DataFrame) -> Iterator[str]:
        for feature in self.features:
            if feature.levels:
                column = frame[feature.name].dropna()
                if len(new := column[feature.codes(column) < 0].unique()):
                    yield (
                        f"{listed(new)} in {feature.name} was not in the training rows, "
                        "so it counts for no level in particular."
                    )


def as_frame(X: Any) -> pd.DataFrame:
    """`X` with text column names: its own, or x1, x2, … for an array."""
    if not isinstance(X, pd.DataFrame):
        try:
            values = check_array(X, dtype=np.float64, ensure_all_finite=False)
        except ValueError as error:
            raise InputError(f"X must be a DataFrame or a table of numbers. {error}") from None
        names = [f"x{number + 1}" for number in range(values.shape[1])]
        return pd.DataFrame(values, columns=names, copy=False)
    if 0 in X.shape:
        raise InputError(f"X has no {'rows' if X.shape[1] else 'columns'}.")
    if not all(isinstance(name, str) for name in X.columns.tolist()):
        X = X.rename(columns=str)
    if not X.columns.is_unique:
        raise InputError(f"X has two columns named {X.columns[X.columns.duplicated()][0]}.")
    return X


def select_columns(X: Any, names: list[str], named: bool, owner: str) -> pd.DataFrame:
    """The model's columns of `X`, by name where both have names, and otherwise in order."""
    frame = as_frame(X)
    if frame.columns.tolist() == names:
        return frame
    if named and isinstance(X, pd.DataFrame):
        if absent := [name for name in names if name not in frame]:
            raise InputError(f"The rows have no column {listed(absent)}, which {owner} needs.")
        return frame[names]
    if frame.shape[1] != len(names):
        raise InputError(
            f"X has {frame.shape[1]} features, but {owner} is expecting "
            f"{len(names)} features as input."
        )
    return frame.set_axis(names, axis=1)


def numbers(name: str, column: Any, gaps: bool = False) -> Floats:
    """A column as finite floats, or NaN where `gaps` allows."""
    try:
        if column.dtype.kind != "f":
            column = pd.Series(column, copy=False).to_numpy(dtype=float, na_value=np.nan)
        values: Floats = np.asarray(column, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers: {error}.") from None
    if not np.isfinite(values).all():
        if np.isinf(values).any():
            raise InputError(f"{name} holds an infinite value. Leave that row out.")
        if not gaps:
            raise _missing(name, column)
    return values


def sorted_levels(values: Any) -> tuple[Ints, Labels]:
    """Codes (-1 where missing) and the values present: sorted, or in their declared order."""
    if isinstance(values.dtype, pd.CategoricalDtype):  # coded already
        codes, labels = pd.array(values, copy=False).codes, np.asarray(values.dtype.categories)
        order = np.flatnonzero(np.bincount(codes + np.int32(1), minlength=len(labels) + 1)[1:])
    elif isinstance(values.dtype, np.dtype) and values.dtype.kind == "i" and _small(values):
        codes = np.asarray(values)
        order = np.flatnonzero(np.bincount(codes))
        labels = np.arange(order[-1] + 1, dtype=codes.dtype)
    else:
        codes, found = pd.factorize(values)
        labels, order = np.asarray(found), np.arange(len(found))
    if not getattr(values.dtype, "ordered", False):
        present = labels[order]
        mixed = labels.dtype == object and len({isinstance(one, str) for one in present}) > 1
        order = order[np.argsort(present.astype(str) if mixed else present)]
    ranks = np.full(len(labels) + 1, -1, np.int16 if len(order) < 2**15 else np.intp)
    ranks[order] = np.arange(len(order))
    return ranks.take(codes), labels[order]


def _small(values: Any) -> bool:
    """Whether whole numbers can serve as their own codes."""
    return bool(values.min() >= 0 and values.max() < 100)


def _learn_feature(name: str, column: pd.Series, start: int, coded: bool) -> Feature:
    if column.dtype == object:
        column = column.infer_objects()
    if column.dtype.kind in "iuf" and not coded:
        return Feature(name, start)
    if column.dtype.kind in "mMc":
        raise InputError(f"{name} holds neither numbers nor categories. Turn it into one of them.")
    codes, levels = sorted_levels(column)
    if column.dtype.kind == "f" and len(levels) > max(len(column) / 2, 20):
        raise InputError(
            f"{name} is a measurement with {len(levels):,} different values, so it cannot be "
            "categorical. Choose another distribution for it."
        )
    if not 0 < len(levels) <= MAX_LEVELS:
        raise InputError(
            f"{name} has {len(levels):,} different values, and a categorical feature can have "
            f"from 1 to {MAX_LEVELS:,}. Leave it out."
        )
    counts = np.bincount(codes[codes >= 0])
    return Feature(name, start, tuple(levels.tolist()), tuple(counts / counts.sum()))


def _missing(name: str, column: Any) -> InputError:
    return InputError(
        f"{name} is missing (NaN) in {pd.isna(column).sum():,} of {len(column):,} rows. "
        "Leave those rows out, or fill them."
    )
