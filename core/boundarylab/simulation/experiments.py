"""What a method does on fresh samples from a known truth: its error, bias and variance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.arrays import Floats, Ints
from boundarylab.maps.grids import DecisionMap, decision_map
from boundarylab.maps.outlines import boundaries, joined
from boundarylab.maps.planes import Plane
from boundarylab.methods.bayes import BayesClassifier
from boundarylab.methods.parameters import Choice
from boundarylab.methods.registry import methods_for

Sample = tuple[pd.DataFrame, pd.Series]

RESAMPLES = 30
SIZES = (10, 14, 20, 30, 50, 100, 200, 500, 1000)
_FINE, _COARSE = 8192, 512  # nodes a normal: for one fit, and for an average of many
RESAMPLED_CELLS = 48  # along each axis; lines are placed between cells, so few are needed
_MOST_NEIGHBOURS = 301


class Examiner:
    """True errors, quick enough to follow a drag.

    A model's error is the Bayes error plus what it loses where it departs from the Bayes
    classifier. Those places are few and the loss there is small, so few nodes measure it well.
    """

    def __init__(self, truth: BayesClassifier, coarse: bool = False) -> None:
        fine = truth.population(_FINE)
        population = truth.population(_COARSE) if coarse else fine
        self.bayes_error, self.X = fine.bayes_error, population.X
        self.weights = population.mass.sum(axis=1)
        self._losses = population.mass.max(axis=1, keepdims=True) - population.mass
        self._design = np.asfortranarray(self.X.to_numpy())

    def design(self, model: Any) -> Floats:
        plain = model.encoding_.terms == model.encoding_.names  # no number is taken as a category
        return self._design if plain else model.design(self.X)

    def error_of(self, winners: Ints) -> Any:
        """For `winners` (..., nodes), as positions among the truth's classes."""
        return self.bayes_error + self._losses[np.arange(len(self.X)), winners].sum(axis=-1)

    def error(self, model: Any) -> float:
        """For one of our methods, fitted on a sample that has every class."""
        return float(self.error_of(model.judge(self.design(model))[1]))


@dataclass(frozen=True)
class Resampled:
    boundaries: Floats  # of every fit
    average: DecisionMap  # of the fits' posteriors
    errors: Floats  # each fit's true error
    bias: float  # how far the average fit's error is above the Bayes error
    variance: float  # the chance that one fit and the average disagree on a new row
    notes: list[str]  # of all the fits, each once


def fresh_samples(truth: BayesClassifier, n: int, seed: int, count: int) -> list[Sample]:
    return [truth.sample(n, [seed, number + 1]) for number in range(count)]


def resample(model: Any, samples: Sequence[Sample], examiner: Examiner, plane: Plane) -> Resampled:
    fits = list(_fits(model, samples))
    first = decision_map(fits[0], samples[0][0], plane, RESAMPLED_CELLS)
    lattices = {}  # one serves every fit, unless the numbers are taken as categories
    maps, verdicts = [], []
    for fit in fits:
        if (terms := tuple(fit.encoding_.terms)) not in lattices:
            lattices[terms] = plane.lattice(fit, [first.x, first.y])
        posterior, winners = fit.judge_lattice(lattices[terms])
        maps.append(replace(first, model=fit, posterior=posterior, winners=winners))
        verdicts.append(fit.judge(examiner.design(fit)))
    mean = np.mean([each.posterior for each in maps], axis=0)
    usual = np.mean([posterior for posterior, _ in verdicts], axis=0).argmax(axis=1)
    said = np.array([winners for _, winners in verdicts])
    return Resampled(
        joined(map(boundaries, maps)),
        replace(first, posterior=mean, winners=mean.argmax(axis=-1)),
        examiner.error_of(said),
        float(examiner.error_of(usual) - examiner.bayes_error),
        float((said != usual).mean(axis=0) @ examiner.weights),
        list(dict.fromkeys(note for fit in fits for note in fit.notes_)),
    )


def samples_by_size(truth: BayesClassifier, seed: int) -> dict[int, list[Sample]]:
    """Small samples vary most, so there are more of them."""
    return {n: fresh_samples(truth, n, seed, int(np.clip(1500 / n, 8, 50))) for n in SIZES}


def error_by_size(model: Any, samples: dict[int, list[Sample]], examiner: Examiner) -> pd.Series:
    """The mean true error at each sample size."""
    errors = {n: [*map(examiner.error, _fits(model, own))] for n, own in samples.items()}
    return pd.Series({n: np.mean(own) for n, own in errors.items()})


def leaders(errors: pd.DataFrame) -> list[tuple[str, int, int]]:
    """(column, first index, last index) for each run of rows that one column is lowest in."""
    best = errors.idxmin(axis="columns")
    runs = best.groupby((best != best.shift()).cumsum())
    return [(run.iloc[0], run.index[0], run.index[-1]) for _, run in runs]


def odd_ks(n: int) -> list[int]:
    """Beyond two thirds of the rows the error is so high that it would flatten the U."""
    steps = np.geomspace(1, min(n * 2 // 3, _MOST_NEIGHBOURS), 24).round().astype(int)
    return sorted({int(step - 1) | 1 for step in steps})


def error_by_k(
    model: Any, samples: Sequence[Sample], examiner: Examiner, ks: Sequence[int]
) -> pd.DataFrame:
    """Mean true and training error at each value of the model's `swept` parameter."""
    true, training = [], []
    for fit, (X, y) in zip(_fits(model, samples), samples, strict=True):
        true.append(examiner.error_of(fit.sweep(examiner.design(fit), ks)[1]))
        training.append((fit.sweep(fit.design(X), ks)[1] != y.cat.codes.to_numpy()).mean(axis=1))
    columns = {"True error": np.mean(true, axis=0), "Training error": np.mean(training, axis=0)}
    return pd.DataFrame(columns, index=ks)


def with_row(sample: Sample, place: Sequence[float], label: str) -> Sample:
    X, y = (part.copy() for part in sample)
    X.loc[len(X)] = list(place)
    return X, pd.concat([y, pd.Series([label], [len(y)], y.dtype, y.name)])


def made_for(family: str) -> dict[str, Any]:
    """By title, each method that has an option for this family of features, set to it."""
    return {
        f"{kind.title}, {family.title()}": kind(**{parameter.name: family})
        for kind in methods_for().values()
        for parameter in kind.parameters
        if isinstance(parameter, Choice) and family in parameter.options
    }


def outcomes_of(truth: BayesClassifier) -> tuple[pd.DataFrame, Floats]:
    """Every row that a discrete truth can give, and its chance π f in each class."""
    classes: list[Any] = truth.distributions_
    X = pd.DataFrame(classes[0].outcomes(), columns=truth.encoding_.names)
    return X, np.exp(truth.log_joint(truth.design(X)))


def _fits(model: Any, samples: Sequence[Sample]) -> Iterator[Any]:
    kind, parameters = type(model), model.get_params()
    return (kind(**parameters).fit(X, y) for X, y in samples)
