"""What KNN and KNN regression share: parameters, scaling, and a point's list of neighbours."""

import math
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.arrays import Floats, Ints
from boundarylab.digits import plain
from boundarylab.errors import InputError
from boundarylab.methods.account import Reach, Section
from boundarylab.methods.base import Method
from boundarylab.methods.lattice import Lattice
from boundarylab.methods.moments import Moments, informative_terms, numeric_columns
from boundarylab.methods.neighbours import Voters
from boundarylab.methods.parameters import Choice, Number, Switch
from boundarylab.methods.search import Search
from boundarylab.methods.tiles import flattened
from boundarylab.wording import counted, listed

K = Number(
    name="k",
    label="Neighbours K",
    help="How many of the nearest rows vote. A small K follows every wiggle; a large K smooths.",
    stops=tuple(range(1, 51)),
    least=1,
    whole=True,
)
DISTANCE = Choice(
    name="distance",
    label="Distance",
    help="Manhattan adds the differences, Euclidean their squares, Minkowski their w-th powers.",
    options={"manhattan": "Manhattan", "euclidean": "Euclidean", "minkowski": "Minkowski"},
)
POWER = Number(
    name="w",
    label="Power w",
    help="1 is Manhattan and 2 Euclidean. At ∞ only the largest difference counts.",
    stops=(1, 1.25, 1.5, 2, 3, 4, 5, 7, 10, 20, 50, 100, math.inf),
    least=1,
    most=math.inf,
    only_when=("distance", "minkowski"),
)
STANDARDIZE = Switch(
    name="standardize",
    label="Standardize",
    help="Measure each feature in standard deviations, so that its unit does not matter.",
    folded=True,
)
_FAR = 1e17  # times the data's extent; from there all rows are equally far, to a float
_GLANCE = 2000  # rows that show whether many are equal
_LISTED = 200  # neighbours in an explanation's table


