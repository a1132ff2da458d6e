"""The planes that a map can show: a slice along one or two features, or a projection of all."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.arrays import Floats
from boundarylab.errors import InputError
from boundarylab.methods.base import Method
from boundarylab.methods.encoding import Encoding, Feature, as_frame, numbers
from boundarylab.methods.fisher import Fisher
from boundarylab.methods.lattice import Lattice
from boundarylab.methods.moments import Moments, Terms, dummy_columns, informative_terms
from boundarylab.wording import listed

Span = tuple[float, float]
Point = dict[str, Any]  # a value for each feature
_MARGIN = 0.06


@dataclass(frozen=True)
class Axis:
    """Level number i of a categorical axis lies at coordinate i."""

    title: str
    home: Span  # holds all the data
    levels: tuple[Any, ...] = ()

    @classmethod
    def around(cls, title: str, values: Floats) -> "Axis":
        low, high = float(np.fmin.reduce(values, None)), float(np.fmax.reduce(values, None))
        margin = _MARGIN * (high - low) or abs(high) / 10 or 1
        return cls(title, (low - margin, high + margin))

    def ticks(self, span: Span, count: int) -> Any:
        """Where a grid is evaluated: every level, or `count` numbers."""
        return np.array(self.levels, dtype=object) if self.levels else np.linspace(*span, count)

    def value_at(self, coordinate: float) -> Any:
        if not self.levels:
            return coordinate
        return self.levels[min(max(round(coordinate), 0), len(self.levels) - 1)]


class Plane(ABC):
    axes: tuple[Axis, ...]  # one or two
    caption: str  # how the picture relates to the model; empty when it shows all of it

    @abstractmethod
    def coordinates(self, frame: pd.DataFrame) -> Floats:
        """(rows, axes)."""

    @abstractmethod
    def point(self, coordinates: Sequence[float]) -> Point:
        """The features at a place on the plane."""

    @abstractmethod
    def lattice(self, model: Method, ticks: Sequence[Any]) -> Lattice: ...

    @abstractmethod
    def linear_map(self, encoding: Encoding) -> tuple[Floats, Floats] | None:
        """(weights, origin) with coordinates = (design − origin) @ weights, if there are any."""

    def remoteness(self, frame: pd.DataFrame) -> Floats | None:
        """How far each row is from the plane, in standard deviations, where that matters."""
        return None

    def arrows(self) -> pd.DataFrame | None:
        """Each feature's correlation with each axis, where the axes are not features."""
        return None


