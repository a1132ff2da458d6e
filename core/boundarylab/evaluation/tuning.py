"""Error against a parameter's value, and the choice of the best value."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.arrays import Floats
from boundarylab.errors import InputError
from boundarylab.evaluation.fitting import Cases, Fit, varied
from boundarylab.evaluation.folds import Folds
from boundarylab.evaluation.held_out import FITS_TO_TUNE, Tuner, check_fits, held_out
from boundarylab.evaluation.k_batch import batch_sweep
from boundarylab.evaluation.progress import Progress, silent, steps
from boundarylab.methods.parameters import Number

# The values tried for a parameter of this name. In each, a larger value is a simpler model.
TRIED: dict[str, tuple[float, ...]] = {
    "k": tuple(range(1, 51)),
    "pooling": (0, 0.1, 0.25, 0.5, 0.75, 0.9, 1),
    "penalty": (0, 0.1, 1, 10, 100),
}


def tunable(model: Any) -> Number | None:
    """The model's parameter that can be tuned, if it has one."""
    declared = getattr(model, "parameters", ())
    return next((one for one in declared if isinstance(one, Number) and one.name in TRIED), None)


def k_curve(
    model: Any, X: Any, y: Any, ks: Iterable[int] = range(1, 51), folds: Any = 10, seed: int = 0
) -> pd.DataFrame:
    """k, train_error, cv_error and cv_se. A regression's error is its RMSE."""
    if not hasattr(model, "k"):
        raise InputError(f"{type(model).__name__} has no K. Use KNN or KNNRegressor.")
    return tuning_curve(model, X, y, ks, folds, seed)


def tuning_curve(
    model: Any,
    X: Any,
    y: Any,
    values: Iterable[float] | None = None,
    folds: Any = 10,
    seed: int = 0,
    *,
    fill: bool = False,
    progress: Progress = silent,
    most_fits: float = np.inf,
) -> pd.DataFrame:
    """`k_curve` for whichever parameter of the model can be tuned."""
    declared = _declared(model)
    tried = list(TRIED[declared.name] if values is None else values)
    if not tried:
        raise InputError(f"Give at least one value of {declared.name}.")
    for value in tried:
        declared.check(value)
    cases = Cases.of(model, X, y, fill)
    split = cases.folds(folds, seed)
    phases = steps(range(2), progress)
    losses, own = _held_out_losses(model, tried, cases, split, next(phases)[1], most_fits)
    known, _ = cases.parts(split.training, split.training[:1])
    if own is None:
        own = _predictions(model, tried, known, next(phases)[1])
    training = known.losses(own)
    error, standard_error = error_and_spread(losses, split, cases)
    curve = {"train_error": cases.error(training.mean(axis=1)), "cv_error": error}
    return pd.DataFrame({declared.name: tried, **curve, "cv_se": standard_error})


def best_value(values: Any, errors: Any) -> Any:
    """The value with the least error; of several, the largest, which is the simplest model."""
    errors = np.asarray(errors)
    return max(np.asarray(values)[errors <= errors.min() * (1 + 1e-12)].tolist())


def tuner(model: Any, seed: int) -> Tuner:
    """Chooses the model's tunable parameter by a cross-validation within the rows it is given."""
    name = _declared(model).name

    def tune(cases: Cases, progress: Progress) -> dict[str, Any]:
        if len(cases.X) < 2:
            return {name: getattr(model, name)}
        inner = cases.folds(FITS_TO_TUNE, seed)
        losses, _ = _held_out_losses(model, list(TRIED[name]), cases, inner, progress)
        return {name: best_value(TRIED[name], losses.mean(axis=1))}

    return tune


def error_and_spread(
    losses: Any, folds: Folds, cases: Cases, beside: Floats | None = None
) -> tuple[Floats, Floats]:
    """For each line of (lines, tested rows): the error, and its standard error over the folds.

    With a single split, the rows stand in for the folds. With the losses `beside`, the standard
    error is that of the difference from them.
    """
    parts = losses if beside is None else losses - beside
    if folds.count > 1:
        order = np.argsort(folds.of_row[folds.tested], kind="stable")
        starts = folds.sizes.cumsum() - folds.sizes
        parts = np.add.reduceat(parts[:, order], starts, axis=1, dtype=float) / folds.sizes
    count = parts.shape[1]
    error = cases.error(losses.mean(axis=1))
    spread = parts.std(axis=1, ddof=min(count - 1, 1)) / np.sqrt(count)
    if cases.classes is None:  # the slope of the square root carries it over to the RMSE
        spread = np.divide(spread, 2 * error, out=np.zeros_like(spread), where=error > 0)
    return error, spread


def _declared(model: Any) -> Number:
    if (declared := tunable(model)) is None:
        raise InputError(f"{type(model).__name__} has no K, pooling or penalty to tune.")
    return declared


def _held_out_losses(
    model: Any,
    values: list[Any],
    cases: Cases,
    folds: Folds,
    progress: Progress,
    most_fits: float = np.inf,
) -> tuple[Any, Any]:
    """(values, tested rows), and the predictions for the training rows if they come free."""
    name = _declared(model).name
    if model.swept != name:
        allowed = most_fits // len(values) if folds.leaves_one_out else np.inf
        results = (
            held_out(varied(model, **{name: value}), cases, folds, part, most_fits=allowed)
            for value, part in steps(values, progress)
        )
        return np.array([result.losses for result in results]), None
    said = np.zeros((len(values), len(cases.X)), dtype=cases.truth.dtype)
    pending, own = folds.of_row >= 0, None
    if batch := batch_sweep(model, cases, folds, progress, values):
        said, pending = batch[0].said, ~batch[0].settled
        own = batch[1].said if batch[1].settled.all() else None
    unsettled = np.unique(folds.of_row[pending]).tolist()
    check_fits(len(unsettled), most_fits)
    for fold, within in steps(unsettled, progress):
        train, test = folds.split(fold)
        test = test[pending[test]]
        known, new = cases.parts(train, test)
        said[:, test] = Fit(model, known).sweep(new.X, values, within)
    return cases.losses(said)[:, folds.tested], own


def _predictions(model: Any, values: list[Any], known: Cases, progress: Progress) -> Any:
    """(values, rows), on the training rows themselves."""
    name = _declared(model).name
    if model.swept == name:
        return Fit(model, known).sweep(known.X, values, progress)
    fits = (Fit(varied(model, **{name: value}), known) for value, _ in steps(values, progress))
    return np.array([fit.answer(known.X)[1] for fit in fits])
