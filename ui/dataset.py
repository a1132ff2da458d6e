"""The tab's data: a sample or the user's own file, and the problem that the sidebar makes of it."""

import io
import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd
import streamlit as st

from boundarylab.command import FILE_VARIABLE
from boundarylab.data import SAMPLES, Problem, Table, read_table
from boundarylab.errors import InputError
from boundarylab.evaluation.tuning import TRIED
from boundarylab.wording import quoted
from ui import memory, settings
from ui.settings import OWN_FILE

FIRST_SAMPLE = "penguins"
ORIGIN = "lesson.origin"  # the setting that tells a link which page made its rows
_COLUMNS = ("target", "features", "task")


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    table: Table
    sample: str | None = None  # its key in SAMPLES
    content: bytes = b""  # the file as it came, so that it can be read again or saved
    options: dict[str, Any] = field(default_factory=dict)  # the user's corrections to the reading
    origin: str | None = None  # the page that made these rows, if one did

    @classmethod
    def read(cls, name: str, content: bytes, options: dict[str, Any] | None = None) -> "Dataset":
        table = read_table(io.BytesIO(content), **options or {})
        varying = [column for column, kind in table.kinds.items() if kind != "constant"]
        if len(varying) < 2:
            raise InputError(
                "A model needs a target and a feature that both vary, and "
                + (f"only {quoted(varying[0])} does." if varying else "no column here does.")
                + (" Check the separator." if len(table.kinds) == 1 else "")
            )
        return cls(name, table, None, content, options or {})


def current() -> Dataset | None:
    """None while a link waits for the file that it was made with."""
    if "own data" not in st.session_state:
        st.session_state["own data"] = None
        _open_command_line_file()
    key = settings.option("data", [*SAMPLES, OWN_FILE], FIRST_SAMPLE)
    return own() if key == OWN_FILE else _sample(key)


def own() -> Dataset | None:
    """The user's file, which stays at hand while they look at a sample."""
    dataset: Dataset | None = st.session_state.get("own data")
    return dataset


def earlier() -> Dataset | None:
    """The file that the user's present one replaced, in case that was a slip."""
    dataset: Dataset | None = st.session_state.get("earlier data")
    return dataset


def use(dataset: Dataset) -> None:
    """Makes `dataset` current, with what was set up on it before.

    On a new file, the target and features stay if it has those columns.
    """
    state, last, replaced = st.session_state, current(), own()
    state["unread"] = None
    if dataset.sample is None:
        state["own data"] = dataset
        if replaced and replaced.content != dataset.content and not replaced.origin:
            state["earlier data"] = replaced
        elif dataset is earlier():
            state["earlier data"] = None
    if last:  # otherwise a link's settings have been waiting for this file
        store, set_ups = settings.everything(), state.setdefault("set-ups", WeakKeyDictionary())
        chosen = {*store.get("target", []), *store.get("features", [])}
        set_ups[last] = {
            name: texts for name, texts in store.items() if name in _COLUMNS or is_about_data(name)
        }
        settings.drop(lambda name: name in set_ups[last] and name not in _COLUMNS)
        if dataset.sample or dataset in set_ups or not chosen <= set(dataset.table.frame):
            settings.drop(_COLUMNS.__contains__)
        store.update(set_ups.get(dataset, {}))
    settings.put("data", dataset.sample or OWN_FILE)
    settings.put(ORIGIN, dataset.origin)
    memory.forget()


def use_sample(key: str) -> None:
    use(_sample(key))


def problem() -> Problem:
    """What the sidebar has set up. Without one, the page shows why and stops."""
    found = st.session_state["problem"]
    if isinstance(found, str):
        raise InputError(found)
    return found


def loaded() -> Dataset:
    """`current`, for a page that has its problem and so has data."""
    data = current()
    assert data is not None
    return data


def class_sizes(problem: Problem) -> pd.Series:
    return memory.remember("class sizes", problem, lambda: problem.y.value_counts(sort=False))


def is_about_data(name: str) -> bool:
    """Whether a setting means nothing, or misleads, on another table."""
    store, (slot, _, parameter) = settings.everything(), name.partition(".")
    by_class_or_column = name.endswith(".priors") or ".distributions." in name
    by_table = name in ("axes", settings.HOLD_OUT) or name.startswith(settings.TUNED)
    tuned = parameter in TRIED and store.get(settings.TUNED + slot, [])[:1] == store.get(name)
    return settings.holds_data_values(name) or by_table or by_class_or_column or tuned


@cache
def _sample(key: str) -> Dataset:
    return Dataset(SAMPLES[key].title, SAMPLES[key].load(), key)


def _open_command_line_file() -> None:
    if path := os.environ.get(FILE_VARIABLE):
        try:
            st.session_state["own data"] = Dataset.read(Path(path).name, Path(path).read_bytes())
        except (InputError, OSError) as error:
            settings.complaints().append(f"{Path(path).name} could not be opened. {error}")
        else:
            settings.everything().setdefault("data", [OWN_FILE])
