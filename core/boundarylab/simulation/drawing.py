"""Points drawn by hand. Every edit gives a new drawing, so undoing is keeping the old one."""

import json
from dataclasses import dataclass, field, replace
from itertools import count, product
from string import ascii_uppercase
from typing import Any, Self

import numpy as np
import pandas as pd

from boundarylab.arrays import Floats, Ints
from boundarylab.data.limits import MAX_CLASSES
from boundarylab.errors import InputError
from boundarylab.maps.grids import DecisionMap
from boundarylab.maps.planes import Axis, Slice
from boundarylab.maps.rows import MOST_DRAWN
from boundarylab.methods.bayes import TARGET
from boundarylab.simulation.presets import PLANE, plane_of

MOST_COPIED = MOST_DRAWN // 2  # which leaves as much again to draw
# Shares of the canvas's side.
_SPRAY_SPREAD, _SPRAY_STEP, _ERASER, _MARGIN = 0.035, 0.014, 0.035, 0.25
_PUFF = 5  # points that a spray leaves where it starts


@dataclass(frozen=True, eq=False)
class Drawing:
    plane: Slice = PLANE
    classes: tuple[str, ...] = ("A", "B")
    target: str = TARGET
    points: Floats = field(default_factory=lambda: np.empty((0, 2)))
    codes: Ints = field(default_factory=lambda: np.empty(0, dtype=int))

    @classmethod
    def copy_of(cls, X: pd.DataFrame, y: pd.Series, plane: Slice | None = None) -> Self:
        """Two numeric columns and their classes; of many rows, a fixed sample with every class."""
        if X.shape[1] != 2 or any(dtype.kind not in "iuf" for dtype in X.dtypes):
            raise InputError("A drawing needs two different columns of numbers.")
        labels = y.astype("category").cat
        codes, rows = labels.codes.to_numpy(dtype=int), np.arange(len(y))
        if len(rows) > MOST_COPIED:
            firsts = np.unique(codes, return_index=True)[1]
            chosen = np.random.default_rng(0).permutation(rows)
            rows = np.sort(pd.unique(np.r_[firsts, chosen[:MOST_COPIED]])[:MOST_COPIED])
        points = X.to_numpy(dtype=float)[rows]
        plane = plane or plane_of(*map(_roomy_axis, X.columns, points.T))
        return cls(plane, tuple(map(str, labels.categories)), str(y.name), points, codes[rows])

    def sample(self) -> tuple[pd.DataFrame, pd.Series]:
        """(X, y). Classes that have no point yet are left out."""
        X = pd.DataFrame(self.points, columns=[axis.title for axis in self.plane.axes])
        y = pd.Categorical.from_codes(self.codes, self.classes, ordered=True)
        return X, pd.Series(y.remove_unused_categories(), name=self.target)

    def widened(self, grid: DecisionMap) -> DecisionMap:
        """A map of `sample()` with all our classes, so that each keeps its colour."""
        present = np.unique(self.codes)
        posterior = np.zeros((len(self.classes), *grid.winners.shape))
        posterior[present] = np.moveaxis(grid.posterior, -1, 0)
        return replace(
            grid,
            classes=np.array(self.classes, dtype=object),
            posterior=np.moveaxis(posterior, 0, -1),
            winners=present[grid.winners],
        )

    def with_class(self) -> Self:
        if len(self.classes) == MAX_CLASSES:
            raise InputError(f"A drawing can have up to {MAX_CLASSES} classes.")
        names = ("".join(p) for size in count(1) for p in product(ascii_uppercase, repeat=size))
        return replace(
            self, classes=(*self.classes, next(n for n in names if n not in self.classes))
        )

    def added(self, places: Any, code: int) -> Self:
        """Only as many as there is room for."""
        new = np.reshape(places, (-1, 2))[: MOST_DRAWN - len(self.codes)]
        codes = np.r_[self.codes, np.full(len(new), code)]
        return replace(self, points=np.vstack([self.points, new]), codes=codes)

    def sprayed(self, path: Any, code: int) -> Self:
        """A longer path leaves the same points as its beginning did, and more."""
        line = self._to_unit(path)
        along = np.r_[0, np.hypot(*np.diff(line, axis=0).T).cumsum()]
        stops = np.r_[np.zeros(_PUFF - 1), np.arange(0, along[-1] + 1e-9, _SPRAY_STEP)]
        centres = np.column_stack([np.interp(stops, along, side) for side in line.T])
        random = np.random.default_rng([len(self.codes), code])
        unit = centres + _SPRAY_SPREAD * random.standard_normal(centres.shape)
        low, size = self._frame()
        digits = 3 - np.floor(np.log10(size)).astype(int)  # finer than a pixel
        places = low + size * unit[((unit >= 0) & (unit <= 1)).all(axis=1)]
        return self.added(np.column_stack([*map(np.round, places.T, digits)]), code)

    def moved(self, index: int, place: Any) -> Self:
        points = self.points.copy()
        points[index : index + 1] = place  # an undo may just have taken the point away
        return replace(self, points=points)

    def erased(self, path: Any) -> Self:
        """Without the points that the eraser passed over, between its stops as well."""
        line, points = self._to_unit(path), self._to_unit(self.points)
        kept = np.ones(len(points), dtype=bool)
        for start, step in zip(line, np.diff(line, axis=0, append=line[-1:]), strict=True):
            part = ((points - start) @ step / (step @ step or 1)).clip(0, 1)
            kept &= np.hypot(*(points - start - np.outer(part, step)).T) > _ERASER
        return replace(self, points=self.points[kept], codes=self.codes[kept])

    def _frame(self) -> tuple[Floats, Floats]:
        low, high = np.array([axis.home for axis in self.plane.axes], dtype=float).T
        return low, high - low

    def _to_unit(self, places: Any) -> Floats:
        low, size = self._frame()
        return (np.reshape(places, (-1, 2)) - low) / size

    def text(self) -> str:
        """As it is saved in a workspace."""
        parts = {
            "axes": [[axis.title, *axis.home] for axis in self.plane.axes],
            "target": self.target,
            "classes": self.classes,
            "points": self.points.tolist(),
            "codes": self.codes.tolist(),
        }
        return json.dumps(parts, separators=(",", ":"))

    @classmethod
    def from_text(cls, text: str) -> Self:
        try:
            parts = json.loads(text)
            axes = [Axis(str(name), (float(low), float(high))) for name, low, high in parts["axes"]]
            drawing = cls(
                plane_of(*axes),
                tuple(map(str, parts["classes"])),
                str(parts["target"]),
                np.asarray_chkfinite(parts["points"], dtype=float).reshape(-1, 2),
                np.array(parts["codes"], dtype=int),
            )
            if drawing._is_sound():
                return drawing
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            pass
        raise InputError("the drawing is damaged.")

    def _is_sound(self) -> bool:
        names = {self.target, *self.plane.at}
        return (
            len(self.plane.axes) == len(names) - 1 == 2
            and all(0 < high - low < np.inf for low, high in (a.home for a in self.plane.axes))
            and 2 <= len(self.classes) == len(set(self.classes)) <= MAX_CLASSES
            and self.codes.shape == (len(self.points),)
            and len(self.codes) <= MOST_DRAWN
            and set(self.codes.tolist()) <= set(range(len(self.classes)))
        )


def _roomy_axis(name: object, values: Floats) -> Axis:
    """With room to drag a point far out."""
    low, high = Axis.around("", values).home
    return Axis(str(name), (low - _MARGIN * (high - low), high + _MARGIN * (high - low)))
