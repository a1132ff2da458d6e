"""The threshold or the costs that turn posteriors into decisions, and their controls."""

from functools import partial
from typing import Any

import streamlit as st

from boundarylab.data import Problem
from boundarylab.errors import InputError
from boundarylab.evaluation.scores import ClassScores
from boundarylab.evaluation.thresholds import threshold_costs, threshold_for_recall
from boundarylab.export.analysis import Rule
from boundarylab.methods.parameters import Number
from boundarylab.wording import counted
from ui import controls, dataset, settings, show

_THRESHOLD_STOPS = (0.001, 0.002, 0.005, *(step / 100 for step in range(1, 100)), 0.995, 0.999)
_COST_STOPS = (0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 50, 100)
_MOST_COST = 1e9


def rule(problem: Problem) -> Rule:
    """The positive class is the rarest unless one is chosen."""
    if problem.regression:
        return Rule()
    sizes = dataset.class_sizes(problem)
    labels = list(sizes.index)
    places = {str(place): label for place, label in enumerate(labels)}
    linked = places.get(settings.option("value.class", places, ""), sizes[::-1].idxmin())
    positive = labels.index(settings.option("value.positive", labels, linked))
    if len(labels) == 2:
        threshold = settings.read("value.threshold", 0.5, _threshold)
        return Rule(positive, None if threshold == 0.5 else threshold_costs(threshold, positive))
    costs = settings.read("value.costs", None, partial(_costs, len(labels)))
    return Rule(positive, costs if costs and len(set(costs)) > 1 else None)


def choose(problem: Problem, scores: ClassScores) -> None:
    """The controls, for a horizontal row. `scores` are the rows that a target is met on."""
    now, labels = rule(problem), list(dataset.class_sizes(problem).index)
    label = labels[now.positive]
    help = "The class to catch. The curves are about it."
    look: dict[str, Any] = {"help": help, "width": 150 if max(map(len, labels)) < 14 else 260}
    controls.pick("Positive class", "value.positive", labels, label, _repoint, **look)
    if len(labels) > 2:
        with st.popover("Costs of errors", icon=":material/balance:"), st.container(width=280):
            _cost_sliders(labels, now.costs or [1.0] * len(labels))
    else:
        declared = Number(
            name="The threshold",
            label="Threshold",
            help=f"{label} is predicted when its posterior passes this.",
            stops=_THRESHOLD_STOPS,
            least=0,
            most=1,
        )
        slid = partial(_set_threshold, label)
        with st.container(key="threshold", width=260):
            controls.slide("value.threshold", declared, now.threshold, slid)
        with st.popover("Set by a goal", icon=":material/flag:"), st.container(width=300):
            _goals(label, now.positive, scores)
            show.text(_outcome(now, scores), small=True)
    if now.costs:
        st.button("Reset", type="tertiary", on_click=_repoint, args=(label, True))


def _threshold(texts: list[str]) -> float:
    threshold_costs(value := controls.to_finite(texts), 1)
    return value


def _costs(classes: int, texts: list[str]) -> list[float]:
    costs = [controls.to_finite([text]) for text in texts]
    if len(costs) != classes or not 0 < min(costs) <= max(costs) <= _MOST_COST:
        raise ValueError("each class needs a cost above 0.")
    return costs


def _point_at(label: str) -> None:
    """A link may not hold a label from the user's file, so it holds the label's place."""
    settings.put("value.positive", label)
    if not dataset.loaded().sample:
        settings.put("value.class", dataset.problem().y.cat.categories.get_loc(label))


def _repoint(label: str, costs_too: bool = False) -> None:
    """A threshold belongs to its class, so it does not pass to another."""
    _point_at(label)
    settings.put("value.threshold", None)
    if costs_too:
        settings.put("value.costs", None)


def _set_threshold(label: str, threshold: float) -> None:
    threshold_costs(threshold, 1)
    _point_at(label)
    settings.put("value.threshold", float(threshold))


def _goals(label: str, positive: int, scores: ClassScores) -> None:
    def meet(find: Any) -> None:
        try:
            _set_threshold(label, find())
        except InputError as error:
            st.session_state["goal refusal"] = str(error)

    def recall() -> float:
        return threshold_for_recall(scores, positive, st.session_state["goal recall"] / 100)

    def cost() -> float:
        return settings.short(1 / (1 + st.session_state["goal cost"]))

    name = show.verbatim(label)
    goals = {
        "recall": (f"Catch this % of {name}", 0.1, 100.0, 95.0, "Catch them", recall),
        "cost": (f"A missed {name} costs, in false alarms", 1e-4, 1e6, 5.0, "Use this cost", cost),
    }
    for key, (question, least, most, usual, action, find) in goals.items():
        with st.form(f"goal:{key}", border=False):
            st.number_input(question, least, most, usual, 1.0, "%g", key=f"goal {key}")
            st.form_submit_button(action, on_click=meet, args=(find,))
    if refusal := st.session_state.pop("goal refusal", ""):
        show.refusal(refusal)


def _outcome(now: Rule, scores: ClassScores) -> str:
    """The open menu hides the matrix, so it says what the threshold comes to."""
    counts = scores.at_costs(now.costs).confusion
    own, alarms = counts[now.positive], counts[1 - now.positive, now.positive]
    return (
        f"The threshold now catches {own[now.positive]:,} of {own.sum():,}, "
        f"with {counted(alarms, 'false alarm')}."
    )


def _cost_sliders(labels: list[str], costs: list[float]) -> None:
    def move(code: int, cost: float) -> None:
        settings.put("value.costs", [*costs[:code], float(cost), *costs[code + 1 :]])

    for code, label in enumerate(labels):
        declared = Number(
            name="A cost",
            label=f"Cost of missing {label}",
            help="The prediction is the class with the largest cost × posterior.",
            stops=_COST_STOPS,
            least=1 / _MOST_COST,
            most=_MOST_COST,
        )
        controls.slide(f"value.costs.{code}", declared, costs[code], partial(move, code))
