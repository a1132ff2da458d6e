"""Gaussian kernel densities: exact sums, or a fine table where a class has very many values."""

from functools import cached_property

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft

from boundarylab.arrays import Floats

EXACT_UP_TO = 2000  # distinct values
_BINS_A_BANDWIDTH = 256
_MOST_BINS = 2**20
_REACH = 9  # bandwidths; further out, a kernel is below 1e-17 of its peak
_CELLS_AT_ONCE = 200_000


def silverman(values: Floats, spread: float) -> float:
    """R's `bw.nrd0`, given the standard deviation."""
    low, high = np.quantile(values, [0.25, 0.75])
    return float(0.9 * (min(spread, (high - low) / 1.34) or spread) * len(values) ** -0.2)


class KernelDensity:
    def __init__(self, values: Floats, bandwidth: float) -> None:
        self.bandwidth = bandwidth
        self._centres, counts = np.unique(values / bandwidth, return_counts=True)
        self._counts = counts.astype(float)
        self._log_scale = -np.log(len(values) * bandwidth * np.sqrt(2 * np.pi))

    def log_density(self, values: Floats) -> Floats:
        places = values / self.bandwidth
        logs = np.empty(len(places))
        exact = np.ones(len(places), dtype=bool)
        if len(self._centres) > EXACT_UP_TO:
            sums = np.interp(places, *self._table, left=0, right=0)
            # The table's relative error grows in the tails, so those are summed exactly.
            exact = sums < 0.01
            logs[~exact] = np.log(sums[~exact])
        distinct, back = np.unique(places[exact], return_inverse=True)
        logs[exact] = self._log_sums(distinct)[back]
        return logs + self._log_scale

    def _log_sums(self, places: Floats) -> Floats:
        """Exact at sorted `places`, leaving out only the kernels that rounding would lose."""
        centres = self._centres
        after = np.searchsorted(centres, places).clip(max=len(centres) - 1)
        nearest = np.minimum(*(np.abs(centres[at] - places) for at in (after, after - 1)))
        reach = np.hypot(nearest, _REACH) + 1e-15 * (nearest + np.abs(places))
        starts = np.searchsorted(centres, places - reach)
        stops = np.searchsorted(centres, places + reach, side="right")
        logs = np.empty(len(places))
        step = max(_CELLS_AT_ONCE // len(centres), 8)
        for block in (slice(at, at + step) for at in range(0, len(places), step)):
            window = slice(starts[block].min(), stops[block].max())
            exponents = places[block, None] - centres[window]
            exponents *= exponents
            exponents -= nearest[block, None] ** 2
            exponents *= -0.5
            kernels = np.exp(exponents.clip(min=-100, out=exponents), out=exponents)
            logs[block] = np.log(kernels @ self._counts[window])
        return logs - nearest**2 / 2

    @cached_property
    def _table(self) -> tuple[Floats, Floats]:
        """Places around the median and their kernel sums, by linear binning and a convolution."""
        half = _MOST_BINS / _BINS_A_BANDWIDTH / 2
        median = self._centres[len(self._centres) // 2]
        start = max(self._centres[0], median - half) - 2 * _REACH
        stop = min(self._centres[-1], median + half) + 2 * _REACH
        inside = (self._centres >= start) & (self._centres < stop)
        beyond, bins = np.modf((self._centres[inside] - start) * _BINS_A_BANDWIDTH)
        size = next_fast_len(int((stop - start) * _BINS_A_BANDWIDTH) + 2, real=True)
        weights = np.bincount(bins.astype(int), self._counts[inside] * (1 - beyond), size)
        weights += np.bincount(bins.astype(int) + 1, self._counts[inside] * beyond, size)
        places = np.arange(size) / _BINS_A_BANDWIDTH
        kernel = np.exp(-0.5 * np.minimum(places, size / _BINS_A_BANDWIDTH - places) ** 2)
        sums = irfft(rfft(weights) * rfft(kernel), size)
        sound = slice(_REACH * _BINS_A_BANDWIDTH, int((stop - start - _REACH) * _BINS_A_BANDWIDTH))
        return start + places[sound], sums[sound]
