"""Binary and count features have no map, so every possible row stands in a table."""

from html import escape
from typing import Any

import streamlit as st

from boundarylab.figures.style import class_colour
from boundarylab.simulation.experiments import made_for, outcomes_of
from ui import show
from ui.simulation.boundaries import error_table
from ui.simulation.lineup import Lineup
from ui.simulation.truth import Case


def posteriors(case: Case, lineup: Lineup) -> None:
    truth, X, y = case.truth, case.problem.X, case.problem.y
    fitted = {title: model.fit(X, y) for title, model in made_for(case.scene.family).items()}
    fitted |= lineup.each("tallies", case, lambda model: model.fit(X, y))
    rows, joint = outcomes_of(truth)
    best = truth.predict(rows)
    show.heading(f"The posterior P({truth.classes_[-1]} | x) of every possible row")
    show.text(case.caption())

    head = [*rows.columns, *(f"π f of {c}" for c in truth.classes_), "Bayes classifier", *fitted]
    lines = [
        [*(f"<td>{value}</td>" for value in values), *(f"<td>{p:.4f}</td>" for p in chances)]
        for values, chances in zip(rows.to_numpy(), joint, strict=True)
    ]
    for model in (truth, *fitted.values()):
        posterior, winners = model.judge(model.design(rows))
        for cells, shares, code, right in zip(lines, posterior, winners, best, strict=True):
            cells.append(_verdict(shares, code, truth.classes_[code], right))
    header = "".join(f"<th scope='col'>{escape(name)}</th>" for name in head)
    body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in lines)
    st.html(
        "<div class='bl-table bl-outcomes' tabindex='0'>"
        f"<table><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table></div>"
    )
    show.text(
        "π f is the true chance of that row and that class, and the Bayes posterior is its share "
        f"of the two. The models learn from {case.n:,} rows; ≠ marks a verdict unlike the best.",
        small=True,
    )
    show.notes(lineup.notes(fitted))
    examiner = case.examiner()
    errors = {title: examiner.error(model) for title, model in fitted.items()}
    error_table({"true error": errors}, examiner.bayes_error)


def _verdict(posterior: Any, code: int, label: str, best: str) -> str:
    tint = class_colour(code, round(0.6 * (posterior[code] - 0.4), 2))
    words = f"{posterior[-1]:.3f} <span>{escape(label)}{' ≠' * (label != best)}</span>"
    return f"<td style='background:{tint}'>{words}</td>"
