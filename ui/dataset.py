"""The tab's data: a sample or the user's own file, and the problem that the sidebar makes of it."""

import io
import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from boundarylab.command import FILE_VARIABLE
from boundarylab.data import SAMPLES, Problem, Table, read_table
from boundarylab.errors import InputError
from boundarylab.wording import quoted
from ui import memory, settings
from ui.settings import OWN_FILE

FIRST_SAMPLE = "penguins"


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    table: Table
    sample: str | None = None  # its key in SAMPLES
    content: bytes = b""  # the file as it came, so that it can be read again or saved
    options: dict[str, Any] = field(default_factory=dict)  # the user's corrections to the reading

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


def use(dataset: Dataset) -> None:
    """Makes `dataset` current. The target and features stay if it has those columns."""
    awaited = current() is None
    st.session_state["unread"] = None
    if dataset.sample is None:
        st.session_state["own data"] = dataset
    if not awaited:
        settings.drop(_depends_on_data)
        chosen = [
            *settings.everything().get("target", []),
            *settings.everything().get("features", []),
        ]
        if dataset.sample or not set(chosen) <= set(dataset.table.frame):
            settings.drop(lambda name: name in ("target", "features", "task"))
    settings.put("data", dataset.sample or OWN_FILE)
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


def _depends_on_data(name: str) -> bool:
    by_class_or_column = name.endswith(".priors") or ".distributions." in name
    by_table = name in ("axes", settings.HOLD_OUT)
    return settings.holds_data_values(name) or by_table or by_class_or_column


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
