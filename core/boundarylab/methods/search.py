"""Candidates for the nearest points under any Minkowski power, without overflow."""

from functools import cached_property

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from boundarylab.arrays import Floats, Ints
from boundarylab.parallel import CORES, in_parallel, inside_worker, slices

_SAFE_POWER = 8  # above it a power of a difference may leave a float's range
_TREE_DIMENSIONS = 10  # above them a tree visits nearly every point
_LARGE = 50_000
_MOST_SCANNED = 20_000  # points; with more, a tree gains too much where features move together
_SCAN_CELLS = 1_000_000


def minkowski(differences: Floats, power: float) -> Floats:
    """The norm along the first axis of `differences`, which is overwritten."""
    if power == 2:
        return np.sqrt(np.einsum("i...,i...->...", differences, differences))
    sizes = np.abs(differences, out=differences)
    if power == 1:
        return sizes.sum(axis=0)
    if power <= _SAFE_POWER:
        return np.power(sizes, power, out=sizes).sum(axis=0) ** (1 / power)
    largest: Floats = sizes.max(axis=0)
    if np.isinf(power):
        return largest
    sizes /= np.where(largest > 0, largest, 1)
    return largest * np.power(sizes, power, out=sizes).sum(axis=0) ** (1 / power)


class Search:
    """Finds near `points` (points, dimensions), whose coordinates are of the order of 1."""

    def __init__(self, points: Floats, power: float) -> None:
        self.points, self.power = _by_row(points), power
        # No distance is below Chebyshev's, so it can shortlist for any larger power.
        self._shortlist_power = power if power <= _SAFE_POWER else np.inf
        size, dimensions = self.points.shape
        # A tree pays only with many points for its dimensions, or where each distance is slow.
        most = min(100 * 2.3 ** min(dimensions, _TREE_DIMENSIONS), _MOST_SCANNED)
        few = self._shortlist_power in (1, 2, np.inf) and size < most
        self._scans = dimensions > _TREE_DIMENSIONS or (dimensions > 3 and few)
        self._error = 2 * (dimensions + 4) * float(np.finfo(np.float32).eps)  # of a scan's squares

    def candidates(self, queries: Floats, count: int) -> tuple[Floats, Ints, Floats]:
        """Sorted distances and positions (count, queries), and each query's horizon.

        Every point nearer than the horizon is among the candidates.
        """
        count = min(count, len(self.points))
        # For a few queries a scan is cheaper than a tree, unless a map will need the tree anyway.
        scan = self._scans or (len(queries) <= 3 < self.points.shape[1])
        if scan:
            found, horizon = self._scan(queries, count)
        else:
            workers = -1 if len(queries) * count > 40_000 and not inside_worker() else 1
            tree, positions = self._tree
            answer = tree.query(queries, count, p=self._shortlist_power, workers=workers)
            distances, found = (part.reshape(-1, count).T.copy() for part in answer)
            found, horizon = found if positions is None else positions[found], distances[-1]
        if scan or self._shortlist_power != self.power:
            differences = self.points.take(found, axis=0) - queries
            distances = minkowski(np.moveaxis(differences, -1, 0), self.power)
            order = distances.argsort(axis=0)
            distances = np.take_along_axis(distances, order, 0)
            found = np.take_along_axis(found, order, 0)
        if count == len(self.points):
            horizon = np.full(len(queries), np.inf)
        return distances, found, horizon

    def prepare(self) -> None:
        """Builds now what several threads would otherwise each build."""
        _ = self._expanded if self._scans else self._tree

    def effort(self) -> float:
        """Roughly the nanoseconds of one query."""
        size, dimensions = self.points.shape
        a_coordinate = {1: 0.3, 2: 0.04, np.inf: 0.5}.get(self._shortlist_power, 8)
        scan = size * dimensions * a_coordinate
        if self._scans:
            return max(scan, size / 2)
        return min(scan, 1.9**dimensions * 40 * max(a_coordinate, 1) * (1 + size / 50_000) ** 0.9)

    @cached_property
    def _tree(self) -> tuple[KDTree, Ints | None]:
        """With the position of each of its points, if they are in another order."""
        points, order = self.points, None
        if len(points) > _LARGE and points.shape[1] > 1:  # sorted into cells, they stay in cache
            cells = (points[:, :2] * 32 + 128).clip(0, 255).astype(np.uint8)
            order = np.argsort(cells.view(np.uint16).ravel(), kind="stable")
            points = points.take(order, axis=0)
        leaf = max(20, len(points) // 10_000)  # with many, building outlasts searching
        return KDTree(points, leaf, compact_nodes=False, balanced_tree=False), order

    @cached_property
    def _expanded(self) -> Floats:
        """|p − q|² = |p|² − 2 p·q + |q|², with both squares shaved by the rounding error."""
        points = self.points.astype(np.float32)
        return np.column_stack([-2 * points, self._shaved_squares(points)]).T.copy()

    def _shaved_squares(self, points: Floats) -> Floats:
        return np.einsum("ij,ij->i", points, points) * np.float32(1 - self._error)

    def _scan(self, queries: Floats, count: int) -> tuple[Ints, Floats]:
        size = min(max(_SCAN_CELLS // len(self.points), 8), max(-(-len(queries) // CORES), 1000))
        blocks = slices(len(queries), size)
        parts = in_parallel(lambda at: self._scan_block(queries[at], count), blocks)
        return np.vstack([found for found, _ in parts]).T, np.hstack([far for _, far in parts])

    def _scan_block(self, queries: Floats, count: int) -> tuple[Ints, Floats]:
        def exactly(rows: Floats) -> tuple[Ints, Floats]:
            return _smallest(cdist(rows, self.points, "minkowski", p=self._shortlist_power), count)

        if self.power != 2 or not self._scans:
            return exactly(queries)
        single = np.column_stack([queries, np.ones(len(queries))]).astype(np.float32)
        found, last = _smallest(single @ self._expanded, count)
        squares = self._shaved_squares(single[:, :-1])
        horizon = np.sqrt((last + squares).clip(min=0)).astype(float)
        # In a tight cluster far from the middle, single precision cannot tell the points apart.
        if (blurred := horizon**2 < 50 * self._error * squares).any():
            found[blurred], horizon[blurred] = exactly(queries[blurred])
        return found, horizon


def _by_row(points: Floats) -> Floats:
    """NumPy's own copy is slow along a short axis."""
    return np.column_stack(list(points.T)) if points.shape[1] <= 3 else np.ascontiguousarray(points)


def _smallest(values: Floats, count: int) -> tuple[Ints, Floats]:
    """The positions of each row's `count` smallest values, and the largest of those."""
    rows, size = values.shape
    depth = int(np.sqrt(size / count / 2))
    if depth < 3:
        found = _least(values, count)
    else:
        # They lie in the `count` groups with the smallest minima, which are quick to find.
        width = size // depth
        minima = values[:, : depth * width].reshape(rows, depth, width).min(axis=1)
        groups = _least(minima, count)[:, :, None]
        leftover = np.tile(np.arange(depth * width, size), (rows, 1))
        pool = np.hstack([(groups + width * np.arange(depth)).reshape(rows, -1), leftover])
        best = _least(values.take(pool + size * np.arange(rows)[:, None]), count)
        found = np.take_along_axis(pool, best, 1)
    return found, np.take_along_axis(values, found, 1).max(axis=1)


def _least(values: Floats, count: int) -> Ints:
    """Partitioning the values is several times as quick as partitioning their positions."""
    cells = np.flatnonzero(values <= np.partition(values, count - 1)[:, count - 1, None])
    if len(cells) > len(values) * count:  # ties
        return values.argpartition(count - 1)[:, :count]
    return cells.reshape(-1, count) % values.shape[1]
