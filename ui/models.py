"""Models from settings, and their controls, made from each method's declared parameters.

A slot names one set of settings: a method's key, or "knn-2" for a second KNN.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import streamlit as st

from boundarylab.arrays import Ints
from boundarylab.data import Problem
from boundarylab.digits import plain
from boundarylab.evaluation.scores import score
from boundarylab.methods.base import Method
from boundarylab.methods.parameters import Choice, ChoiceByColumn, Number, Parameter, Priors, Switch
from boundarylab.methods.registry import METHODS, methods_for
from ui import controls, memory, settings, show

_PATIENCE = 1.5e9  # nanoseconds
_MOST_COLUMN_CHOICES = 40
_PRIOR_STOPS = tuple(step / 100 for step in range(1, 100))


def kind_of(slot: str) -> type[Method]:
    return METHODS[slot.partition("-")[0]]


def choose_method(problem: Problem, **look: Any) -> str:
    """The method that Explore, and every page about one model, shares."""
    titles = {key: kind.title for key, kind in methods_for(problem.regression).items()}
    return controls.select("Method", "method", titles, **look)


def estimator(slot: str, problem: Problem) -> Method:
    """The slot's model, not yet fitted."""
    kind = kind_of(slot)
    defaults = kind().get_params()
    return kind(**{p.name: _value(slot, p, defaults[p.name], problem) for p in kind.parameters})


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
    """Each slot's name on screen, with the settings that tell it from others of its method."""
    values = {slot: estimator(slot, problem).get_params() for slot in slots}
    named = {}
    for slot in slots:
        kind = kind_of(slot)
        twins = [values[other] for other in slots if kind_of(other) is kind]
        details = [
            _spelled(parameter, values[slot][parameter.name])
            for parameter in _active(kind, values[slot])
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


def toolbar(slot: str, problem: Problem) -> None:
    """The main controls for a horizontal row, with the rest folded away."""
    model = estimator(slot, problem)
    parameters = _active(type(model), model.get_params())
    for parameter in parameters:
        if not parameter.folded:
            _control(slot, parameter, problem, in_row=True)
    if folded := [p for p in parameters if p.folded or isinstance(p, ChoiceByColumn)]:
        label = folded[0].label if len(folded) == 1 else "More"
        if len(folded) == 1 and isinstance(folded[0], Switch):
            _control(slot, folded[0], problem)
        else:
            st.space("stretch")  # so that it opens beside the map, not over it
            with st.popover(label, icon=":material/tune:"), st.container(width=270, gap="xsmall"):
                for parameter in folded:
                    if parameter.folded:
                        _control(slot, parameter, problem)
                    _by_column(slot, parameter, problem)


def panel(slot: str, problem: Problem) -> None:
    """All of the slot's controls, in as few rows as they need."""
    model = estimator(slot, problem)
    parameters = _active(type(model), model.get_params())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for parameter in parameters:
            if not isinstance(parameter, Priors):
                _control(slot, parameter, problem, in_row=True)
    for parameter in parameters:
        if isinstance(parameter, Priors):
            _control(slot, parameter, problem, in_row=True)
        _by_column(slot, parameter, problem)


def _active(kind: type[Method], values: dict[str, Any]) -> list[Parameter]:
    return [
        p for p in kind.parameters if not p.only_when or values[p.only_when[0]] == p.only_when[1]
    ]


def _numeric(problem: Problem) -> list[str]:
    return [str(name) for name, dtype in problem.X.dtypes.items() if dtype.kind in "iuf"]


def _value(slot: str, parameter: Parameter, default: Any, problem: Problem) -> Any:
    name = f"{slot}.{parameter.name}"
    match parameter:
        case Number():
            return controls.slid_to(name, parameter, default)
        case Switch():
            return controls.switched_on(name, default)
        case Choice():
            common = settings.option(name, parameter.options, default)
            columns = _numeric(problem) if isinstance(parameter, ChoiceByColumn) else []
            own = {c: settings.option(f"{name}.{c}", parameter.options, common) for c in columns}
            return own if set(own.values()) - {common} else common
    return settings.read(name, default, lambda texts: _priors(texts, problem))


def _priors(texts: list[str], problem: Problem) -> list[float]:
    shares = np.array([controls.to_finite([text]) for text in texts])
    if len(shares) != len(problem.y.cat.categories) or not shares.min() >= 0 < shares.sum():
        raise ValueError("each class needs a prior of 0 or more.")
    return list((shares / shares.sum()).tolist())


def _control(slot: str, parameter: Parameter, problem: Problem, in_row: bool = False) -> None:
    name, default = f"{slot}.{parameter.name}", getattr(kind_of(slot)(), parameter.name)
    match parameter:
        case Number():
            width = (230 if len(parameter.stops) > 20 else 170) if in_row else "stretch"
            controls.slider(name, parameter, default, width)
        case Switch():
            controls.switch(parameter.label, name, default, help=parameter.help)
        case Choice():
            width = 30 + 9 * max(map(len, parameter.options.values())) + 30 if in_row else "stretch"
            controls.select(
                parameter.label, name, parameter.options, default, help=parameter.help, width=width
            )
        case Priors():
            with st.container(horizontal=in_row, vertical_alignment="bottom"):
                chosen = _value(slot, parameter, default, problem)
                _prior_sliders(name, parameter, chosen, problem, 165 if in_row else "stretch")


def _by_column(slot: str, parameter: Parameter, problem: Problem) -> None:
    if isinstance(parameter, ChoiceByColumn) and len(_numeric(problem)) > 1:
        name = f"{slot}.{parameter.name}"
        common = settings.option(name, parameter.options, getattr(kind_of(slot)(), parameter.name))
        with st.expander(f"{parameter.label} by feature"):
            for column in _numeric(problem)[:_MOST_COLUMN_CHOICES]:
                controls.select(
                    show.verbatim(column), f"{name}.{column}", parameter.options, common
                )


def _prior_sliders(name: str, parameter: Priors, chosen: Any, problem: Problem, width: Any) -> None:
    counts = memory.remember("class counts", problem, lambda: problem.y.value_counts(sort=False))
    classes = counts.index.to_numpy()
    priors = parameter.resolve(chosen, classes, counts.to_numpy(dtype=float))

    declared = Number(
        name="a prior", label="", help=parameter.help, stops=_PRIOR_STOPS, least=0, most=1
    )
    labels = [f"Prior π of {label}" for label in classes]
    controls.share_sliders(name, labels, priors, declared, width=width)
    st.button(
        "Class shares",
        f"reset:{name}",
        on_click=settings.put,
        args=(name, None),
        disabled=chosen is None,
    )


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
