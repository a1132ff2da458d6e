"""Data, target and features, for every page."""

import streamlit as st

from boundarylab.data import (
    SAMPLES,
    Problem,
    is_measurement,
    make_problem,
    suggest_features,
    suggest_target,
)
from boundarylab.errors import InputError
from boundarylab.wording import counted, listed
from ui import controls, dataset, memory, navigation, settings, show, uploads, workspace
from ui.dataset import Dataset
from ui.evaluation import training
from ui.settings import OWN_FILE

_TASKS = {"classes": "Classes", "measurement": "Measurement"}
_MOST_CODES = 50  # a number with more values than this can only be a measurement


def draw(with_columns: bool) -> bool:
    """Sets the tab's problem. Returns whether a new table has just been uploaded."""
    chooser = st.container()
    with st.container():
        label = "Upload a table or a workspace"
        is_new_table = uploads.take(label, "upload", _receive, label_visibility="collapsed")
    with chooser:
        _choose_data()
        if not with_columns:
            show.text("For the other pages: this one has its own.", small=True)
    data = dataset.current()
    try:
        if data is None:
            raise InputError(_awaited_file())
        with st.container(key="columns" if with_columns else "hidden-columns"):
            problem = _choose_problem(data)
            if st.session_state["page"] in navigation.WITH_HOLD_OUT:
                problem = training.choose(problem)
            st.session_state["problem"] = problem
    except InputError as error:
        st.session_state["problem"] = str(error)
    store, own = settings.everything(), dataset.own()
    st.download_button(
        "Save workspace",
        lambda: workspace.saved(store, own),
        "workspace.boundarylab.json",
        "application/json",
        on_click="ignore",
        type="tertiary",
        icon=":material/save:",
        help="One file with your data and every setting, but not the rows given to Predict. "
        "Upload it to carry on.",
    )
    if data and data.sample:
        show.text("To share this view, send its address.", small=True)
    return bool(is_new_table)


def _choose_data() -> None:
    data, own = dataset.current(), dataset.own()
    labels = {key: sample.title for key, sample in SAMPLES.items()}
    if own or not data:
        labels = {OWN_FILE: f"Your file: {own.name}" if own else "Your file (needed)"} | labels

    def chosen(key: str) -> None:
        if key != OWN_FILE:
            dataset.use_sample(key)
        elif own:
            dataset.use(own)

    controls.select("Data", "data", labels, dataset.FIRST_SAMPLE, on_choice=chosen)
    if data is own and (earlier := dataset.earlier()):
        st.button(
            f"Back to {show.verbatim(earlier.name)}",
            on_click=dataset.use,
            args=(earlier,),
            type="tertiary",
            icon=":material/undo:",
        )


def _receive(name: str, content: bytes) -> bool:
    """Whether a new table was read, rather than a workspace, a link's own file or nothing."""
    is_workspace, awaited = name.lower().endswith(".json"), dataset.current() is None
    settings.complaints().clear()
    try:
        if is_workspace:
            workspace.restore(content)
        else:
            dataset.use(Dataset.read(name, content))
    except InputError as error:
        settings.complaints().append(f"{name} could not be used. {error} Your earlier data stays.")
        st.session_state["unread"] = None if is_workspace else (name, content)
        return False
    return not (is_workspace or awaited)


def _awaited_file() -> str:
    store = settings.everything()
    if origin := settings.option(dataset.ORIGIN, navigation.WITH_OWN_DATA, ""):
        return (
            f"These rows were made on {origin.title()}, and links hold no data. Open that page, "
            "which is as it was, and send them here again; or choose a sample in the sidebar."
        )
    columns = [*store.get("target", []), *store.get("features", [])]
    needs = f", with the columns {listed(columns)}" if columns else ""
    return (
        f"This set-up was made with a file of your own{needs}. Links hold no data, so upload the "
        "file in the sidebar and the settings will apply; or choose a sample there."
    )


def _choose_problem(data: Dataset) -> Problem:
    table, sample = data.table, SAMPLES.get(data.sample or "")
    columns = list(table.frame.columns)
    usual = (
        sample.target if sample else memory.remember("target", data, lambda: suggest_target(table))
    )
    target = controls.select("Target", "target", columns, usual, on_choice=_change_target)
    regression, either = memory.remember("task", (data, target), lambda: _tasks(data, target))
    if either:
        task = "measurement" if regression else "classes"
        regression = controls.segments("Treat it as", "task", _TASKS, task) == "measurement"

    def suggested() -> list[str]:
        if sample and target not in sample.features:
            return list(sample.features)
        return suggest_features(table, target)

    others = [column for column in columns if column != target]
    usual_features = memory.remember("features", (data, target), suggested)
    features = controls.several(
        "Features", "features", others, usual_features, placeholder="Choose one or more", wrap=True
    )
    # A link names them even at their defaults, so that it can say which columns it needs.
    for name, value in {
        "data": data.sample or OWN_FILE,
        "target": target,
        "features": features,
    }.items():
        settings.put(name, value)
    fill = controls.switched_on("fill")

    def made() -> Problem:
        return make_problem(table, target, features, regression=regression, fill=fill)

    problem = memory.remember("problem", (data, target, features, regression, fill), made)
    show.text(_row_count(problem), small=True)
    if problem.left_out or problem.filled:
        help = "Fill a feature's gaps with its median or mode, learned from the training rows."
        controls.switch("Fill missing values", "fill", help=help)
    file_notes = [] if sample else table.notes
    show.notes([*problem.notes, *file_notes])
    if file_notes:
        st.page_link(navigation.page("data"), label="Check or undo on Data", icon=":material/tune:")
    return problem


def _change_target(target: str) -> None:
    features = [name for name in settings.everything().get("features", []) if name != target]
    settings.drop(
        lambda name: name == "task" or name.endswith(".priors") or name.startswith("value.")
    )
    settings.put("target", target)
    settings.put("features", features or None)


def _tasks(data: Dataset, target: str) -> tuple[bool, bool]:
    """Whether the target is best taken as a measurement, and whether it could be either."""
    column = data.table.frame[target]
    either = column.dtype.kind in "iuf" and column.nunique() <= _MOST_CODES
    return is_measurement(data.table, target), either


def _row_count(problem: Problem) -> str:
    parts = [counted(len(problem.y), "row")]
    if not problem.regression:
        parts[0] += f" in {len(problem.y.cat.categories)} classes"
    if problem.left_out:
        parts.append(f"{problem.left_out:,} left out for missing values")
    if problem.filled:
        parts.append(f"{problem.filled:,} with filled gaps")
    return "; ".join(parts) + "."
