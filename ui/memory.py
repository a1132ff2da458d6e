"""Each tab's own cache. It keeps one result a name, so it is bounded, and it goes with the tab."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from boundarylab.errors import InputError

Result = TypeVar("Result")


def remember(name: str, inputs: Any, compute: Callable[[], Result]) -> Result:
    """`compute()`, or its last result (or refusal) if `inputs` are as they were.

    Plain values, and lists, tuples and dicts of them, are compared by value. Anything else is
    compared by identity, so pass results that were themselves remembered.
    """
    memory = st.session_state.setdefault("memory", {})
    entry: tuple[Any, Any] | None = memory.get(name)
    if entry is None or not _same(entry[0], inputs):
        memory[name] = entry = None  # so that the old and the new are never both in memory
        try:
            entry = inputs, compute()
        except InputError as refusal:
            entry = inputs, InputError(str(refusal))
        memory[name] = entry
    if isinstance(entry[1], InputError):
        raise InputError(str(entry[1]))
    return entry[1]


def forget() -> None:
    st.session_state["memory"] = {}


def _same(one: Any, other: Any) -> bool:
    if one is other:
        return True
    if isinstance(one, dict) and isinstance(other, dict):
        return _same(list(one.items()), list(other.items()))
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    return (
        isinstance(one, str | int | float) and isinstance(other, str | int | float) and one == other
    )
