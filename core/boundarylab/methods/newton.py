"""Maximum likelihood for logistic regression by Newton's method, and the test for separation."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.linalg.lapack import dposv

from boundarylab.arrays import Floats, Ints
from boundarylab.methods.likelihood import Estimate, Rows

_SAMPLED_ROWS = 4000  # at least
_RUN = 16  # neighbouring rows of a sample, which are quick to gather
_MOST_STEPS = 100
_SHORT_STEP, _SHORT_FOR_A_SAMPLE = 1e-7, 3e-3


def climb(
    rows: Rows, ridge: Floats, guess: Floats, short: float = _SHORT_STEP
) -> tuple[list[Estimate], bool]:
    """The steps to the maximum, and whether one exists. The penalty is ½ βᵀ `ridge` β."""
    path = [rows.evaluate(_start(rows, ridge, guess, short))]
    penalised = bool(ridge.any())

    def height(estimate: Estimate) -> float:
        flat = estimate.coefficients.ravel()
        return float(estimate.log_likelihood - flat @ ridge @ flat / 2)

    for _ in range(_MOST_STEPS):
        here = path[-1]
        if here.separates and not penalised:
            return path, False
        slope = here.gradient.ravel() - ridge @ here.coefficients.ravel()
        *_, step, failure = dposv(here.information + ridge, slope)
        if failure:  # the information is gone
            return path, False
        gain, step = slope @ step, step.reshape(here.coefficients.shape)
        # So short a step leaves an error of its square, and hardly changes the information.
        if _length(step, here.coefficients) < short:
            path[-1] = replace(here, coefficients=here.coefficients + step)
            return path, penalised or _is_sound(here.information)
        # Long steps that gain nothing are the mark of a maximum at infinity.
        idle = gain < 1e-4 * (10 - here.log_likelihood) and np.abs(step).max() > 0.1
        if not penalised and idle and _recedes(step, rows):
            return path, False
        for _ in range(40):
            there = rows.evaluate(here.coefficients + step)
            if height(there) >= height(here) - 1e-12 * abs(height(here)):
                break
            step = step / 2
        path.append(there)
    return path, penalised


def sample_of(codes: Ints, classes: int, width: int) -> Ints | None:
    """Positions spread evenly over the rows, if they are many and hold enough of each class."""
    stride = min(len(codes) // _SAMPLED_ROWS, 13)
    if stride < 5:
        return None
    positions = (np.arange(0, len(codes) - _RUN, _RUN * stride)[:, None] + np.arange(_RUN)).ravel()
    return positions if np.bincount(codes[positions], minlength=classes).min() > 5 * width else None


def _start(rows: Rows, ridge: Floats, guess: Floats, short: float) -> Floats:
    """Where there are many rows, a place so near the maximum that `climb` has only to confirm it.

    A sample's fit is near already, and its information serves for all rows. So the steps from
    there need only the gradient, which is the cheap part.
    """
    if (sample := sample_of(rows.codes, rows.classes, guess.shape[1])) is None:
        return guess
    share = len(sample) / len(rows.codes)
    path, exists = climb(rows.take(sample), share * ridge, guess, _SHORT_FOR_A_SAMPLE)
    if not exists:
        return guess
    inverse = np.linalg.inv(path[-1].information / share + ridge)
    place, last = path[-1].coefficients, np.inf
    while True:
        place = place.astype(np.float32)
        slope = rows.rough_gradient(place).ravel() - ridge @ place.ravel()
        step = (inverse @ slope).reshape(place.shape)
        length = _length(step, place)
        if not length < last / 2:  # rounding has taken over, or else the sample misleads
            return place.astype(float) if length < 1e-4 else guess
        place = place + step
        if length**2 / min(last, 1) < short / 2:  # what the next step would be
            return place
        last = length


def _length(step: Floats, coefficients: Floats) -> float:
    return float((np.abs(step) / np.maximum(np.abs(coefficients), 1)).max())


def _is_sound(information: Floats) -> bool:
    """On the way to infinity the steps can also end by rounding, once the information is gone."""
    scale = np.sqrt(information.diagonal())
    return bool(np.linalg.eigvalsh(information / scale / scale[:, None])[0] > 1e-13)


def _recedes(step: Floats, rows: Rows) -> bool:
    """Whether some direction makes no row less likely and some more: that defines separation."""
    direction = np.vstack([np.zeros(step.shape[1]), step])
    # Classes that overlap must move as one. The steps only tend to that, so it is tried outright.
    alike = np.abs(direction[:, None] - direction).max(axis=2) <= np.abs(direction).max() / 20
    for tried in (direction[alike.argmax(axis=1)], direction):
        lows, highs = rows.each(partial(_margins, tried))
        if min(lows) >= -1e-13 * max(highs) < 0:
            return True
    return False


def _margins(direction: Floats, rows: Floats, codes: Ints) -> tuple[float, float]:
    """The least and the most that any row's own class gains on another."""
    logits = direction @ rows
    own = logits[codes, np.arange(len(codes))]
    return (own - logits.max(axis=0)).min(), (own - logits.min(axis=0)).max()
