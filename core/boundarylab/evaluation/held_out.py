"""Each tested row's prediction, from a fit that never saw it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from boundarylab.arrays import Floats, Ints
from boundarylab.errors import InputError
from boundarylab.evaluation.fitting import Cases, Fit, varied
from boundarylab.evaluation.folds import Folds
from boundarylab.evaluation.k_batch import batch_sweep
from boundarylab.evaluation.leave_one_out import closed_form
from boundarylab.evaluation.progress import Progress, silent, steps
from boundarylab.evaluation.scores import ClassScores, ValueScores, by_posterior
from boundarylab.wording import listed

Tuner = Callable[[Cases, Progress], dict[str, Any]]  # parameters, from the training rows alone
FITS_TO_TUNE = 5


@dataclass(frozen=True)
class HeldOut:
    folds: Folds
    notes: list[str]  # what was repaired or doubtful, and in how many folds
    tuned: list[dict[str, Any]]  # the parameters chosen inside each fold

    @property
    def rows(self) -> Ints:
        """The position in X of each scored row: all of them, in order, when cross-validating."""
        return self.folds.tested


@dataclass(frozen=True)
class ClassValidation(HeldOut, ClassScores):
    pass


@dataclass(frozen=True)
class ValueValidation(HeldOut, ValueScores):
    pass


def held_out(
    model: Any,
    cases: Cases,
    folds: Folds,
    progress: Progress = silent,
    tuner: Tuner | None = None,
    most_fits: float = np.inf,
) -> Any:
    width = 0 if cases.classes is None else len(cases.classes)
    posterior: Floats = np.zeros((len(cases.X), width))
    said, pending = np.zeros_like(cases.truth), list(range(folds.count))
    noted: Counter[str] = Counter()
    tuned = []
    if folds.leaves_one_out and not tuner and (shortcut := closed_form(model, cases)):
        posterior, sound, fit_notes = shortcut
        said, pending = by_posterior(posterior), folds.of_row[~sound].tolist()
        noted.update(dict.fromkeys(fit_notes, int(sound.sum())))
    elif not tuner and (batch := batch_sweep(model, cases, folds, progress)):
        said, posterior = batch[0].said[0], batch[0].posterior.T
        pending = np.unique(folds.of_row[~batch[0].settled]).tolist()
    check_fits(len(pending) * (FITS_TO_TUNE if tuner else 1), most_fits)
    for fold, within in steps(pending, progress):
        train, test = folds.split(fold)
        if tuner:
            tuned.append(tuner(cases.take(train), within))
        known, new = cases.parts(train, test)
        fit = Fit(varied(model, **tuned[-1]) if tuner else model, known)
        posterior[test], said[test] = fit.answer(new.X, silent if tuner else within)
        noted.update(dict.fromkeys(fit.notes(new), 1))
    notes = _lone_notes(cases, folds)
    notes += [f"{_where(count, folds)}: {note}" for note, count in noted.items()]
    rows, more = folds.tested, (folds, notes, tuned)
    if cases.classes is None:
        return ValueValidation(cases.truth[rows], said[rows], *more)
    return ClassValidation(cases.classes, cases.truth[rows], said[rows], posterior[rows], *more)


def check_fits(fits: int, most: float) -> None:
    if fits > most:
        raise InputError(
            f"It would take {fits:,} fits, and the limit is {most:,}. "
            "Use k-fold cross-validation instead."
        )


def _where(count: int, folds: Folds) -> str:
    """A note on a fold's rows need not hold for the whole table, so it says where it arose."""
    if folds.count == 1:
        return "In this split"
    return "In every fold" if count == folds.count else f"In {count:,} of {folds.count:,} folds"


def _lone_notes(cases: Cases, folds: Folds) -> list[str]:
    """Names each class whose rows are all held out at once."""
    if cases.classes is None:
        return []
    lone = []
    for code, label in enumerate(cases.classes):
        own = folds.of_row[cases.truth == code]
        if len(own) and own.min() == own.max() >= 0:
            lone.append(label)
    note = f"No row of class {listed(lone)} is left to train on when it is tested, so it is missed."
    return [note] if lone else []