class Nearest(Method):
    parameters = (K, DISTANCE, POWER, STANDARDIZE)
    stepwise = True
    swept = "k"

    def __init__(
        self, k: int = 5, distance: str = "euclidean", w: float = 2, standardize: bool = True
    ) -> None:
        self.k = k
        self.distance = distance
        self.w = w
        self.standardize = standardize

    def _fit_voters(self, design: Floats, outputs: Ints, values: Floats) -> None:
        self.k_ = min(int(self.k), len(design))
        if self.k_ < self.k:
            rows = counted(len(design), "training row")
            self.notes_.append(f"K = {self.k} is more than the {rows}, so all of them vote.")
        self.power_ = {"manhattan": 1, "euclidean": 2}.get(self.distance, self.w)
        self._fit_scales(design)
        points = self.place(design)
        self._outputs, self._values = outputs, values
        self._voter_of_row: Ints = np.arange(len(points))
        counts = np.ones(len(points))
        # Equal rows become one voter, so a heap of ties costs no more than one row.
        glance = slice(None, None, len(points) // _GLANCE + 1)
        if len(_distinct(points[glance], outputs[glance])[1]) < 0.99 * len(points[glance]):
            self._voter_of_row, kept = _distinct(points, outputs)
            counts = np.bincount(self._voter_of_row).astype(float)
            points, outputs = points[kept], outputs[kept]
            values = np.bincount(self._voter_of_row, values) / counts
        search, width = Search(points, self.power_), int(outputs.max()) + 1
        self.voters_ = Voters(search, counts, outputs.astype(int), values, width, self._noise)

    def _fit_scales(self, design: Floats) -> None:
        moments = Moments.of(design, np.zeros(len(design), dtype=np.int8))
        numeric = numeric_columns(self.encoding_)
        self.terms_ = informative_terms(moments, self.encoding_, numeric, self.notes_, spare_rows=8)
        # Levels stay 0 or 1, so that any two are equally far apart.
        levels = np.delete(np.arange(design.shape[1]), numeric)
        self._columns = np.concatenate([self.terms_.columns, levels])
        spread = np.concatenate([self.terms_.spread, np.ones(len(levels))])
        self._scale = spread if self.standardize else np.ones_like(spread)
        self._extent = float(np.ldexp(1.0, np.frexp((spread / self._scale).max(initial=0))[1]))
        sample = np.sort(design[:: len(design) // 256 + 1, self._columns], axis=0)
        self._middle = sample[len(sample) // 2]
        usual = np.abs(sample[[len(sample) // 20, -1 - len(sample) // 20]]).max(axis=0)
        self._noise = float(4 * np.finfo(float).eps * (usual / self._scale).sum() / self._extent)

    def effort(self, on_slice: bool = False) -> float:
        return 100 * self.k_ + (0 if on_slice else self.voters_.search.effort())

    def place(self, design: Floats) -> Floats:
        """Rows as points of the search; with no feature left, all are the same point."""
        if not len(self._columns):
            return np.zeros((len(design), 1))
        with np.errstate(over="ignore"):
            points = design.T[self._columns]
            points -= self._middle[:, None]
            points /= (self._scale * self._extent)[:, None]
        return points.clip(-_FAR, _FAR, out=points).T

    def _average(self, design: Floats) -> Floats:
        return self.voters_.average(self.place(design), self.k_)

    def _facing(self, lattice: Lattice) -> tuple[Voters, Lattice]:
        """The voters as seen from a plane, and the plane's grid among them."""
        return flattened(self.voters_, lattice.mapped(self.place))

    def _sweep(self, where: Floats | Lattice, ks: Any) -> tuple[Floats, Floats]:
        for k in ks:
            K.check(k)
        if not len(ks):
            raise InputError("Give at least one value of K.")
        capped = np.minimum(np.asarray(ks, dtype=int), len(self._outputs))
        if isinstance(where, Lattice):
            voters, lattice = self._facing(where)
            return voters.sweep(lattice.points(), capped)
        points = self.place(where)
        if self.voters_.single:
            return self.voters_.sweep(points, capped)
        groups, kept = _distinct(points)  # rows that repeat in training repeat here too
        averages, ranks = self.voters_.sweep(points[kept], capped)
        return averages.take(groups, axis=-1), ranks.take(groups, axis=-1)

    def _neighbours(self, point: Floats) -> tuple[pd.DataFrame, Reach]:
        """The voting rows, nearest first, with their position, distance and vote."""
        voters = self.voters_
        ((_, distances, found, kth),) = voters.nearest(self.place(point), self.k_)
        votes = voters.share(distances, voters.counts[found], kth, self.k_) / voters.counts[found]
        place = np.full(len(voters.counts), -1)
        voting = np.flatnonzero(votes[:, 0])
        place[found[voting, 0]] = voting
        rows = np.flatnonzero(place[self._voter_of_row] >= 0)
        rows = rows[np.argsort(place[self._voter_of_row[rows]], kind="stable")]
        at = place[self._voter_of_row[rows]]
        table = pd.DataFrame(
            {"position": rows, "distance": distances[at, 0] * self._extent, "vote": votes[at, 0]},
            index=self.rows_[rows].rename("row"),
        )
        radii = self._scale * self._extent * kth[0]
        return table, Reach(
            rows[:_LISTED], dict(zip(self.terms_.names, radii, strict=False)), self.power_
        )

    def _listing(self, neighbours: pd.DataFrame, name: str, targets: Any) -> pd.DataFrame:
        listing = neighbours[["distance", "vote"]].copy()
        listing.insert(0, name, targets)
        return listing.head(_LISTED)

    def _distance_formula(self) -> str:
        gap = r"\frac{x_j - z_j}{s_j}" if self.standardize else "x_j - z_j"
        size = rf"\left|{gap}\right|"
        known = {
            1: rf"\sum_j {size}",
            2: rf"\sqrt{{\sum_j \left({gap}\right)^2}}",
            math.inf: rf"\max_j {size}",
        }
        power = f"{self.power_:g}"
        general = rf"\left(\sum_j {size}^{{{power}}}\right)^{{1/{power}}}"
        return r"d(x, z) = \textstyle " + known.get(self.power_, general)

    def _sharing_remark(self, neighbours: pd.DataFrame) -> str:
        units = "standard deviations" if self.standardize else "the data's raw units"
        remark = f"Distances are in {units}."
        if len(shared := neighbours[neighbours["vote"] < 1]):
            remark += (
                f" Rows {listed(shared.index)} tie at distance {plain(shared['distance'].iloc[0])}"
                f" and share the last {counted(round(shared['vote'].sum()), 'vote')} equally."
            )
        if len(neighbours) > _LISTED:
            remark += f" The nearest {_LISTED} of {len(neighbours):,} voting rows are listed."
        return remark

    def summary(self) -> list[Section]:
        rows = counted(len(self._outputs), "training row")
        text = f"The model is the {rows} themselves; the nearest {self.k_:,} decide. "
        text += (
            "Each difference is divided by the feature's standard deviation."
            if self.standardize
            else "Differences are in raw units, so the feature with the largest spread dominates."
        )
        scales = {"mean": self.terms_.centre, "standard deviation s": self.terms_.spread}
        title = "Standardized distances" if self.standardize else "Raw distances"
        return [Section(title, pd.DataFrame(scales, index=self.terms_.names), text)]


def _distinct(*columns: Any) -> tuple[Ints, Ints]:
    """Each row's group of equal rows, and a row of each group. Rows are told by a 64-bit hash."""
    cells = np.column_stack(columns)
    odd = 2 * pd.util.hash_array(np.arange(cells.shape[1])) + np.uint64(1)
    groups, keys = pd.factorize(pd.util.hash_array(cells.ravel()).reshape(cells.shape) @ odd)
    kept = np.empty(len(keys), dtype=int)
    kept[groups] = np.arange(len(cells))
    return groups, kept
