"""Every method on the same held-out rows."""

from typing import Any

import streamlit as st

from boundarylab.data import Problem
from boundarylab.errors import InputError
from boundarylab.evaluation.comparison import Comparison, compare
from boundarylab.evaluation.tuning import tunable
from boundarylab.evaluation.validation import cross_validate
from boundarylab.export import summary
from boundarylab.figures.errors import comparison_picture
from boundarylab.methods.registry import methods_for
from ui import memory, models, settings, show
from ui.evaluation import parts, splitting, training, tuning


def titles(problem: Problem) -> dict[str, str]:
    named = models.titles(list(methods_for(problem.regression)), problem)
    return {
        slot: title + " (tuned)" * tuning.is_tuned(slot, problem) for slot, title in named.items()
    }


def validation(slot: str, problem: Problem) -> Any:
    model, folds = models.estimator(slot, problem), splitting.folds(problem)
    options: dict[str, Any] = {"tune": tuning.is_tuned(slot, problem), "fill": problem.filled > 0}
    return parts.watched(
        f"validation {slot}",
        (problem, folds, model.get_params(), options),
        f"Validating {model.title}",
        lambda progress: cross_validate(
            model,
            problem.gappy,
            problem.y,
            folds,
            **options,
            progress=progress,
            most_fits=splitting.MOST_FITS,
        ),
    )


def comparison(problem: Problem) -> tuple[Comparison, list[str]]:
    """The methods that can be validated, and why the others cannot."""
    splitting.folds(problem)  # a split that cannot be made is refused once, not for each method
    results, refusals = {}, []
    for slot, title in titles(problem).items():
        try:
            results[title] = validation(slot, problem)
        except InputError as error:
            refusals.append(f"{title} is left out. {error}")
    if not results:
        raise InputError("\n".join(refusals))
    return memory.remember("comparison", results, lambda: compare(results, problem.y)), refusals


def tab(problem: Problem, chosen: str) -> None:
    with st.container(gap="xsmall"):
        compared, refusals = comparison(problem)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        parts.verdict(compared.verdict)
        _next_steps(problem, chosen, compared.best)
    show.chart(comparison_picture(compared), "comparison", height=60 + 38 * len(compared.results))
    with st.container(key="wide-methods", gap="xsmall"):
        show.table(summary.comparison_table(compared))
        show.notes([*refusals, *summary.validation_notes(compared)], most=3)
        show.text(summary.conventions(compared), small=True)


def _next_steps(problem: Problem, chosen: str, best: str) -> None:
    slots = {title: slot for slot, title in titles(problem).items()}
    if slots.get(best, chosen) != chosen:
        name = f"Choose {models.kind_of(slots[best]).title}"
        st.button(name, type="primary", on_click=settings.put, args=("method", slots[best]))
    open_to_tuning = [slot for slot in slots.values() if tunable(models.kind_of(slot))]
    help = "Picks K, pooling and the penalty by held-out error, then scores that choice honestly."
    if st.button("Tune every method", help=help, disabled=not open_to_tuning):
        for slot in open_to_tuning:
            with show.refusals():
                tuning.use_best(slot, problem)
        st.rerun()
    if not splitting.cross_validates(problem):
        training.explore_button()
