"""Lines on a map, as (points, 2) arrays in which a row of NaN lifts the pen."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from contourpy import contour_generator
from scipy.ndimage import distance_transform_cdt, find_objects, label

from boundarylab.arrays import Floats, Ints
from boundarylab.maps.grids import DecisionMap, Grid
from boundarylab.maps.planes import Slice
from boundarylab.methods.account import Reach
from boundarylab.methods.search import minkowski

_TURN = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])
_HOLDS_95 = np.sqrt(-2 * np.log(0.05))  # the radius that holds 95% of a normal in a plane
_MANY_ISLANDS, _SPECK = 400, 16  # a speck's outline has no more vertices than this
_CELLS_FOR_NAMES, _ROOMY = 80, 0.004  # along an axis; and a share of its area
_LIFT = np.full((1, 2), np.nan)


def boundaries(grid: DecisionMap) -> Floats:
    """Where the predicted class changes."""
    winners = grid.spread_out(grid.winners)
    (x, columns), (y, rows) = grid.drawn(0), grid.drawn(1)
    banded = [bool(axis.levels) for axis in grid.plane.axes]
    lines = []
    edges = list(_region_edges(winners))
    if len(edges) > _MANY_ISLANDS:  # outlines would bury the specks, which the shading shows
        edges = [(code, line) for code, line in edges if len(line) > _SPECK]
    for code, line in edges:
        # Each vertex lies midway between two cells, one of them in the region.
        low, high = np.floor(line).astype(int), np.ceil(line).astype(int)
        first, second = (winners[at[:, 1], at[:, 0]] for at in (low, high))
        if not grid.stepwise:
            ends = ((rows[at[:, 1]], columns[at[:, 0]]) for at in (low, high))
            part = np.where((high != low) @ banded, 0.5, _crossing(grid, ends, first, second))
            line = low + part[:, None] * (high - low)
        elif not any(banded):
            line = _smoothed(line)
        # Two regions share each edge. The earlier draws it, plus a vertex to close junctions.
        lines.append(_runs(line, np.maximum(first, second) > code))
    origin, step = np.array([x[0], y[0]]), np.array([x[1] - x[0], y[1] - y[0]])
    return origin + joined(lines) * step


def _region_edges(winners: Ints) -> Iterator[tuple[int, Floats]]:
    """Each line around a region, in (column, row) units. The last region needs none."""
    boxes = find_objects(winners.astype(np.uint8) + 1)
    for code, box in enumerate(boxes[:-1]):
        if box is not None:
            rows, columns = (slice(max(side.start - 1, 0), side.stop + 1) for side in box)
            contours = contour_generator(z=winners[rows, columns] == code, line_type="Separate")
            for line in contours.lines(0.5):
                yield code, np.asarray(line) + np.array([columns.start, rows.start])


def _crossing(
    grid: DecisionMap, ends: Iterable[tuple[Any, Ints]], one: Ints, other: Ints
) -> Floats:
    """How far from one end's cells to the other's the two classes are equally likely.

    It goes by the log odds, which stay smooth where the posteriors jump from 0 to 1.
    """
    costs = np.ones(len(grid.classes)) if grid.costs is None else grid.costs

    def score(cells: tuple[Any, Ints], code: Ints) -> Floats:
        return np.log((grid.posterior[*cells, code] * costs[code]).clip(min=1e-300))

    before, after = (score(cells, one) - score(cells, other) for cells in ends)
    part = np.divide(before, before - after, out=np.full(len(one), 0.5), where=before > after)
    return part.clip(0, 1)


def _smoothed(line: Floats) -> Floats:
    """Takes the grid's stairs out of a line, moving it by less than a cell."""
    if len(line) < 9:
        return line
    closed = (line[0] == line[-1]).all()
    ends = (
        (line[-3:-1], line[1:3])
        if closed
        else (2 * line[0] - line[2:0:-1], 2 * line[-1] - line[-2:-4:-1])
    )
    padded = np.concatenate([ends[0], line, ends[1]])
    return (padded[:-4] + padded[4:] + 2 * (padded[1:-3] + padded[3:-1]) + 3 * line) / 9


