"""Maximum likelihood for logistic regression by Newton's method, and the test for separation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from boundarylab.arrays import Flags, Floats, Ints
from boundarylab.methods.base import normalise
from boundarylab.parallel import in_parallel, slices

_BLOCK = 16_384  # rows at once, which keeps the work in the processor's cache
_WARM_START_ROWS = 4000
_MOST_STEPS = 100
_SHORT_STEP = 1e-7


@dataclass(frozen=True)
class Estimate:
    """Coefficients (classes − 1, 1 + terms), with the likelihood's value and slopes there."""

    coefficients: Floats
    log_likelihood: float
    gradient: Floats
    information: Floats
    separates: bool  # whether every row is on its own class's side


def evaluate(coefficients: Floats, rows: Floats, codes: Ints) -> Estimate:
    """`rows` is (1 + terms, rows), its first line all ones."""
    log_likelihood, gradient, information, wrong = _summed(_block, coefficients, rows, codes)
    return Estimate(coefficients, float(log_likelihood), gradient, information, not wrong)


def _summed(work: Callable[..., Any], coefficients: Floats, rows: Floats, codes: Ints) -> list[Any]:
    blocks = slices(len(codes), _BLOCK)
    parts = in_parallel(lambda at: work(coefficients, rows[:, at], codes[at]), blocks)
    return [sum(part) for part in zip(*parts, strict=True)]


def _members(codes: Ints, others: int) -> Flags:
    return codes == np.arange(1, others + 1, dtype=codes.dtype)[:, None]


def _rough_gradient(coefficients: Floats, rows: Floats, codes: Ints) -> tuple[Floats]:
    """Single precision is several times as quick, and its errors average out over the rows."""
    logits = np.zeros((len(coefficients) + 1, len(codes)), np.float32)
    logits[1:] = (coefficients @ rows).clip(-1e30, 1e30)
    misses = _members(codes, len(coefficients)) - normalise(logits)[1:]
    return (misses.astype(float) @ rows.T,)


def _block(coefficients: Floats, rows: Floats, codes: Ints) -> tuple[Any, ...]:
    others, width = coefficients.shape
    is_class = _members(codes, others).astype(float)
    logits = coefficients @ rows
    top = logits.max(axis=0, initial=0)
    own = np.einsum("ij,ij->j", logits, is_class) - top
    logits -= top
    shares = np.exp(logits, out=logits)
    total = shares.sum(axis=0) + np.exp(-top)
    shares /= total
    own -= np.log(total)
    gradient = (is_class - shares) @ rows.T
    if others == 1:
        information = (rows * (shares * (1 - shares))) @ rows.T
    else:
        weighted = (shares[:, None] * rows).reshape(others * width, -1)
        information = -(weighted @ weighted.T)
        for code, part in enumerate(np.split(weighted @ rows.T, others)):
            at = slice(code * width, (code + 1) * width)
            information[at, at] += part
    return own.sum(), gradient, information, own.min() <= np.log(0.5) + 1e-9


def climb(rows: Floats, codes: Ints, ridge: Floats, guess: Floats) -> tuple[list[Estimate], bool]:
    """The steps to the maximum, and whether one exists. The penalty is ½ βᵀ `ridge` β."""
    path = [evaluate(_start(rows, codes, ridge, guess), rows, codes)]
    penalised = bool(ridge.any())

    def height(estimate: Estimate) -> float:
        flat = estimate.coefficients.ravel()
        return float(estimate.log_likelihood - flat @ ridge @ flat / 2)

    for _ in range(_MOST_STEPS):
        here = path[-1]
        if here.separates and not penalised:
            return path, False
        slope = here.gradient.ravel() - ridge @ here.coefficients.ravel()
        try:
            np.linalg.cholesky(here.information + ridge)  # fails once the information is gone
            step = np.linalg.solve(here.information + ridge, slope)
        except np.linalg.LinAlgError:
            return path, False
        gain, step = slope @ step, step.reshape(here.coefficients.shape)
        # So short a step leaves an error of its square, and hardly changes the information.
        if _length(step, here.coefficients) < _SHORT_STEP:
            path[-1] = replace(here, coefficients=here.coefficients + step)
            return path, penalised or _is_sound(here.information)
        # Long steps that gain nothing are the mark of a maximum at infinity.
        idle = gain < 1e-4 * (10 - here.log_likelihood) and np.abs(step).max() > 0.1
        if not penalised and idle and _recedes(step, rows, codes):
            return path, False
        for _ in range(40):
            there = evaluate(here.coefficients + step, rows, codes)
            if height(there) >= height(here) - 1e-12 * abs(height(here)):
                break
            step = step / 2
        path.append(there)
    return path, penalised


def thinning(codes: Ints, classes: int, width: int) -> int:
    """n, if every n-th row makes a sample that is large and has enough of each class; or 1."""
    stride = min(len(codes) // _WARM_START_ROWS, 13) | 1
    sound = stride > 4 and np.bincount(codes[::stride], minlength=classes).min() > 5 * width
    return stride if sound else 1


def _start(rows: Floats, codes: Ints, ridge: Floats, guess: Floats) -> Floats:
    """Where there are many rows, a place so near the maximum that `climb` has only to confirm it.

    A sample's fit is near already, and its information serves for all rows. So the steps from
    there need only the gradient, which is the cheap part.
    """
    stride = thinning(codes, len(guess) + 1, len(rows))
    if stride == 1:
        return guess
    path, exists = climb(rows[:, ::stride].copy(), codes[::stride].copy(), ridge / stride, guess)
    if not exists:
        return guess
    inverse = np.linalg.inv(stride * path[-1].information + ridge)
    place, last = path[-1].coefficients, np.inf
    while True:
        (gradient,) = _summed(_rough_gradient, place, rows, codes)
        step = (inverse @ (gradient.ravel() - ridge @ place.ravel())).reshape(place.shape)
        length = _length(step, place)
        if not length < last / 2:  # rounding has taken over, or else the sample misleads
            return place if length < 1e-4 else guess
        place = place + step
        if length**2 / min(last, 1) < _SHORT_STEP / 2:  # what the next step would be
            return place
        last = length


def _length(step: Floats, coefficients: Floats) -> float:
    return float((np.abs(step) / np.abs(coefficients).clip(min=1)).max())


def _is_sound(information: Floats) -> bool:
    """On the way to infinity the steps can also end by rounding, once the information is gone."""
    scale = np.sqrt(information.diagonal())
    return bool(np.linalg.eigvalsh(information / scale / scale[:, None])[0] > 1e-13)


def _recedes(step: Floats, rows: Floats, codes: Ints) -> bool:
    """Whether some direction makes no row less likely and some more: that defines separation."""
    direction = np.vstack([np.zeros(len(rows)), step])
    # Classes that overlap must move as one. The steps only tend to that, so it is tried outright.
    alike = np.abs(direction[:, None] - direction).max(axis=2) <= np.abs(direction).max() / 20
    for logits in (direction[alike.argmax(axis=1)] @ rows, direction @ rows):
        margins = logits[codes, np.arange(len(codes))] - logits
        if margins.min() >= -1e-13 * margins.max() < 0:
            return True
    return False
