"""KNN on a grid, a tile at a time: the same answers as one search a point, with far fewer.

No point of a tile is further than its radius r from the centre, so by the triangle inequality
a row nearer to the centre than the K-th distance − 2r votes everywhere in the tile, and one
beyond the K-th + 2r nowhere. Only the band between has to be ranked point by point.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from boundarylab.arrays import Floats, Ints
from boundarylab.methods.lattice import Lattice
from boundarylab.methods.neighbours import Voters
from boundarylab.methods.search import Search, minkowski
from boundarylab.parallel import CORES, in_parallel, slices

_SIDE = 4
_BLOCK = 5  # tiles along the side of a block, which is tried first
_TRIES = (1, 2, 3)  # times the first list of candidates; past that, a search a point is quicker
_BAND_WIDTHS = (2, 3, 4, 6, 8, 12, 16, 24, 32)
_WIDER_BANDS = (48, 64, 80, 104, 128, 160, 208, 256, 384)  # only where no rows are equal
_WORTH_SORTING = 16
_CELLS_AT_ONCE = 100_000  # keeps a band's arrays in the processor's cache
_FEW_VOTERS = 1500  # with fewer, threads save little, and cost a busy server much
_FEW_POINTS = 12_000  # with fewer, tiles cost more than they save
_CANDIDATES_AT_ONCE = 2_000_000


def lattice_average(voters: Voters, lattice: Lattice, k: int) -> Floats:
    """`Voters.average` at every point: (outputs, up, across)."""
    height, width = lattice.shape
    if min(height, width) < 8 * _SIDE or height * width < _FEW_POINTS:
        return lattice.evaluate(lambda points: voters.average(points, k))
    across, up = (_strips(axis) for axis in (lattice.across, lattice.up))
    count = height * width // _SIDE**2 * k // _CANDIDATES_AT_ONCE + 1
    count = min(count * (CORES if len(voters.counts) > _FEW_VOTERS else 1), len(up))
    averages = np.empty((voters.width, len(up), _BLOCK, _SIDE, len(across) * _BLOCK, _SIDE))

    def fill(first: int) -> None:  # every few strips, so that each thread has its share of the data
        own = up[first::count]
        votes = _tiles(voters, across, own, k)
        averages[:, first::count] = votes.reshape(voters.width, -1, *averages.shape[2:])

    voters.search.prepare()
    in_parallel(fill, range(count))
    padded = averages.reshape(voters.width, len(up) * _BLOCK * _SIDE, -1)
    return np.ascontiguousarray(padded[:, :height, :width])


def flattened(voters: Voters, lattice: Lattice) -> tuple[Voters, Lattice]:
    """The same distances in fewer dimensions: all that lies off the plane becomes one."""
    points, power, corner = voters.search.points, voters.search.power, lattice.across[0]
    steps = np.vstack([lattice.across - corner, lattice.up])
    moving = np.asarray(steps.any(axis=0))
    if points.shape[1] <= 3 or (moving.sum() + 1 >= len(moving) and power != 2):
        return voters, lattice
    if power == 2 and moving.sum() > 2:
        _, strengths, turns = np.linalg.svd(steps, full_matrices=False)
        basis = turns[strengths > 1e-11 * strengths[0]].T
    else:
        basis = np.eye(len(moving))[:, moving]
    offsets = points - corner
    on_plane = offsets @ basis
    off_plane = minkowski((offsets - on_plane @ basis.T).T, power)
    flat = np.pad(steps @ basis, ((0, 0), (0, 1)))
    search = Search(np.column_stack([on_plane, off_plane]), power)
    return replace(voters, search=search), Lattice(*np.split(flat, [len(lattice.across)]))


def _strips(axis: Floats) -> Floats:
    """(strips a block wide, points, dimensions), the last filled with the last point."""
    side = _BLOCK * _SIDE
    places = np.arange(len(axis) + -len(axis) % side).clip(max=len(axis) - 1)
    return axis[places].reshape(-1, side, axis.shape[1])


def _owners(voters: Voters, across: Floats, up: Floats, k: int) -> Ints:
    """By tile, the class that gets every vote in its whole block, or -1."""
    owners = np.full((len(up), len(across)), -1)
    if voters.width > 1:
        centres = Lattice(across.mean(axis=1), up.mean(axis=1)).points()
        distances, found, horizon = voters.search.candidates(centres, 2 * k + 40)
        kth, classes = voters.kth_distance(distances, found, k), voters.outputs[found]
        rival = np.where(classes == classes[0], horizon, distances).min(axis=0)
        alone = rival > kth + 2 * _radius(across, up, voters.search.power) + 4 * voters.slack(kth)
        owners.flat[alone] = classes[0, alone]
    return owners.repeat(_BLOCK, axis=0).repeat(_BLOCK, axis=1)


def _tiles(voters: Voters, across: Floats, up: Floats, k: int) -> Floats:
    """(outputs, tiles up, _SIDE, tiles across, _SIDE)."""
    owners = _owners(voters, across, up, k)
    across, up = (strips.reshape(-1, _SIDE, strips.shape[2]) for strips in (across, up))
    centres = Lattice(across.mean(axis=1), up.mean(axis=1))
    rows, columns = np.divmod(np.arange(len(up) * len(across)), len(across))
    radius = _radius(across, up, voters.search.power)

    def points_of(tiles: Ints) -> Floats:
        """(dimensions, points of a tile, tiles)."""
        points = up.T[:, :, None].take(rows[tiles], -1) + across.T[:, None].take(columns[tiles], -1)
        return points.reshape(len(points), _SIDE**2, -1)

    totals = np.empty((voters.width, _SIDE**2, len(rows)))
    totals[:] = np.arange(voters.width)[:, None, None] == owners.ravel()
    needs = 1.0 * (
        owners.ravel() < 0
    )  # the candidates that each tile seems to need; 0 once settled
    for count in (k + 6 + k // 3) * np.array(_TRIES):
        if len(tiles := np.flatnonzero((needs > 0) & (needs < count))):
            candidates = voters.search.candidates(centres.points(tiles), count)
            needs[tiles] = _settle(voters, candidates, k, radius, tiles, points_of, totals)
    if len(tiles := np.flatnonzero(needs)):
        points = points_of(tiles).T.reshape(-1, across.shape[2])
        answers = voters.average(points, k).reshape(voters.width, len(tiles), -1)
        totals[:, :, tiles] = answers.swapaxes(1, 2)
    return totals.reshape(-1, _SIDE, _SIDE, len(up), len(across)).transpose(0, 3, 1, 4, 2)


def _settle(
    voters: Voters,
    candidates: tuple[Floats, Ints, Floats],
    k: int,
    radius: float,
    tiles: Ints,
    points_of: Callable[[Ints], Floats],
    totals: Floats,
) -> Floats:
    """Fills in `totals` for those `tiles` that their centres' `candidates` suffice for.

    Returns 0 for these, and for the others about how many candidates would do.
    """
    distances, found, horizon = candidates
    kth = voters.kth_distance(distances, found, k)
    margin = 2 * radius + 4 * voters.slack(kth)
    sure, near = distances < kth - margin, distances <= kth + margin
    first, last = sure.sum(axis=0), near.sum(axis=0)
    sure_votes = voters.counts[found] * sure
    left = k - sure_votes.sum(axis=0)
    base = voters.tally(found, sure_votes)

    # Where the whole band votes alike, its order does not matter.
    leader = found[first, np.arange(len(first))]
    kinds = voters.values if voters.width == 1 else voters.outputs
    mixed = (near & ~sure & (kinds[found] != kinds[leader])).any(axis=0)
    totals[:, :, tiles] = (base + voters.tally(leader[None], left[None]))[:, None] / k

    with np.errstate(divide="ignore", over="ignore"):  # rows grow with the area that holds them
        needs: Floats = 1.1 * len(found) * ((kth + margin) / horizon) ** 2
    needs[horizon > kth + margin] = 0
    bands = _BAND_WIDTHS + _WIDER_BANDS * voters.single
    widths = np.where(mixed & (needs == 0), np.searchsorted(bands, last - first), -1)
    needs[widths == len(bands)] = np.inf
    for size, width in enumerate(bands):
        chosen = np.flatnonzero(widths == size)
        for part in slices(len(chosen), _CELLS_AT_ONCE // (width * _SIDE**2)):
            at = chosen[part]
            places = first[at] + np.arange(width)[:, None]
            band = found[np.minimum(places, last[at] - 1), at]
            counts = voters.counts[band] * (places < last[at])
            cast = _sorted_votes if voters.single and width >= _WORTH_SORTING else _band_votes
            votes = cast(voters, points_of(tiles[at]), band, counts, left[at])
            totals[:, :, tiles[at]] = (base[:, None, at] + votes) / k
            needs[at[np.isnan(votes[0]).any(axis=0)]] = np.inf
    return needs


def _radius(across: Floats, up: Floats, power: float) -> float:
    """A bound on the distance from any tile's centre to its points."""
    reach = sum(np.abs(side - side.mean(axis=1)[:, None]).max(axis=(0, 1)) for side in (across, up))
    return float(minkowski(np.array(reach)[:, None], power)[0])


