"""The tab's drawing, its history, and the ways to start one."""

from collections.abc import Callable

import streamlit as st

from boundarylab.data import make_problem
from boundarylab.errors import InputError
from boundarylab.simulation.drawing import MOST_COPIED, Drawing
from boundarylab.simulation.presets import PLANE, Clouds
from boundarylab.wording import counted
from ui import controls, dataset, memory, settings, show
from ui.simulation import boundaries, truth

_SETTING = "workspace.drawing"
_MOST_UNDONE = 100


def current() -> Drawing:
    def parse(texts: list[str]) -> Drawing:
        return memory.remember("drawing", texts, lambda: Drawing.from_text("".join(texts)))

    return settings.read(_SETTING, memory.remember("blank", None, Drawing), parse)


def change(edit: Callable[[Drawing], Drawing], stroke: str | None = None) -> None:
    """One step that can be undone. All reports of a `stroke` edit the drawing from before it."""
    undone, redone = _history()
    last, before = st.session_state.get("stroke", (None, None))
    if stroke is None or stroke != last:
        before = current()
        st.session_state["stroke"] = stroke, before
    try:
        after = edit(before).text()
    except InputError as error:
        settings.complaints().append(str(error))
        return
    if after != before.text() and not (undone and undone[-1] is before):
        undone[:] = [*undone, before][-_MOST_UNDONE:]
        redone.clear()
    settings.put(_SETTING, after)


def history_buttons() -> None:
    def step(source: list[Drawing], sink: list[Drawing]) -> None:
        if source:
            sink.append(current())
            settings.put(_SETTING, source.pop().text())

    undone, redone = _history()
    for name, source, sink in (("Undo", undone, redone), ("Redo", redone, undone)):
        icon = f":material/{name.lower()}:"
        st.button(name, icon=icon, on_click=step, args=(source, sink), disabled=not source)


def starts() -> None:
    """Starting again is a step like any other, so Undo brings the last drawing back."""
    st.button("An empty canvas", on_click=change, args=(lambda _: Drawing(),), width="stretch")
    case = truth.current()
    if isinstance(case.scene, Clouds):

        def simulated(_: Drawing) -> Drawing:
            sample = boundaries.problem_shown(case)
            return Drawing.copy_of(sample.X, sample.y, PLANE)

        st.button("The simulated sample", on_click=change, args=(simulated,), width="stretch")
    if data := dataset.current():
        fold = st.expander("Two columns of the data", key="copy columns", on_change="rerun")
        if fold.open:
            with fold, show.refusals():
                _copy(data)


def _copy(data: dataset.Dataset) -> None:
    table, chosen = data.table, settings.everything()
    columns = list(table.frame.columns)
    usual = next(name for name in [*chosen.get("target", []), columns[-1]] if name in columns)
    target = controls.select("Class column", "workspace.copy.target", columns, usual)
    numbers = [name for name in table.frame.select_dtypes("number") if name != target]
    if len(numbers) < 2:
        raise InputError(f"{data.name} does not have two columns of numbers. Choose other data.")
    first = [name for name in chosen.get("features", []) if name in numbers]
    across = controls.select("Across", "workspace.copy.across", numbers, [*first, *numbers][0])
    numbers.remove(across)
    second = next(name for name in [*first, *numbers] if name != across)
    up = controls.select("Up", "workspace.copy.up", numbers, second)

    def copied(_: Drawing) -> Drawing:
        problem = make_problem(table, target, [across, up])
        return Drawing.copy_of(problem.X, problem.y)

    st.button("Copy them", on_click=change, args=(copied,), type="primary", width="stretch")
    if len(table.frame) > MOST_COPIED:
        show.text(f"A fixed sample of {counted(MOST_COPIED, 'row')} is copied.", small=True)


def _history() -> tuple[list[Drawing], list[Drawing]]:
    history: tuple[list[Drawing], list[Drawing]] = st.session_state.setdefault("history", ([], []))
    return history
