"""Everything that the user has chosen, by name, as lists of text.

The one store follows the user between pages, stands in the address bar and is saved in a
workspace. Streamlit's own binding would put labels in links and drop them between pages.
Names and values are therefore a stored format: see docs/links.md before changing one.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import streamlit as st

from boundarylab.methods.registry import METHODS

Value = TypeVar("Value")
Store = dict[str, list[str]]

OWN_FILE = "file"  # the value of "data" when it is not a sample
HOLD_OUT = "evaluate.hold"  # whether Explore and Compare fit on the training rows only
TUNED = "evaluate.tuned."  # before a slot: the value that was picked for it as the best
_DATA_VALUES = ("probe.", "zoom", "value.")  # in a link only while the data is a sample
_DECISION_RULE = ("value.class", "value.threshold", "value.costs")  # these show nothing of it
_NEVER_LINKED = ("workspace.",)
_SHELL = {"data", "target", "features", "task", "fill", "method", "models", "layout"}
_MAP = {"view", "axes", "zoom", "odds"}
_GROUPS = {
    "probe",
    "value",
    "workspace",
    "rank",
    "evaluate",
    "predict",
    "simulate",
    "draw",
    "lesson",
}


def everything() -> Store:
    if "settings" not in st.session_state:
        adopt({name: st.query_params.get_all(name) for name in st.query_params}, "link")
    store: Store = st.session_state["settings"]
    return store


def read(name: str, default: Value, parse: Callable[[list[str]], Value]) -> Value:
    """The setting, or `default` if it is unset or `parse` raises `ValueError`.

    A bad value that arrived in a link or a workspace is reported; one that merely no longer
    fits the data gives way quietly.
    """
    if name not in everything():
        return default
    source = st.session_state["arrived"].pop(name, None)
    try:
        return parse(everything()[name])
    except ValueError as error:
        if source:
            _complain(source, f"{name}={', '.join(everything().pop(name))}", str(error))
        return default


def option(name: str, options: Iterable[str], default: str) -> str:
    return read(name, default, lambda texts: among(options, texts[-1:] or [""])[0])


def among(options: Iterable[str], texts: list[str]) -> list[str]:
    allowed = set(options)
    if unknown := [text for text in texts if text not in allowed]:
        raise ValueError(f"there is no “{unknown[0]}” to choose here.")
    return list(dict.fromkeys(texts))


def put(name: str, value: object) -> None:
    """Stores a value, or a list of them; None restores the default."""
    store = everything()
    st.session_state["arrived"].pop(name, None)
    if value is None:
        store.pop(name, None)
    else:
        store[name] = [
            spell(one) for one in (value if isinstance(value, list | tuple) else [value])
        ]


def spell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def short(value: Any) -> Any:
    """A computed float with few enough digits for a box or a link; anything else as it is."""
    return float(f"{value:.6g}") if isinstance(value, float) else value


def drop(unwanted: Callable[[str], bool]) -> None:
    for name in [name for name in everything() if unwanted(name)]:
        put(name, None)


def holds_data_values(name: str) -> bool:
    return name.startswith(_DATA_VALUES)


def adopt(settings: Mapping[str, list[str]], source: str) -> None:
    """Replaces every setting by those of a link or a workspace."""
    st.session_state["complaints"] = []
    st.session_state["settings"] = store = {}
    for name, texts in settings.items():
        if _known(name):
            store[name] = [text for text in texts if text]
        else:
            _complain(source, name, "there is no such setting.")
    st.session_state["arrived"] = dict.fromkeys(store, source)


def publish() -> None:
    """Puts the settings in the address bar. Values from the user's own data never go there."""
    if st.session_state.pop("dragging", False):
        return  # browsers limit how often the address may change
    own = everything().get("data") == [OWN_FILE]
    link = {
        name: texts or [""]
        for name, texts in everything().items()
        if not name.startswith(_NEVER_LINKED)
        and not (own and holds_data_values(name) and name not in _DECISION_RULE)
    }
    if link != {name: st.query_params.get_all(name) for name in st.query_params}:
        st.query_params.from_dict(link)


def complaints() -> list[str]:
    """What was wrong with the last link or workspace. Clear the list to dismiss it."""
    everything()
    found: list[str] = st.session_state["complaints"]
    return found


def _complain(source: str, part: str, reason: str) -> None:
    message = f"The {source}'s {part[:120]} was left out: {reason[:200]} The rest applies."
    st.session_state["complaints"].append(message)


def _known(name: str) -> bool:
    head, _, rest = name.partition(".")
    if method := METHODS.get(head.partition("-")[0]):
        return rest.partition(".")[0] in {parameter.name for parameter in method.parameters}
    return head in _GROUPS if rest else head in _SHELL | _MAP