def _band_votes(voters: Voters, points: Floats, band: Ints, counts: Floats, left: Floats) -> Floats:
    """(outputs, points of a tile, tiles): the last `left` votes, cast by `band` (width, tiles)."""
    places = np.moveaxis(voters.search.points.take(band, axis=0), -1, 0)
    distances = minkowski(places[:, :, None] - points[:, None], voters.search.power)
    counts = counts[:, None]
    # The K-th distance is the least that has enough rows within it.
    small = counts.clip(max=left.max()).astype(np.min_scalar_type(int(left.max()) * len(band)))
    within = np.zeros(distances.shape, dtype=small.dtype)
    for distance, count in zip(distances, small, strict=True):
        within += (distance <= distances) * count
    kth = np.where(within >= left.astype(small.dtype), distances, np.inf).min(axis=0)
    return voters.tally(band[:, None], voters.share(distances, counts, kth, left))


def _sorted_votes(
    voters: Voters, points: Floats, band: Ints, counts: Floats, left: Floats
) -> Floats:
    """`_band_votes` for a wide band of single rows; NaN where rows tie for the last vote."""
    places = np.moveaxis(voters.search.points.take(band.T, axis=0), -1, 0).copy()
    places[0, counts.T == 0] = 1e30
    differences = places[:, :, None] - np.ascontiguousarray(points.mT)[..., None]
    distances = minkowski(differences, voters.search.power)  # (tiles, points of a tile, width)
    ordered, tiles, seats = np.sort(distances), np.arange(len(left)), left.astype(int)
    kth, beyond = (ordered[tiles, :, (seats + step).clip(max=len(band) - 1)] for step in (-1, 0))
    ballots = voters.values[band.T, None] * (voters.outputs[band.T, None] == range(voters.width))
    votes: Floats = (distances <= kth[..., None]).astype(float) @ ballots
    votes[beyond <= kth + voters.slack(kth)] = np.nan
    return votes.T
