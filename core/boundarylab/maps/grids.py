"""A fitted model's predictions over a plane."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_regressor
from sklearn.utils.validation import check_is_fitted

from boundarylab.arrays import Floats, Ints, Labels
from boundarylab.errors import InputError
from boundarylab.maps.planes import Plane, Projection, Slice, Span
from boundarylab.maps.rows import Rows
from boundarylab.methods.base import Classifier, Method, choose
from boundarylab.methods.encoding import Encoding, as_frame, select_columns

MAX_RESOLUTION = 2000
_BAND_CELLS = 400  # a categorical axis is drawn this finely, so its steps are upright


@dataclass(frozen=True, kw_only=True)
class Grid:
    """Cell [i, j] belongs to (x[j], y[i]). With one axis there is one row of cells."""

    model: Any
    plane: Plane
    view: tuple[Span, ...]
    x: Any  # numbers, or the levels of a categorical axis
    y: Any
    rows: Rows

    @property
    def stepwise(self) -> bool:
        return bool(getattr(self.model, "stepwise", True))

    def drawn(self, axis: int) -> tuple[Floats, Ints]:
        """Evenly spaced coordinates along an axis, and the cell that each lies in."""
        ticks = (self.x, self.y)[axis]
        if axis >= len(self.plane.axes) or not self.plane.axes[axis].levels:
            return ticks, np.arange(len(ticks))
        repeats = -(-_BAND_CELLS // len(ticks))
        cells = np.arange(len(ticks) * repeats)
        return (cells + 0.5) / repeats - 0.5, cells // repeats

    def spread_out(self, cells: Any) -> Any:
        """`cells` (y, x, ...) on the `drawn` coordinates."""
        if not any(axis.levels for axis in self.plane.axes):
            return cells
        return cells[self.drawn(1)[1]][:, self.drawn(0)[1]]


@dataclass(frozen=True, kw_only=True)
class DecisionMap(Grid):
    classes: Labels
    posterior: Floats  # (y, x, classes)
    winners: Ints  # (y, x): positions in `classes`
    costs: Floats | None = None
    known_verdicts: Ints | None = None

    @cached_property
    def predicted(self) -> Labels:
        return self.classes[self.winners]

    @cached_property
    def verdicts(self) -> Ints:
        """The model's own prediction for each drawn row, from all its features."""
        if self.known_verdicts is not None:
            return self.known_verdicts
        return _judge(self.model, self.rows.frame, self.costs)[1]


@dataclass(frozen=True, kw_only=True)
class ValueMap(Grid):
    predicted: Floats  # (y, x)
    known_verdicts: Floats | None = None

    @cached_property
    def verdicts(self) -> Floats:
        if self.known_verdicts is not None:
            return self.known_verdicts
        return np.asarray(self.model.predict(_as_fitted(self.model, self.rows.frame)))


def decision_map(
    model: Any,
    X: Any,
    axes: Sequence[str | int] | str | Plane | None = None,
    resolution: int | tuple[int, int] = 400,
    at: Mapping[Any, Any] | None = None,
    *,
    y: Any = None,
    view: Sequence[Span] | None = None,
    costs: Sequence[float] | Floats | None = None,
) -> Any:
    """The `DecisionMap` of any fitted classifier, or the `ValueMap` of a regressor.

    `axes` names one or two features (by default the first two), and `at` fixes the others (by
    default at their median or commonest level). "fisher" and "principal" project them all.
    `y` labels the drawn rows, `view` gives each axis's span, and `costs[c]` is the cost of
    missing a row of class c.
    """
    check_is_fitted(model)
    if not (is_regressor(model) or hasattr(model, "predict_proba")):
        raise InputError(f"{type(model).__name__} has no predict_proba, which a map needs.")
    counts = np.broadcast_to(resolution, 2)
    if counts.dtype.kind != "i" or counts.min() < 2 or counts.max() > MAX_RESOLUTION:
        raise InputError(f"The resolution must be a whole number from 2 to {MAX_RESOLUTION:,}.")
    frame, encoding = _columns_of(model, X)
    if y is not None and len(y) != len(frame):
        raise InputError(f"X has {len(frame):,} rows but y has {len(y):,}.")
    rows = Rows(model, frame, y)
    plane = axes if isinstance(axes, Plane) else _plane(rows, encoding, axes, at)
    view = tuple(view or (axis.home for axis in plane.axes))
    ticks = [a.ticks(span, n) for a, span, n in zip(plane.axes, view, counts, strict=False)]
    where = {"x": ticks[0], "y": ticks[1] if len(ticks) > 1 else np.zeros(1)}
    shared: dict[str, Any] = {"model": model, "plane": plane, "view": view, "rows": rows, **where}
    shape = len(where["y"]), len(where["x"])
    if is_regressor(model):
        if isinstance(model, Method):
            return ValueMap(predicted=model.predict_lattice(plane.lattice(model, ticks)), **shared)
        values = model.predict(_as_fitted(model, _all_points(plane, ticks)))
        return ValueMap(predicted=np.reshape(values, shape), **shared)
    weights = _checked_costs(costs, len(model.classes_))
    if isinstance(model, Classifier):
        posterior, winners = model.judge_lattice(plane.lattice(model, ticks), weights)
    else:
        posterior, winners = _judge(model, _all_points(plane, ticks), weights)
    return DecisionMap(
        classes=np.asarray(model.classes_),
        posterior=posterior.reshape(*shape, -1),
        winners=winners.reshape(shape),
        costs=weights,
        **shared,
    )


