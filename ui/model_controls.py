"""A model's controls, made from its method's declared parameters."""

from typing import Any

import streamlit as st

from boundarylab.data import Problem
from boundarylab.methods.parameters import Choice, ChoiceByColumn, Number, Parameter, Priors, Switch
from boundarylab.methods.registry import methods_for
from ui import controls, dataset, models, settings, show

_MOST_COLUMN_CHOICES = 40
_PRIOR_STOPS = tuple(step / 100 for step in range(1, 100))


def choose_method(problem: Problem, **look: Any) -> str:
    """The method that Explore, and every page about one model, shares."""
    titles = {key: kind.title for key, kind in methods_for(problem.regression).items()}
    return controls.select("Method", "method", titles, **look)


def toolbar(slot: str, problem: Problem) -> None:
    """The main controls for a horizontal row, with the rest folded away."""
    model = models.estimator(slot, problem)
    parameters = models.active(type(model), model.get_params())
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
    model = models.estimator(slot, problem)
    parameters = models.active(type(model), model.get_params())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for parameter in parameters:
            if not isinstance(parameter, Priors):
                _control(slot, parameter, problem, in_row=True)
    for parameter in parameters:
        if isinstance(parameter, Priors):
            _control(slot, parameter, problem, in_row=True)
        _by_column(slot, parameter, problem)


def _control(slot: str, parameter: Parameter, problem: Problem, in_row: bool = False) -> None:
    name, default = f"{slot}.{parameter.name}", getattr(models.kind_of(slot)(), parameter.name)
    match parameter:
        case Number():
            width = (230 if len(parameter.stops) > 20 else 170) if in_row else "stretch"
            controls.slider(name, parameter, default, width)
        case Switch():
            controls.switch(parameter.label, name, default, help=parameter.help)
        case Choice():
            width = 60 + 9 * max(map(len, parameter.options.values())) if in_row else "stretch"
            controls.select(
                parameter.label, name, parameter.options, default, help=parameter.help, width=width
            )
        case Priors():
            with st.container(horizontal=in_row, vertical_alignment="bottom"):
                chosen = models.value_of(slot, parameter, default, problem)
                _prior_sliders(name, parameter, chosen, problem, 165 if in_row else "stretch")


def _by_column(slot: str, parameter: Parameter, problem: Problem) -> None:
    if isinstance(parameter, ChoiceByColumn) and len(models.numeric_features(problem)) > 1:
        name = f"{slot}.{parameter.name}"
        common = settings.option(
            name, parameter.options, getattr(models.kind_of(slot)(), parameter.name)
        )
        with st.expander(f"{parameter.label} by feature"):
            for column in models.numeric_features(problem)[:_MOST_COLUMN_CHOICES]:
                controls.select(
                    show.verbatim(column), f"{name}.{column}", parameter.options, common
                )


def _prior_sliders(name: str, parameter: Priors, chosen: Any, problem: Problem, width: Any) -> None:
    counts = dataset.class_sizes(problem)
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
