"""The K nearest rows and their votes. Rows tied at the K-th distance share what is left."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from boundarylab.arrays import Floats, Ints
from boundarylab.methods.search import Search

_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Voters:
    """Distinct training rows. Voter v stands for `counts[v]` rows, and each of its votes adds
    `values[v]` to output `outputs[v]`: 1 to its class, or its target to the one output.

    Arrays of candidates are (candidates, queries), so that sums run along whole rows.
    """

    search: Search
    counts: Floats
    outputs: Ints
    values: Floats
    width: int  # the number of outputs
    noise: float  # how far rounding in the data can move a distance

    @cached_property
    def single(self) -> bool:
        return bool(self.counts.max() == 1)

    def slack(self, distances: Floats) -> Floats:
        """Distances that differ by no more than this are tied."""
        return self.noise + 2e-14 * distances

    def kth_distance(self, distances: Floats, found: Ints, k: int) -> Floats:
        if self.single:
            return distances[k - 1]
        before = (self.counts[found].cumsum(axis=0) < k).sum(axis=0)
        return distances[before, np.arange(len(before))]

    def nearest(self, queries: Floats, k: int) -> Iterator[tuple[Ints, Floats, Ints, Floats]]:
        """Batches of (query positions, distances, voters, K-th distance) that hold every tie."""
        pending, count = np.arange(len(queries)), k + 1
        while len(pending):
            cells = len(pending) * count * max(queries.shape[1] // 2, self.width // 2, 1)
            unsettled = []
            for at in np.array_split(pending, min(cells // _CELLS_AT_ONCE + 1, len(pending))):
                distances, found, horizon = self.search.candidates(queries[at], count)
                kth = self.kth_distance(distances, found, k)
                done = horizon > kth + self.slack(kth)
                unsettled.append(at[~done])
                if done.all():
                    yield at, distances, found, kth
                elif done.any():
                    yield at[done], distances[:, done], found[:, done], kth[done]
            pending, count = np.concatenate(unsettled), 2 * count + 2

    def share(self, distances: Floats, counts: Floats, kth: Floats, k: Floats | int) -> Floats:
        """Each candidate's votes, `k` in all."""
        slack = self.slack(kth)
        sure = counts * (distances < kth - slack)
        tied = counts * (distances <= kth + slack)
        tied -= sure
        tied *= (k - sure.sum(axis=0)) / tied.sum(axis=0)
        tied += sure
        return tied

    def tally(self, found: Ints, votes: Floats) -> Floats:
        """(outputs, ...): what `votes` (candidates, ...) add up to."""
        if self.width == 1:
            return (votes * self.values[found]).sum(axis=0, keepdims=True)
        size = votes[0].size
        bins = self.outputs[found] * size + np.arange(size).reshape(votes.shape[1:])
        totals: Any = np.bincount(bins.ravel(), votes.ravel(), self.width * size)
        return totals.reshape(self.width, *votes.shape[1:])

    def average(self, queries: Floats, k: int) -> Floats:
        """(outputs, queries): class shares, or the mean target, among the K nearest."""
        totals = np.empty((self.width, len(queries)))
        for at, distances, found, kth in self.nearest(queries, k):
            totals[:, at] = self.vote(distances, found, kth, k)
        return totals

    def vote(self, distances: Floats, found: Ints, kth: Floats, k: int) -> Floats:
        """`average` for one batch of `nearest`."""
        if self.single and len(found) > k and (distances[k] > kth + self.slack(kth)).all():
            return self.tally(found[:k], np.ones_like(distances[:k])) / k  # no ties
        return self.tally(found, self.share(distances, self.counts[found], kth, k)) / k

    def ranks(self, queries: Floats, k: int) -> Floats:
        """(classes, queries): the order of each class's nearest row, equal where they tie."""
        ranks = np.empty((self.width, len(queries)))
        for at, distances, found, _ in self.nearest(queries, k):
            ranks[:, at] = self.class_ranks(distances, found)
        return ranks

    def sweep(self, queries: Floats, ks: Ints) -> tuple[Floats, Floats]:
        """`average` (ks, outputs, queries) for every K from one search, and `ranks`."""
        most = int(ks.max())
        averages = np.empty((len(ks), self.width, len(queries)))
        ranks = np.empty((self.width, len(queries)))
        for at, distances, found, _ in self.nearest(queries, most):
            groups, counts, columns = (
                self._groups(distances),
                self.counts[found],
                np.arange(len(at)),
            )
            ranks[:, at] = self.class_ranks(distances, found)
            # Each of a tied group's votes is the group's mean vote; K takes the first K votes.
            cells = groups * len(at) + columns
            sizes = np.bincount(cells.ravel(), counts.ravel(), cells.size)
            weights = counts * self.values[found] / sizes[cells]
            bins = self.outputs[found] * cells.size + cells
            means = np.bincount(bins.ravel(), weights.ravel(), self.width * cells.size)
            seats = np.diff(counts.cumsum(axis=0).clip(max=most), axis=0, prepend=0).astype(int)
            seated = np.repeat(cells.T, seats.T.ravel()).reshape(len(at), most).T
            votes = means.reshape(self.width, -1).take(seated, axis=1)
            for seat in range(1, most):
                votes[:, seat] += votes[:, seat - 1]
            averages[:, :, at] = np.moveaxis(votes[:, ks - 1] / ks[:, None], 1, 0)
            # A run of near-ties that is longer than the slack ties differently for each K.
            starts = np.maximum.accumulate(distances * (np.diff(groups, axis=0, prepend=-1) > 0))
            if len(chained := at[(distances - starts > self.slack(starts)).any(axis=0)]):
                averages[:, :, chained] = [self.average(queries[chained], k) for k in ks]
        return averages, ranks

    def _groups(self, distances: Floats) -> Ints:
        """Numbers the runs of tied distances from 0."""
        steps = np.diff(distances, axis=0, prepend=distances[:1]) > self.slack(distances)
        return steps.cumsum(axis=0)

    def class_ranks(self, distances: Floats, found: Ints) -> Floats:
        groups = self._groups(distances)
        ranks = np.full((self.width, groups.shape[1]), np.inf)
        columns = np.arange(groups.shape[1])
        for group, voter in zip(groups[::-1], found[::-1], strict=True):
            ranks[self.outputs[voter], columns] = group
        return ranks
