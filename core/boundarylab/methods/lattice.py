"""A grid of points on a plane, held by axis so that scores can be split by axis too."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from boundarylab.arrays import Floats, Ints

_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Lattice:
    """Point [i, j] is `across[j] + up[i]`; `across` is (columns, d) and `up` is (rows, d)."""

    across: Floats
    up: Floats

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.up), len(self.across)

    def mapped(self, affine: Callable[[Floats], Floats]) -> "Lattice":
        points = affine(np.concatenate([self.across, self.across[0] + self.up]))
        return Lattice(points[: len(self.across)], points[len(self.across) :] - points[0])

    def points(self, cells: Ints | None = None) -> Floats:
        """The points of the given flat cell numbers, or of all cells."""
        if cells is None:
            cells = np.arange(len(self.up) * len(self.across))
        rows, columns = np.divmod(cells, len(self.across))
        return self.across.take(columns, axis=0) + self.up.take(rows, axis=0)

    def evaluate(self, function: Callable[[Floats], Floats]) -> Floats:
        """The plain way: `function` maps points to (outputs, points), a block at a time."""
        size = len(self.up) * len(self.across)
        blocks = np.array_split(np.arange(size), size * self.up.shape[1] // _CELLS_AT_ONCE + 1)
        return np.hstack([function(self.points(cells)) for cells in blocks]).reshape(
            -1, *self.shape
        )
