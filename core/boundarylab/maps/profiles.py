"""Curves along a map's one axis, beside its posteriors."""

import numpy as np

from boundarylab.arrays import Floats
from boundarylab.maps.grids import DecisionMap
from boundarylab.methods.base import Classifier


def weighted_densities(grid: DecisionMap) -> Floats | None:
    """(x, classes) of π_c f_c(x), for a model of one feature that has densities."""
    model = grid.model
    if not isinstance(model, Classifier) or model.n_features_in_ > 1:
        return None
    logs = model.log_joint(grid.plane.lattice(model, [grid.x]).across)
    return None if logs is None else np.exp(logs.clip(max=700))


def log_odds(grid: DecisionMap) -> Floats:
    """(x, classes): each class against the first."""
    logs = np.log(grid.posterior[0].clip(min=1e-300))
    return logs - logs[:, :1]


def histograms(grid: DecisionMap) -> tuple[Floats, Floats] | None:
    """Bin edges and heights (classes, bins) of the drawn rows, on the scale of π_c f_c(x)."""
    axis, truth = grid.plane.axes[0], grid.rows.truth
    if truth is None:
        return None
    values = grid.plane.coordinates(grid.rows.frame)[:, 0]
    bins = len(axis.levels) or int(np.clip(1.5 * np.sqrt(len(values)), 8, 50))
    edges = np.linspace(*axis.home, bins + 1)
    counts = [np.histogram(values[truth == code], edges)[0] for code in range(len(grid.classes))]
    return edges, np.array(counts) / (len(values) * (edges[1] - edges[0]))
