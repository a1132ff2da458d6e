"""The report and the script, with the numbers that are on screen."""

from pathlib import PurePath

import streamlit as st

from boundarylab.data import Problem
from boundarylab.export.analysis import Analysis, Source
from boundarylab.export.report import report
from boundarylab.export.script import script
from boundarylab.wording import listed
from ui import dataset, models, show
from ui.evaluation import deciding, lineup, scoring, splitting, tuning


def button(problem: Problem, slot: str) -> None:
    """Nothing is worked out until it is opened."""
    menu = st.popover(
        "Take it away", icon=":material/download:", key="take away", on_change="rerun"
    )
    if menu.open:
        with menu, st.container(width=320, gap="xsmall"), show.refusals():
            _downloads(problem, slot)


def _downloads(problem: Problem, chosen: str) -> None:
    data = dataset.loaded()
    with st.container(gap="xsmall"):
        lineup.validation(chosen, problem)  # without it there is nothing to report
        compared, refusals = lineup.comparison(problem)
    slots = {title: s for s, title in lineup.titles(problem).items() if title in compared.results}
    is_file = bool(data.sample or PurePath(data.name).suffix)
    name = data.name if is_file else f"{data.name}.txt"
    second = scoring.usable_file(problem)
    analysis = Analysis(
        Source(name, data.sample, data.options),
        problem,
        problem.filled > 0,
        splitting.scheme(problem),
        {title: models.estimator(slot, problem) for title, slot in slots.items()},
        [title for title, slot in slots.items() if tuning.is_tuned(slot, problem)],
        lineup.titles(problem)[chosen],
        deciding.rule(problem),
        second,
    )
    needed = [name] * (not data.sample) + ([second] if second else [])
    notes = [*data.table.notes, *refusals]
    files = [
        ("Report", "report.html", lambda: report(analysis, compared, notes)),
        ("Python script", "analysis.py", lambda: script(analysis)),
    ]
    about = [
        "One HTML file that opens offline. Its map shows up to 2,000 of your rows.",
        "Prints the same numbers." + bool(needed) * f" Run it beside {listed(needed)}.",
    ]
    for (label, file, make), words in zip(files, about, strict=True):
        st.download_button(label, make, file, on_click="ignore", width="stretch")
        show.text(words, small=True)
    if not is_file:
        st.download_button("Your cells, for the script", data.content, name, on_click="ignore")