@dataclass(frozen=True)
class Slice(Plane):
    axes: tuple[Axis, ...]
    at: Point  # every feature; those on the axes are overridden
    caption: str

    @classmethod
    def of(
        cls,
        X: pd.DataFrame,
        features: Sequence[Feature],
        axes: Sequence[str],
        at: Mapping[Any, Any] | None = None,
    ) -> "Slice":
        by_name = {feature.name: feature for feature in features}
        given = {str(name): value for name, value in (at or {}).items()}
        if unknown := [name for name in (*axes, *given) if name not in by_name]:
            raise InputError(f"{listed(unknown)} is not among the features, {listed(by_name)}.")
        if not 1 <= len(axes) == len(set(axes)) <= 2:
            raise InputError("A map needs one axis, or two different ones.")
        shown = tuple(_axis(by_name[name], X[name]) for name in axes)
        rest = [feature for feature in features if feature.name not in axes]
        fixed = typical(X, (one for one in rest if one.name not in given)) | given
        middle = {axis.title: axis.value_at(axis.home[0] / 2 + axis.home[1] / 2) for axis in shown}
        fixed |= middle
        point = {name: fixed[name] for name in by_name}
        caption = f"A slice of the {len(features)}-feature model; far rows fade" if rest else ""
        return cls(shown, point, caption)

    def coordinates(self, frame: pd.DataFrame) -> Floats:
        def along(axis: Axis) -> Floats:
            if not axis.levels:
                return numbers(axis.title, frame[axis.title], gaps=True)
            codes = Feature(axis.title, 0, axis.levels).codes(frame[axis.title])
            return np.where(codes < 0, np.nan, codes)

        return np.column_stack([along(axis) for axis in self.axes])

    def point(self, coordinates: Sequence[float]) -> Point:
        places = zip(self.axes, coordinates, strict=False)
        return self.at | {axis.title: axis.value_at(place) for axis, place in places}

    def frame(self, columns: Sequence[Any]) -> pd.DataFrame:
        """Rows on the plane, from their values along each axis."""
        titles = (axis.title for axis in self.axes)
        return pd.DataFrame(self.at | dict(zip(titles, columns, strict=True)), copy=False)

    def lattice(self, model: Method, ticks: Sequence[Any]) -> Lattice:
        def design(*columns: Any) -> Floats:
            values = {name: np.array([value]) for name, value in self.at.items()}
            values |= zip((axis.title for axis in self.axes), columns, strict=True)
            ordered = (values[name] for name in model.encoding_.names)
            rows = max(map(len, columns))
            return model.encoding_.coded(ordered, rows, model.takes_gaps, model.averages_unseen)

        if len(ticks) == 1:
            across = design(*ticks)
            return Lattice(across, np.zeros_like(across[:1]))
        x, y = ticks
        middle = len(y) // 2
        up = design(x[:1], y)
        up -= up[middle].copy()
        up[np.isnan(up)] = 0  # a feature that is fixed as missing
        return Lattice(design(x, y[[middle]]), up)

    def linear_map(self, encoding: Encoding) -> tuple[Floats, Floats] | None:
        if any(axis.levels for axis in self.axes):
            return None
        columns = [encoding.feature(axis.title).start for axis in self.axes]
        return np.eye(len(encoding.terms))[:, columns], np.zeros(len(encoding.terms))

    def remoteness(self, frame: pd.DataFrame) -> Floats | None:
        shown = {axis.title for axis in self.axes}
        gaps = []
        for name in (name for name in self.at if name not in shown):
            if frame[name].dtype.kind in "iuf":
                offsets = frame[name].to_numpy(dtype=float) - (self.at[name] or 0)
                offsets = np.nan_to_num(offsets)
                offsets /= np.abs(offsets).max() or 1
                gaps.append(np.abs(offsets) / (offsets.std() or 1))
            else:
                gaps.append(2.0 * (frame[name] != self.at[name]).to_numpy(dtype=float))
        return np.sqrt(np.mean(np.square(gaps).clip(max=1e6), axis=0)) if gaps else None


