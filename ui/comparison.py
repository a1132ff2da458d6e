"""A line-up of models, and where they differ."""

from itertools import count

import numpy as np
import pandas as pd
import streamlit as st

from boundarylab.data import Problem
from boundarylab.methods.registry import methods_for
from ui import inspection, memory, model_controls, models, results, settings, show
from ui.board import Board

FEWEST, MOST = 2, 6
_OPENING = {False: ["lda", "qda"], True: ["knn_regression", "knn_regression-2"]}
_MOST_LISTED = 1000
_MOST_CLASSES = 8


def choose_models(problem: Problem) -> list[str]:
    """A button for each model that opens its settings, and one to add another."""

    def parse(texts: list[str]) -> list[str]:
        slots = settings.among([text for text in texts if models.is_slot(text, problem)], texts)
        if not FEWEST <= len(slots) <= MOST:
            raise ValueError(f"a comparison takes from {FEWEST} to {MOST} models.")
        return slots

    slots = settings.read("models", _OPENING[problem.regression], parse)
    if problem.regression:  # two equal models would make a dull start
        settings.everything().setdefault("knn_regression-2.k", ["25"])
    for slot in slots:
        name = " ".join([models.kind_of(slot).title, *slot.split("-")[1:]])
        with st.popover(name, key=f"settings:{slot}"), st.container(width=740, gap="xsmall"):
            model_controls.panel(slot, problem)
            st.button(
                "Remove",
                f"remove:{slot}",
                icon=":material/close:",
                on_click=settings.put,
                args=("models", [other for other in slots if other != slot]),
                disabled=len(slots) == FEWEST,
                help="A comparison needs two models, so add one first." * (len(slots) == FEWEST),
            )

    def add() -> None:
        key = st.session_state["add model"]
        names = (key if number == 1 else f"{key}-{number}" for number in count(1))
        settings.put("models", [*slots, next(name for name in names if name not in slots)])

    kinds = methods_for(problem.regression)
    st.menu_button(
        "Add a model",
        list(kinds),
        format_func=lambda key: kinds[key].title,
        key="add model",
        icon=":material/add:",
        on_click=add,
        disabled=len(slots) == MOST,
    )
    return slots


def at_probe(board: Board) -> None:
    highest = np.max([each.result for each in board.probe.explanations.values()], axis=0)
    rows, leading = {}, results.likeliest(highest, _MOST_CLASSES)
    for title, model in board.models.items():
        explanation = board.probe.explanations[title]
        if board.view.problem.regression:
            rows[title] = {"prediction": explanation.result[0]}
        else:
            shares = {f"P({model.classes_[at]})": f"{explanation.result[at]:.3f}" for at in leading}
            rows[title] = {"prediction": model.classes_[explanation.winner], **shares}
    show.table(pd.DataFrame.from_dict(rows, orient="index"))
    if len(highest) > _MOST_CLASSES:
        show.text(f"The likeliest {_MOST_CLASSES} of the {len(highest)} classes.", small=True)


def disputed_rows(board: Board) -> None:
    problem = board.view.problem
    judged = models.judged_rows(problem, board.models.values())
    X, y = (part if judged is None else part.iloc[judged] for part in (problem.X, problem.y))
    scores = {
        title: models.training_scores(slot, problem, judged) for title, slot in board.slots.items()
    }

    def listing() -> tuple[int, pd.DataFrame]:
        winners = np.array([each.winners for each in scores.values()])
        rows = np.flatnonzero((winners != winners[0]).any(axis=0))
        shown = rows[:_MOST_LISTED]
        verdicts = {f"{title} says": s.classes[s.winners[shown]] for title, s in scores.items()}
        said = pd.DataFrame(verdicts, index=X.index[shown])
        table = pd.concat([y.iloc[shown], said, X.iloc[shown]], axis=1)
        return len(rows), table

    total, table = memory.remember("disputed", scores, listing)
    rows = f"{len(y):,} {'sampled ' * (judged is not None)}training rows"
    if not total:
        show.text(f"The models agree on all {rows}.")
        return
    cut = f" The first {_MOST_LISTED:,} are listed." * (total > _MOST_LISTED)
    show.text(f"The models disagree on {total:,} of {rows}.{cut}")
    inspection.rows(table)