def _runs(line: Floats, own: Any) -> Floats:
    """The parts of `line` that are `own`, each a vertex longer at both ends."""
    if own.all():
        return line
    kept = own | np.r_[own[1:], False] | np.r_[False, own[:-1]]
    return np.where(kept[:, None], line, np.nan)[kept | np.r_[False, kept[:-1]]]


def joined(lines: Iterable[Floats]) -> Floats:
    return np.concatenate([np.empty((0, 2)), *(part for line in lines for part in (line, _LIFT))])


def thresholds(grid: DecisionMap) -> Floats:
    """Where the predicted class changes along a map's one axis."""
    x, cells = grid.drawn(0)
    winners = grid.winners[0, cells]
    left = np.flatnonzero(winners[1:] != winners[:-1])
    part = np.full(len(left), 0.5)
    if not grid.stepwise and not grid.plane.axes[0].levels:
        part = _crossing(grid, [(0, left), (0, left + 1)], winners[left], winners[left + 1])
    return x[left] + part * (x[1] - x[0])


def region_centres(grid: DecisionMap, rows: Floats, codes: Ints) -> tuple[Floats, Ints]:
    """A place deep inside each roomy region, and its class, the largest first.

    A region that holds one of these `rows` (places) of its own class (`codes`) is left out.
    """
    winners = grid.spread_out(grid.winners)
    thinned = [slice(None, None, max(size // _CELLS_FOR_NAMES, 1)) for size in winners.shape]
    winners = winners[*thinned]
    x, y = grid.drawn(0)[0][thinned[1]], grid.drawn(1)[0][thinned[0]]
    cells = np.rint((rows - [x[0], y[0]]) / [x[1] - x[0], y[1] - y[0]])
    seen = ((cells >= 0) & (cells < [len(x), len(y)])).all(axis=1)
    found = []
    for code in range(len(grid.classes)):
        regions = label(winners == code)[0]
        areas = np.bincount(regions.ravel())
        across, up = cells[seen & (codes == code)].astype(int).T
        areas[0] = areas[regions[up, across]] = 0
        for region in np.flatnonzero(areas > _ROOMY * winners.size):
            depth = distance_transform_cdt(np.pad(regions == region, 1))[1:-1, 1:-1]
            deepest = np.argwhere(depth == depth.max())
            row, column = deepest[len(deepest) // 2]
            if depth.max() > 1:
                found.append((-areas[region], x[column], y[row], code))
    table = np.reshape(sorted(found), (-1, 4))
    return table[:, 1:3], table[:, 3].astype(int)


def class_shapes(grid: DecisionMap) -> list[tuple[Floats, Floats]]:
    """Each class's mean and 95% ellipse on the plane, for a method that has them."""
    spreads = grid.model.spreads() if hasattr(grid.model, "spreads") else None
    mapping = spreads and grid.plane.linear_map(grid.model.encoding_)
    if not spreads or not mapping:
        return []
    weights, origin = mapping
    shapes = []
    for mean, covariance in zip(*spreads, strict=True):
        centre = (mean - origin) @ weights
        finite = np.isfinite(covariance).all()
        flat = weights.T @ covariance @ weights if finite else np.zeros((2, 2))
        shapes.append((centre, ellipse(centre, flat)))
    return shapes


def ellipse(centre: Floats, covariance: Floats) -> Floats:
    """The line around 95% of a normal distribution; no line where it is flat along an axis."""
    spread = np.sqrt(covariance.diagonal())
    if not (spread > 0).all():
        return np.empty((0, 2))
    tilt = np.clip(covariance[0, 1] / spread[0] / spread[1], -1, 1)
    factor = spread[:, None] * [[1, 0], [tilt, np.sqrt(1 - tilt**2)]]
    return centre + _HOLDS_95 * (factor @ _CIRCLE).T


def ball(grid: Grid, centre: Floats, reach: Reach) -> Floats:
    """The places on a slice that are exactly as far from `centre` as its K-th neighbour."""
    titles = [axis.title for axis in grid.plane.axes]
    if not isinstance(grid.plane, Slice) or not any(title in reach.radii for title in titles):
        return np.empty((0, 2))
    # Along a categorical axis the ball stays within the probe's own band.
    radii = [reach.radii.get(title, 0.42) for title in titles]
    power = reach.power if all(title in reach.radii for title in titles) else np.inf
    return centre + (_CIRCLE / minkowski(_CIRCLE.copy(), power)).T * radii
