"""What the three pages share: lazy tabs, work that shows its progress, and the chosen model."""

import time
from collections.abc import Callable, Mapping
from html import escape
from typing import Any, TypeVar

import streamlit as st

from boundarylab.data import Problem
from boundarylab.evaluation.progress import Progress
from ui import assets, controls, memory, model_controls, settings, show

Result = TypeVar("Result")
_BETWEEN_REPORTS = 0.1  # seconds


def style() -> None:
    st.html(assets.STATIC / "evaluation.css")


def tabs(name: str, contents: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
    """`contents` gives each value of the setting its label, and what draws it."""
    keys = {label: key for key, (label, _) in contents.items()}
    current = settings.option(name, contents, next(iter(contents)))
    bound = controls.bound(
        name, contents[current][0], lambda label: settings.put(name, keys[label]), keys
    )
    with st.tabs(list(keys), **bound)[list(contents).index(current)], show.refusals():
        contents[current][1]()


def watched(name: str, inputs: Any, doing: str, compute: Callable[[Progress], Result]) -> Result:
    """`memory.remember` with a progress bar. Each report lets a changed control stop the work."""
    bar, due = st.empty(), 0.0

    def report(share: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            bar.progress(min(share, 1.0), f"{doing}…")
            due = time.monotonic() + _BETWEEN_REPORTS

    def started() -> Result:
        report(0)  # the first step may be a long one; the style sheet hides a brief bar
        return compute(report)

    try:
        return memory.remember(name, inputs, started)
    finally:
        bar.empty()


def verdict(words: str) -> None:
    """The sentence that a tab comes to."""
    st.html(f"<p class='bl-text bl-conclusion'>{escape(words)}</p>")


def choose_model(problem: Problem) -> str:
    """The shared method, with its settings folded away. For a horizontal row."""
    slot = model_controls.choose_method(problem, width=175)
    with st.popover("Settings", icon=":material/tune:"), st.container(width=560, gap="xsmall"):
        model_controls.panel(slot, problem)
    return slot
