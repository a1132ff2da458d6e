"""Fitting on some rows and predicting others, with nothing learned from the others."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_regressor

from boundarylab.arrays import Floats, Ints, Labels
from boundarylab.data import fill_missing
from boundarylab.errors import InputError
from boundarylab.evaluation.folds import Folds, make_folds
from boundarylab.evaluation.progress import Progress, silent, steps
from boundarylab.methods.base import Classifier, Method
from boundarylab.methods.encoding import as_frame, numbers, sorted_levels
from boundarylab.methods.parameters import ChoiceByColumn, Priors

BLOCK = 2500  # rows predicted between two reports of progress


@dataclass(frozen=True, eq=False)
class Cases:
    X: pd.DataFrame  # may have gaps
    truth: Any  # positions in `classes`, or a regression's values
    classes: Labels | None
    fill: bool = False  # whether each fit fills the gaps from its own training rows
    order: pd.CategoricalDtype | None = None  # of the classes, made once for all the fits

    @classmethod
    def of(cls, model: Any, X: Any, y: Any, fill: bool = False) -> "Cases":
        frame = as_frame(X)
        frame = frame.set_axis(frame.columns.astype(object), axis=1)  # quicker to list in each fit
        for parameter in getattr(model, "parameters", ()):
            parameter.check(getattr(model, parameter.name))
        if np.ndim(y) != 1 or len(y) != len(frame):
            raise InputError(f"y must hold one value for each of the {len(frame):,} rows of X.")
        target = y if isinstance(y, pd.Series) else pd.Series(y)
        fill = fill and bool(frame.isna().any(axis=None))
        if is_regressor(model):
            return cls(frame, numbers(str(target.name or "y"), target), None, fill)
        codes, classes = sorted_levels(target)
        if codes.min() < 0 or len(classes) < 2:
            raise InputError("y must hold two or more classes, and no missing value.")
        return cls(frame, codes, classes, fill, pd.CategoricalDtype(classes, ordered=True))

    @cached_property
    def strata(self) -> Ints:
        return np.zeros(len(self.X), dtype=int) if self.classes is None else self.truth

    def folds(self, folds: Any, seed: int) -> Folds:
        return make_folds(folds, self.strata, seed, self.classes is not None)

    def take(self, rows: Ints) -> "Cases":
        return replace(self, X=self.X.take(rows), truth=self.truth[rows])

    def parts(self, train: Ints, test: Ints) -> tuple["Cases", "Cases"]:
        """The training and the test rows, both filled from the training rows."""
        known, new = self.take(train), self.take(test)
        if not self.fill:
            return known, new
        return (
            replace(known, X=fill_missing(known.X), fill=False),
            replace(new, X=fill_missing(new.X, known.X), fill=False),
        )

    def losses(self, said: Any) -> Any:
        """(..., rows): whether each prediction is wrong, or its squared error."""
        return (said - self.truth) ** 2 if self.classes is None else said != self.truth

    def error(self, mean_loss: Any) -> Any:
        """The error rate, or the root mean squared error."""
        return np.sqrt(mean_loss) if self.classes is None else mean_loss


class Fit:
    """A model fitted on training rows. It answers in terms of all classes, seen or not."""

    def __init__(self, model: Any, known: Cases) -> None:
        self.classes, self.model = known.classes, None
        if known.classes is None:
            self.model = varied(model).fit(known.X, known.truth)
            return
        self.present = np.flatnonzero(np.bincount(known.truth))
        if len(self.present) > 1:  # otherwise the one class is the only answer
            model = varied(model, **_priors_among(model, known.classes, self.present))
            self.model = model.fit(known.X, _labels(model, known))
            position = {label: code for code, label in enumerate(known.classes)}
            self.present = np.array([position[label] for label in self.model.classes_])

    def notes(self, new: Cases) -> list[str]:
        if not isinstance(self.model, Method):
            return []
        return [*self.model.notes_, *self.model.notes_for(new.X)]

    def answer(self, X: pd.DataFrame, progress: Progress = silent) -> tuple[Floats, Any]:
        """Posteriors (no columns for a regression) and predictions."""
        parts = [self._answer(block) for block, _ in steps(_blocks(X), progress)]
        return np.vstack([part[0] for part in parts]), np.hstack([part[1] for part in parts])

    def sweep(self, X: pd.DataFrame, values: Any, progress: Progress = silent) -> Any:
        """(values, rows): the predictions for each value of the model's swept parameter."""
        if self.model is None:
            return np.full((len(values), len(X)), self.present[0])
        parts = []
        for block, _ in steps(_blocks(X), progress):
            swept = self.model.sweep(self.model.design(block), values)
            parts.append(swept if self.classes is None else swept[1])
        said = np.hstack(parts)
        return said if self.classes is None else self.present.astype(np.int16)[said]

    def _answer(self, X: pd.DataFrame) -> tuple[Floats, Any]:
        model: Any = self.model
        if self.classes is None:
            return np.empty((len(X), 0)), model.predict(X)
        own: Floats
        if model is None:
            own, winners = np.ones((len(X), 1)), np.zeros(len(X), dtype=int)
        elif isinstance(model, Classifier):
            own, winners = model.judge(model.design(X))
        else:
            own = model.predict_proba(X)
            winners = pd.Index(model.classes_).get_indexer(model.predict(X))
        posterior = np.zeros((len(X), len(self.classes)))
        posterior[:, self.present] = own
        return posterior, self.present[winners]


def varied(model: Any, **changes: Any) -> Any:
    """A copy of the model to fit, with some parameters changed."""
    if not isinstance(model, Method):
        return clone(model).set_params(**changes)
    fresh: Any = copy.copy(model)  # `clone` takes as long as a small fit
    fresh.__dict__.update(changes)
    return fresh


def on_columns(model: Any, names: list[str]) -> Any:
    """The model for only some of the features, without its settings for the others."""
    changes = {}
    for parameter in getattr(model, "parameters", ()):
        value = getattr(model, parameter.name)
        if isinstance(parameter, ChoiceByColumn) and isinstance(value, Mapping):
            changes[parameter.name] = {name: value[name] for name in names if name in value}
    return varied(model, **changes)


def _labels(model: Any, known: Cases) -> Any:
    """The classes by name, for the notes. Our methods keep them in their declared order."""
    assert known.classes is not None
    if not isinstance(model, Method):
        return known.classes[known.truth]
    return pd.Series(pd.Categorical.from_codes(known.truth, dtype=known.order), copy=False)


def _priors_among(model: Any, classes: Labels, present: Ints) -> dict[str, Any]:
    """Given priors, for the classes that the training rows have."""
    changes = {}
    for parameter in getattr(model, "parameters", ()):
        value = getattr(model, parameter.name)
        if isinstance(parameter, Priors) and value is not None:
            kept = parameter.resolve(value, classes, np.ones(len(classes)))[present]
            changes[parameter.name] = kept / kept.sum() if kept.any() else None
    return changes


def _blocks(X: pd.DataFrame) -> list[pd.DataFrame]:
    return [X] if len(X) <= BLOCK else [X[at : at + BLOCK] for at in range(0, len(X), BLOCK)]
