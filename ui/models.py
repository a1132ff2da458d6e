"""Models from settings: their parameters, titles, fits and scores.

A slot names one set of settings: a method's key, or "knn-2" for a second KNN.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from boundarylab.arrays import Ints
from boundarylab.data import Problem
from boundarylab.digits import plain
from boundarylab.evaluation.scores import score
from boundarylab.methods.base import Method
from boundarylab.methods.parameters import Choice, ChoiceByColumn, Number, Parameter, Switch
from boundarylab.methods.registry import METHODS, methods_for
from ui import controls, memory, settings

_PATIENCE = 1.5e9  # nanoseconds


def kind_of(slot: str) -> type[Method]:
    return METHODS[slot.partition("-")[0]]


def estimator(slot: str, problem: Problem) -> Method:
    """The slot's model, not yet fitted."""
    kind = kind_of(slot)
    defaults = kind().get_params()
    return kind(**{p.name: value_of(slot, p, defaults[p.name], problem) for p in kind.parameters})


def fitted(slot: str, problem: Problem, role: str = "") -> Any:
    """The slot's model on all of the problem's rows. Each `role` keeps its own in memory."""
    model = estimator(slot, problem)
    inputs = problem, model.get_params()
    return memory.remember(f"model {slot} {role}", inputs, lambda: model.fit(problem.X, problem.y))


def affordable(model: Method, on_slice: bool = False) -> int:
    """How many predictions this model makes in a moment."""
    return int(_PATIENCE / model.effort(on_slice))


def judged_rows(problem: Problem, fitted_models: Iterable[Method], role: str = "") -> Ints | None:
    """A fixed sample of the problem's rows, if these models would be slow on all of them."""
    count = 10 ** int(np.log10(max(min(map(affordable, fitted_models)), 1000)))
    if len(problem.y) <= 2 * count:
        return None

    def sample() -> Ints:
        return np.sort(np.random.default_rng(0).choice(len(problem.y), count, replace=False))

    return memory.remember(f"{count} judged rows {role}", problem, sample)


def training_scores(slot: str, problem: Problem, rows: Ints | None, role: str = "") -> Any:
    return scores(fitted(slot, problem, role), problem, rows, f"{slot} {role}")


def scores(model: Method, problem: Problem, rows: Ints | None, name: str) -> Any:
    """Of a fitted model on the problem's `rows`, or on all of them."""
    chosen = slice(None) if rows is None else rows

    def scored() -> Any:
        return score(model, problem.X.iloc[chosen], problem.y.iloc[chosen])

    return memory.remember(f"scores {name}", (model, problem, rows), scored)


def titles(slots: list[str], problem: Problem) -> dict[str, str]:
    """Each slot's name on screen, with each setting that is not the usual, or not its twins'."""
    values = {slot: estimator(slot, problem).get_params() for slot in slots}
    named = {}
    for slot in slots:
        kind = kind_of(slot)
        twins = [values[other] for other in slots if kind_of(other) is kind]
        twins.append(kind().get_params())
        details = [
            _spelled(parameter, values[slot][parameter.name])
            for parameter in active(kind, values[slot])
            if parameter.name == kind.swept
            or any(twin[parameter.name] != values[slot][parameter.name] for twin in twins)
        ]
        named[slot] = ", ".join([kind.title, *details])
    counts = Counter(named.values())
    return {
        slot: title if counts[title] == 1 else f"{title} ({slot.partition('-')[2] or 1})"
        for slot, title in named.items()
    }


def is_slot(text: str, problem: Problem) -> bool:
    return re.sub(r"-[2-6]$", "", text) in methods_for(problem.regression)


def active(kind: type[Method], values: dict[str, Any]) -> list[Parameter]:
    return [
        p for p in kind.parameters if not p.only_when or values[p.only_when[0]] == p.only_when[1]
    ]


def numeric_features(problem: Problem) -> list[str]:
    return [str(name) for name, dtype in problem.X.dtypes.items() if dtype.kind in "iuf"]


def value_of(slot: str, parameter: Parameter, default: Any, problem: Problem) -> Any:
    name = f"{slot}.{parameter.name}"
    match parameter:
        case Number():
            return controls.slid_to(name, parameter, default)
        case Switch():
            return controls.switched_on(name, default)
        case Choice():
            common = settings.option(name, parameter.options, default)
            columns = numeric_features(problem) if isinstance(parameter, ChoiceByColumn) else []
            own = {c: settings.option(f"{name}.{c}", parameter.options, common) for c in columns}
            return own if set(own.values()) - {common} else common
    return settings.read(name, default, lambda texts: _priors(texts, problem))


def _priors(texts: list[str], problem: Problem) -> list[float]:
    shares = np.array([controls.to_finite([text]) for text in texts])
    if len(shares) != len(problem.y.cat.categories) or not shares.min() >= 0 < shares.sum():
        raise ValueError("each class needs a prior of 0 or more.")
    return list((shares / shares.sum()).tolist())


def _spelled(parameter: Parameter, value: Any) -> str:
    match parameter:
        case Number():
            symbol = parameter.label.split()[-1]
            short = len(symbol) == 1 and symbol.isalpha()
            return f"{symbol if short else parameter.name} = {plain(value)}"
        case Switch():
            return f"{parameter.name} {'on' if value else 'off'}"
        case Choice():
            return parameter.options[value] if isinstance(value, str) else "by feature"
    return "class shares" if value is None else "own priors"
