"""Maximum likelihood for logistic regression by Newton's method, and the test for separation."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from boundarylab.arrays import Floats, Ints

_BLOCK = 16_384  # rows at once, which keeps the work in the processor's cache
_WARM_START_ROWS = 4000
_MOST_STEPS = 100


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
    others, width = coefficients.shape
    gradient = np.zeros_like(coefficients)
    information = np.zeros((others * width, others * width))
    log_likelihood, separates = 0.0, True
    for start in range(0, len(codes), _BLOCK):
        block, truth = rows[:, start : start + _BLOCK], codes[start : start + _BLOCK]
        is_class = truth == np.arange(1, others + 1)[:, None]
        logits = coefficients @ block
        top = logits.max(axis=0, initial=0)
        own = (logits * is_class).sum(axis=0) - top
        logits -= top
        shares = np.exp(logits, out=logits)
        total = shares.sum(axis=0) + np.exp(-top)
        shares /= total
        own -= np.log(total)
        log_likelihood += own.sum()
        separates = separates and bool(own.min() > np.log(0.5) + 1e-9)
        gradient += (is_class - shares) @ block.T
        if others > 1:
            weighted = (shares[:, None] * block).reshape(others * width, -1)
            information -= weighted @ weighted.T
        for code, share in enumerate(shares):
            at = slice(code * width, (code + 1) * width)
            rooted = block * np.sqrt(share if others > 1 else share * (1 - share))
            information[at, at] += rooted @ rooted.T
    return Estimate(coefficients, float(log_likelihood), gradient, information, separates)


def climb(rows: Floats, codes: Ints, ridge: Floats | None) -> tuple[list[Estimate], bool]:
    """The steps to the maximum, and whether one exists. The penalty is ½ βᵀ `ridge` β."""
    path = [evaluate(_start(rows, codes, ridge), rows, codes)]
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
            step = cho_solve(cho_factor(here.information + curvature), slope)
        except LinAlgError:
            return path, False
        gain, step = slope @ step, step.reshape(here.coefficients.shape)
        if np.abs(step).max() < 1e-9 * (1 + np.abs(here.coefficients).max()):
            return path, True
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


def _start(rows: Floats, codes: Ints, ridge: Floats | None) -> Floats:
    """The fit to every few rows where there are many, and otherwise the class shares."""
    counts = np.bincount(codes)
    stride = min(len(codes) // _WARM_START_ROWS, 15) | 1
    if stride > 2 and np.bincount(codes[::stride], minlength=len(counts)).min() > 5 * len(rows):
        lighter = None if ridge is None else ridge / stride
        path, exists = climb(rows[:, ::stride].copy(), codes[::stride], lighter)
        if exists:
            return path[-1].coefficients
    start = np.zeros((len(counts) - 1, len(rows)))
    start[:, 0] = np.log(counts[1:] / counts[0])
    return start


def _recedes(direction: Floats, rows: Floats, codes: Ints) -> bool:
    """Whether `direction` makes no row less likely and some more: the definition of separation."""
    logits = np.vstack([np.zeros(len(codes)), direction @ rows])
    margins = logits[codes, np.arange(len(codes))] - logits
    return bool(margins.min() >= -1e-8 * margins.max())
