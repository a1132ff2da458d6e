"""Maximum likelihood for logistic regression by Newton's method, and the test for separation."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from boundarylab.arrays import Floats, Ints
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
    blocks = slices(len(codes), _BLOCK)
    parts = in_parallel(lambda at: _block(coefficients, rows[:, at], codes[at]), blocks)
    totals: Any = map(sum, zip(*parts, strict=True))
    log_likelihood, gradient, information, wrong = totals
    return Estimate(coefficients, float(log_likelihood), gradient, information, not wrong)


def _block(coefficients: Floats, rows: Floats, codes: Ints) -> tuple[Any, ...]:
    others, width = coefficients.shape
    is_class = (codes == np.arange(1, others + 1, dtype=codes.dtype)[:, None]).astype(float)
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


def climb(
    rows: Floats, codes: Ints, ridge: Floats | None, guess: Floats
) -> tuple[list[Estimate], bool]:
    """The steps to the maximum, and whether one exists. The penalty is ½ βᵀ `ridge` β."""
    path = [evaluate(_start(rows, codes, ridge, guess), rows, codes)]
    penalised = ridge is not None
    curvature = ridge if ridge is not None else np.zeros_like(path[0].information)

    def height(estimate: Estimate) -> float:
        flat = estimate.coefficients.ravel()
        return float(estimate.log_likelihood - flat @ curvature @ flat / 2)

    for _ in range(_MOST_STEPS):
        here = path[-1]
        if here.separates and not penalised:
            return path, False
        slope = here.gradient.ravel() - curvature @ here.coefficients.ravel()
        try:
            step = cho_solve(
                cho_factor(here.information + curvature, check_finite=False),
                slope,
                check_finite=False,
            )
        except LinAlgError:
            return path, False
        gain, step = slope @ step, step.reshape(here.coefficients.shape)
        # So short a step leaves an error of its square, and hardly changes the information.
        if (np.abs(step) < _SHORT_STEP * np.abs(here.coefficients).clip(min=1)).all():
            path[-1] = replace(here, coefficients=here.coefficients + step)
            return path, penalised or _is_sound(here.information)
        # Long steps that gain nothing are the mark of a maximum at infinity.
        if not penalised and gain < 1e-3 < np.abs(step).max() and _recedes(step, rows, codes):
            return path, False
        for _ in range(40):
            there = evaluate(here.coefficients + step, rows, codes)
            if height(there) >= height(here) - 1e-12 * abs(height(here)):
                break
            step = step / 2
        path.append(there)
    return path, penalised


def _start(rows: Floats, codes: Ints, ridge: Floats | None, guess: Floats) -> Floats:
    """The fit to every few rows where there are many, and otherwise the guess."""
    stride = min(len(codes) // _WARM_START_ROWS, 15) | 1
    if stride > 4 and np.bincount(codes[::stride], minlength=len(guess) + 1).min() > 5 * len(rows):
        lighter = None if ridge is None else ridge / stride
        path, exists = climb(rows[:, ::stride].copy(), codes[::stride], lighter, guess)
        if exists:
            return path[-1].coefficients
    return guess


def _is_sound(information: Floats) -> bool:
    """On the way to infinity the steps can also end by rounding, once the information is gone."""
    scale = np.sqrt(information.diagonal())
    return bool(np.linalg.eigvalsh(information / scale / scale[:, None])[0] > 1e-13)


def _recedes(direction: Floats, rows: Floats, codes: Ints) -> bool:
    """Whether `direction` makes no row less likely and some more: the definition of separation."""
    logits = np.vstack([np.zeros(len(codes)), direction @ rows])
    margins = logits[codes, np.arange(len(codes))] - logits
    return bool(margins.min() >= -1e-13 * margins.max())
