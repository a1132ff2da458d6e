"""Posteriors on a grid, without an exponential for every cell: e^(a + b) = e^a e^b."""

import math

import numpy as np

from boundarylab.arrays import Floats
from boundarylab.methods.base import normalise

_SAFE = 600  # e to this power is still far inside a float's range


def split_posterior(across: Floats, up: Floats) -> Floats:
    """(classes, up, across) from the parts (across, classes) and (up, classes)."""
    across = np.ascontiguousarray((across - across.max(axis=1, keepdims=True)).T)
    up = np.ascontiguousarray((up - up.max(axis=1, keepdims=True)).T)
    if max(across.min(), up.min()) < -_SAFE:
        return normalise(up[:, :, None] + across[:, None, :])
    across, up = np.exp(across), np.exp(up)
    posterior: Floats = np.einsum("ci,cj->cij", up, across)
    total = up.T @ across
    posterior *= np.reciprocal(total, out=total)
    return posterior


def quadratic_posterior(along: Floats, across: Floats, up: Floats) -> Floats:
    """(classes, up, across) for the scores `along` − a·u − ½|u|².

    `along` is (classes, across); `across` and `up` are (classes, points, dimensions).
    """
    height = up.shape[1]
    run = max(size for size in range(1, math.isqrt(height) + 1) if height % size == 0)
    starts, steps = up[:, ::run], up[:, :run] - up[:, :1]
    evenly = (starts[:, :, None] + steps[:, None]).reshape(up.shape)
    # With u = start + step the score has three parts, each with one index fewer than the grid.
    by_step = -steps @ across.mT
    by_row = -(starts @ steps.mT) - (steps**2).sum(axis=2)[:, None] / 2
    by_step -= by_step.max(axis=0)
    by_row -= by_row.max(axis=0)
    exact = np.abs(evenly - up).max(initial=0) * np.abs(across).max(initial=0) < 1e-10
    if not exact or by_step.min() + by_row.min() < -_SAFE / 6:
        return normalise(_quadratic(along, across, up))
    by_start = _quadratic(along, across, starts)
    by_start = (by_start - by_start.max(axis=0)).clip(min=-_SAFE)
    posterior: Floats = np.exp(by_start)[:, :, None] * np.exp(by_step)[:, None]
    posterior *= np.exp(by_row)[..., None]
    total = posterior.sum(axis=0)
    posterior *= np.reciprocal(total, out=total)
    return posterior.reshape(len(up), height, -1)


def _quadratic(along: Floats, across: Floats, up: Floats) -> Floats:
    scores: Floats = -up @ across.mT
    scores += along[:, None]
    scores -= (up**2).sum(axis=2, keepdims=True) / 2
    return scores
