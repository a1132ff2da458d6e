"""Posteriors on a grid whose log scores are one part along x plus one part along y."""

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
    # e^(a + b) = e^a e^b, so one exponential an axis serves the whole grid.
    across, up = np.exp(across), np.exp(up)
    posterior: Floats = np.einsum("ci,cj->cij", up, across)
    total = up.T @ across
    posterior *= np.reciprocal(total, out=total)
    return posterior