class Projection(Plane):
    """Two linear scores of all the features.

    A place on it stands for the row that least squares expects with those scores. That row has
    exactly those scores, so on Fisher's plane an LDA of up to three classes loses nothing.
    """

    def __init__(self, X: Any, y: Any = None) -> None:
        """Fisher's plane for the classes `y`, or without them the principal plane."""
        self._frame = as_frame(X)
        self._encoding = encoding = Encoding.learn(self._frame)
        design = encoding.design(self._frame)
        moments = Moments.of(design, np.zeros(len(design), dtype=np.int8))
        self.fisher = fisher = None if y is None else Fisher().fit(self._frame, y)
        self._terms: Terms = (
            fisher.lda_.terms_
            if fisher
            else informative_terms(moments, encoding, dummy_columns(encoding), [])
        )
        columns = self._terms.columns
        if len(columns) < 2:
            raise InputError("A projection needs two features that vary independently.")
        scale = np.sqrt(moments.total.diagonal()[columns])
        correlation = moments.total[np.ix_(columns, columns)] / np.outer(scale, scale)
        weights, titles = np.empty((len(columns), 0)), []
        if fisher:
            weights = fisher.axes_[:, :2] * self._terms.spread[:, None]
            titles = [
                f"Fisher axis {number + 1} ({share:.0%} of the separation)"
                for number, share in enumerate(fisher.shares_[:2])
            ]
        while len(titles) < 2:
            component, share = _leading_component(correlation, weights)
            weights = np.column_stack([weights, component])
            name = "Principal axis of the rest" if fisher else f"Principal axis {len(titles) + 1}"
            titles.append(f"{name} ({share:.0%} of the variance)")
        self._weights = weights
        self._scores = self._terms.standardize(design) @ weights
        self._loadings = (
            correlation @ weights / np.maximum(self._scores.std(axis=0, ddof=1), 1e-300)
        )
        self._inverse = np.linalg.pinv(self._scores)
        self._centre, self._directions = self._expected(design)
        self.axes = tuple(map(Axis.around, titles, self._scores.T))
        kind = "Fisher's plane" if fisher else "The principal plane"
        self.caption = f"{kind} of the {len(encoding.features)}-feature model"

    def _expected(self, design: Floats) -> tuple[Floats, Floats]:
        centre = design.mean(axis=0)
        return centre, self._inverse @ (design - centre)

    def coordinates(self, frame: pd.DataFrame) -> Floats:
        design = self._encoding.design(self._encoding.select(frame), average=True)
        return self._terms.standardize(design) @ self._weights

    def point(self, coordinates: Sequence[float]) -> Point:
        row = self._centre + np.asarray(coordinates) @ self._directions
        return {
            one.name: one.levels[row[one.span].argmax()] if one.levels else float(row[one.start])
            for one in self._encoding.features
        }

    def lattice(self, model: Method, ticks: Sequence[Any]) -> Lattice:
        centre, directions = self._centre, self._directions
        if model.encoding_.terms != self._encoding.terms:
            centre, directions = self._expected(model.design(self._frame))
        return Lattice(
            centre + np.outer(ticks[0], directions[0]), np.outer(ticks[1], directions[1])
        )

    def linear_map(self, encoding: Encoding) -> tuple[Floats, Floats] | None:
        if encoding.terms != self._encoding.terms:
            return None
        weights = np.zeros((len(encoding.terms), 2))
        weights[self._terms.columns] = self._weights / self._terms.spread[:, None]
        return weights, self._centre

    def arrows(self) -> pd.DataFrame:
        return pd.DataFrame(self._loadings, index=self._terms.names)


def typical(X: pd.DataFrame, features: Iterable[Feature]) -> Point:
    """The median of each number and the commonest level of each category."""
    features = list(features)
    numeric = [one.name for one in features if not one.levels]
    point: Point = {one.name: one.levels[np.argmax(one.shares)] for one in features if one.levels}
    if numeric:
        values = np.sort(X[numeric].to_numpy(dtype=float).T)  # missing values go last
        counts = (~np.isnan(values)).sum(axis=1, keepdims=True)
        middles = np.take_along_axis(values, np.hstack([(counts - 1) // 2, counts // 2]), axis=1)
        point |= zip(numeric, (middles / 2).sum(axis=1).tolist(), strict=True)
    return {one.name: point[one.name] for one in features}


def _axis(feature: Feature, column: pd.Series) -> Axis:
    if feature.levels:
        return Axis(feature.name, (-0.5, len(feature.levels) - 0.5), feature.levels)
    return Axis.around(feature.name, numbers(feature.name, column, gaps=True))


def _leading_component(correlation: Floats, taken: Floats) -> tuple[Floats, float]:
    """The first principal component of what the scores `taken` leave, and its share."""
    explained = np.linalg.pinv(taken.T @ correlation @ taken) @ taken.T @ correlation
    residual = np.eye(len(correlation)) - taken @ explained
    values, vectors = np.linalg.eigh(residual.T @ correlation @ residual)
    component = residual @ vectors[:, -1]
    return component * np.sign(component[np.abs(component).argmax()]), values[-1] / len(values)
