"""A model's honest error, and how it falls as the training rows grow."""

from typing import Any

import numpy as np
import pandas as pd

from boundarylab.evaluation.fitting import Cases, Fit
from boundarylab.evaluation.folds import sample_rows
from boundarylab.evaluation.held_out import held_out
from boundarylab.evaluation.progress import Progress, silent, steps
from boundarylab.evaluation.tuning import error_and_spread, tuner

_SIZES = 7
_MOST_TRAINING_ROWS_SCORED = 1000  # in each fold of a learning curve


def cross_validate(
    model: Any,
    X: Any,
    y: Any,
    folds: Any = 10,
    seed: int = 0,
    *,
    tune: bool = False,
    fill: bool = False,
    progress: Progress = silent,
    most_fits: float = np.inf,
) -> Any:
    """A `ClassValidation` or `ValueValidation`: each row predicted by a fit that never saw it.

    `folds` is a number of stratified folds, "loo", True for each row of one test set, or `Folds`.
    With `tune`, each fold chooses its own K, pooling or penalty; with `fill`, each fills the
    gaps in X from its own training rows.
    """
    cases = Cases.of(model, X, y, fill)
    chooser = tuner(model, seed) if tune else None
    return held_out(model, cases, cases.folds(folds, seed), progress, chooser, most_fits)


def learning_curve(
    model: Any,
    X: Any,
    y: Any,
    folds: Any = 10,
    seed: int = 0,
    *,
    fill: bool = False,
    progress: Progress = silent,
) -> pd.DataFrame:
    """rows, train_error, cv_error and cv_se, from growing samples of each fold's training rows."""
    cases = Cases.of(model, X, y, fill)
    split = cases.folds(folds, seed)
    available = len(cases.X) - split.sizes.max()
    fewest = min(max(available / 30, 4 * (cases.strata.max() + 1), 8), available)
    shares = np.unique(np.geomspace(fewest, available, _SIZES).round()) / available
    said = np.zeros((len(shares), len(cases.X)), dtype=cases.truth.dtype)
    sizes, training = np.zeros((2, len(shares), split.count))
    for fold, within in steps(range(split.count), progress):
        train, test = split.split(fold)
        for at, part in steps(range(len(shares)), within):
            rows = train[sample_rows(cases.strata[train], shares[at] * len(train), seed + fold)]
            known, new = cases.parts(rows, test)
            fit = Fit(model, known)
            said[at, test] = fit.answer(new.X, part)[1]
            seen = known.take(sample_rows(known.strata, _MOST_TRAINING_ROWS_SCORED, seed))
            training[at, fold] = seen.losses(fit.answer(seen.X)[1]).mean()
            sizes[at, fold] = len(rows)
    error, spread = error_and_spread(cases.losses(said)[:, split.tested], split, cases)
    return pd.DataFrame(
        {
            "rows": sizes.mean(axis=1).round().astype(int),
            "train_error": cases.error(training.mean(axis=1)),
            "cv_error": error,
            "cv_se": spread,
        }
    )