def sweep_maps(grid: Grid, values: Sequence[int], resolution: tuple[int, int]) -> list[Any]:
    """The map for each value of the model's `swept` parameter, all from one pass."""
    model, axes = grid.model, grid.plane.axes
    ticks = [a.ticks(span, n) for a, span, n in zip(axes, grid.view, resolution, strict=False)]
    lattice = grid.plane.lattice(model, ticks)
    coarse = replace(grid, x=ticks[0], y=ticks[1] if len(ticks) > 1 else grid.y)
    cells, rows = model.sweep(lattice, values), model.sweep(model.design(grid.rows.frame), values)
    if isinstance(coarse, DecisionMap):
        return [
            replace(
                coarse,
                posterior=posterior.reshape(*lattice.shape, -1),
                winners=winners.reshape(lattice.shape),
                known_verdicts=verdicts,
            )
            for posterior, winners, verdicts in zip(*cells, rows[1], strict=True)
        ]
    assert isinstance(coarse, ValueMap)
    return [
        replace(coarse, predicted=predicted.reshape(lattice.shape), known_verdicts=verdicts)
        for predicted, verdicts in zip(cells, rows, strict=True)
    ]


def disagreement(maps: Sequence[DecisionMap]) -> Any:
    """(y, x): where the maps, which share one grid, do not all predict the same class."""
    return np.any([other.winners != maps[0].winners for other in maps], axis=0)


def _columns_of(model: Any, X: Any) -> tuple[pd.DataFrame, Encoding]:
    if isinstance(model, Method):
        return model.encoding_.select(X), model.encoding_
    frame = as_frame(X)
    if hasattr(model, "feature_names_in_"):
        frame = select_columns(X, list(model.feature_names_in_), True, type(model).__name__)
    return frame, Encoding.learn(frame)


def _plane(rows: Rows, encoding: Encoding, axes: Any, at: Mapping[Any, Any] | None) -> Plane:
    if isinstance(axes, str) and axes not in encoding.names:
        if axes not in ("fisher", "principal"):
            raise InputError(f'axes must name features, or be "fisher" or "principal", not {axes}.')
        if axes == "fisher" and rows.all_truth is None:
            raise InputError("Fisher's plane needs the classes of the rows: pass y.")
        return Projection(rows.X, rows.all_truth if axes == "fisher" else None)
    keys = encoding.names[:2] if axes is None else [axes] if isinstance(axes, str) else axes
    fixed = {
        encoding.feature(key).name: value for key, value in dict({} if at is None else at).items()
    }
    return Slice.of(rows.X, encoding.features, [encoding.feature(key).name for key in keys], fixed)


def _checked_costs(costs: Any, classes: int) -> Floats | None:
    if costs is None:
        return None
    weights = np.asarray(costs, dtype=float)
    if weights.shape != (classes,) or not (weights.min() >= 0 < weights.max() < np.inf):
        raise InputError(f"Give {classes} costs, one for each class, none below 0 and not all 0.")
    return weights


def _all_points(plane: Plane, ticks: Sequence[Any]) -> pd.DataFrame:
    if not isinstance(plane, Slice):
        raise InputError("Only Boundary Lab's own methods can be mapped on a projection.")
    return plane.frame([values.ravel() for values in np.meshgrid(*ticks)])


def _as_fitted(model: Any, frame: pd.DataFrame) -> Any:
    """Another library's model wants what it was fitted on: named columns, or a bare array."""
    return frame if hasattr(model, "feature_names_in_") else frame.to_numpy()


def _judge(model: Any, frame: pd.DataFrame, costs: Floats | None) -> tuple[Floats, Ints]:
    if isinstance(model, Classifier):
        return model.judge(model.design(frame), costs)
    rows = _as_fitted(model, frame)
    posterior = model.predict_proba(rows)
    if costs is None:  # its own rule, which may break ties or move a threshold
        return posterior, pd.Index(model.classes_).get_indexer(model.predict(rows))
    return posterior, choose(posterior.T, lambda tied: np.zeros((1, len(tied))), costs)
