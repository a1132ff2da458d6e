"""Which features matter: the best pairs, and what is lost when one is shuffled."""

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.errors import InputError
from boundarylab.evaluation.fitting import Cases, Fit, on_columns
from boundarylab.evaluation.held_out import held_out
from boundarylab.evaluation.leave_one_out import blend_of
from boundarylab.evaluation.pair_batch import batch_errors
from boundarylab.evaluation.progress import Progress, silent, steps
from boundarylab.evaluation.tuning import error_and_spread

MAX_RANKED_FEATURES = 200
_SHUFFLES = 5


def rank_pairs(
    model: Any,
    X: Any,
    y: Any,
    folds: Any = 10,
    seed: int = 0,
    *,
    fill: bool = False,
    progress: Progress = silent,
) -> pd.DataFrame:
    """x, y and accuracy (rmse for a regression) of each pair of features, best first.

    All pairs get the same folds. The best score is optimistic, since it was picked as the best.
    """
    cases = Cases.of(model, X, y, fill)
    names = np.array(cases.X.columns, dtype=object)
    if not 2 <= len(names) <= MAX_RANKED_FEATURES:
        raise InputError(
            f"Ranking pairs takes from 2 to {MAX_RANKED_FEATURES} features, not {len(names):,}."
        )
    split = cases.folds(folds, seed)
    pairs = np.array(list(combinations(range(len(names)), 2)))
    errors, settled = np.zeros(len(pairs)), np.zeros(len(pairs), dtype=bool)
    numeric = np.array([dtype.kind in "iuf" for dtype in cases.X.dtypes])
    if blend_of(model) and (batched := numeric[pairs].all(axis=1)).any():
        numbers = replace(cases, X=cases.X.loc[:, numeric])
        among = (numeric.cumsum() - 1)[pairs[batched]]
        errors[batched], settled[batched] = batch_errors(model, numbers, split, among, progress)
    for at, _ in steps(np.flatnonzero(~settled).tolist(), progress):
        pair = list(names[pairs[at]])
        two = replace(cases, X=cases.X[pair])
        errors[at] = held_out(on_columns(model, pair), two, split).error
    order = np.argsort(errors, kind="stable")
    score = {"rmse": errors[order]} if cases.classes is None else {"accuracy": 1 - errors[order]}
    return pd.DataFrame({"x": names[pairs[order, 0]], "y": names[pairs[order, 1]], **score})


def permutation_importance(
    model: Any,
    X: Any,
    y: Any,
    folds: Any = 5,
    seed: int = 0,
    *,
    fill: bool = False,
    progress: Progress = silent,
) -> pd.DataFrame:
    """feature, importance and se, largest first.

    Importance is the rise in the error on held-out rows when a feature is shuffled among them.
    """
    cases = Cases.of(model, X, y, fill)
    split = cases.folds(folds, seed)
    if split.sizes.max() < 2:
        raise InputError("Shuffling needs two or more held-out rows at once. Use fewer folds.")
    names, random = list(cases.X.columns), np.random.default_rng(seed)
    losses = np.zeros((1 + len(names), len(cases.X)))  # the first line is with nothing shuffled
    for fold, within in steps(range(split.count), progress):
        train, test = split.split(fold)
        known, new = cases.parts(train, test)
        fit = Fit(model, known)
        losses[0, test] = new.losses(fit.answer(new.X)[1])
        copies = new.X.take(np.tile(np.arange(len(test)), _SHUFFLES))
        for at, _ in steps(range(len(names)), within):
            order = np.concatenate([random.permutation(len(test)) for _ in range(_SHUFFLES)])
            shuffled = copies.copy(deep=False)
            shuffled[names[at]] = new.X[names[at]].array.take(order)
            said = fit.answer(shuffled)[1].reshape(_SHUFFLES, -1)
            losses[1 + at, test] = new.losses(said).mean(axis=0)
    losses = losses[:, split.tested]
    errors = cases.error(losses.mean(axis=1))
    spread = error_and_spread(losses[1:], split, cases, losses[0])[1]
    found = pd.DataFrame({"feature": names, "importance": errors[1:] - errors[0], "se": spread})
    return found.sort_values("importance", ascending=False, kind="stable", ignore_index=True)
