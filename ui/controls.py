"""Widgets that read and write a setting. Labels are Markdown: see `show.verbatim`."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from boundarylab.errors import InputError
from boundarylab.methods.parameters import Number
from ui import assets, settings

_KEYS = "control:"


def select(
    label: str,
    name: str,
    options: Mapping[str, str] | Sequence[str],
    default: str | None = None,
    **look: Any,
) -> str:
    """A drop-down list, whose options are shown as typed. A mapping gives each its label.

    `on_choice`, if given, stores the new value in place of the control.
    """
    labels = _labels(options)
    value = settings.option(name, labels, default or next(iter(labels)))
    pick(label, name, labels, value, look.pop("on_choice", None), **look)
    return value


def pick(
    label: str,
    name: str,
    options: Mapping[str, str] | Sequence[str],
    value: str,
    on_choice: Callable[[str], None] | None,
    **look: Any,
) -> None:
    """The drop-down list alone, for a value that is stored in some other form."""
    labels = _labels(options)
    st.selectbox(
        label,
        list(labels),
        format_func=labels.__getitem__,
        **bound(name, value, on_choice, labels),
        **look,
    )


def segments(
    label: str, name: str, options: Mapping[str, str], default: str | None = None, **look: Any
) -> str:
    """A row of buttons, for a few options in our own words."""
    value = settings.option(name, options, default or next(iter(options)))
    binding = bound(name, value, labels=options)
    st.segmented_control(
        label, list(options), format_func=options.__getitem__, required=True, **binding, **look
    )
    return value


def several(
    label: str,
    name: str,
    options: Mapping[str, str] | Sequence[str],
    default: list[str],
    **look: Any,
) -> list[str]:
    labels = _labels(options)
    value = settings.read(name, default, lambda texts: settings.among(labels, texts))
    value = value[: look.get("max_selections")]
    st.multiselect(
        label,
        list(labels),
        format_func=labels.__getitem__,
        **bound(name, value, labels=labels),
        **look,
    )
    return value


def switched_on(name: str, default: bool = False) -> bool:
    return settings.option(name, ("yes", "no"), settings.spell(default)) == "yes"


def switch(label: str, name: str, default: bool = False, **look: Any) -> bool:
    value = switched_on(name, default)
    st.toggle(label, **bound(name, value), **look)
    return value


def to_number(texts: list[str]) -> float:
    """A typed number: either decimal mark, either minus sign, or ∞."""
    text = "".join(texts[-1:]).strip()
    try:
        value = float(text.translate({ord(","): ".", ord("−"): "-", ord("∞"): "inf"}))
    except ValueError:
        value = math.nan
    if math.isnan(value):
        raise InputError(f"“{text}” is not a number.")
    if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
        raise InputError(f"“{text}” could be a decimal or thousands. Type it without the comma.")
    return value


def to_finite(texts: list[str]) -> float:
    if math.isinf(value := to_number(texts)):
        raise InputError("the number must be finite.")
    return value


def number(label: str, name: str, default: float, step: float = 1, **look: Any) -> float:
    """A box for any finite number."""
    value = settings.read(name, default, to_finite)
    st.number_input(label, step=float(step), format="%g", **bound(name, float(value)), **look)
    return value


def slid_to(name: str, declared: Number, default: float) -> Any:
    return settings.read(name, default, lambda texts: _allowed(declared, texts))


def slider(name: str, declared: Number, default: float, width: Any = "stretch") -> Any:
    """A slider with a box to type in. The page follows it while the pointer moves.

    Its label is plain text, so it may hold users' names.
    """
    value = slid_to(name, declared, default)
    slide(name, declared, value, lambda chosen: settings.put(name, chosen), width)
    return value


def slide(
    name: str,
    declared: Number,
    value: float,
    on_slide: Callable[[float], None],
    width: Any = "stretch",
) -> None:
    """The slider alone, for a value that is stored in some other form."""
    key = f"slider:{name}"

    def changed() -> None:
        if move := st.session_state[key].get("move"):
            try:
                on_slide(_allowed(declared, [move["text"]]))
                st.session_state["dragging"] = move["dragging"]
            except InputError as error:
                st.session_state[f"{key}:refusal"] = str(error)

    stops = declared.stops
    data = {
        "setting": name,
        "label": declared.label,
        "help": declared.help,
        "stops": [_typed(stop) for stop in stops],
        "position": min(
            range(len(stops)), key=lambda at: stops[at] != value and abs(stops[at] - value)
        ),
        "text": _typed(value),
        "refusal": st.session_state.pop(f"{key}:refusal", ""),
        "answers": (st.session_state.get(key) or {}).get("move"),
    }
    assets.component("slider")(key=key, data=data, on_move_change=changed, width=width)


def share_sliders(
    name: str,
    labels: Sequence[str],
    shares: Any,
    declared: Number,
    linked: bool = True,
    width: Any = "stretch",
) -> None:
    """A slider for each number of a setting. `linked` ones keep their ratios, and make room."""

    def move(at: int, share: float) -> None:
        others = np.delete(shares, at)
        if linked:
            others = (others if others.any() else others + 1) / (others.sum() or len(others))
            others *= 1 - share
        settings.put(name, [*map(settings.short, np.insert(others, at, share))])

    for at, label in enumerate(labels):
        own = replace(declared, label=label)
        slide(f"{name}.{at}", own, round(shares[at], 4), partial(move, at), width)


def _typed(value: float) -> str:
    return "∞" if math.isinf(value) else f"{value:.10g}"


def _allowed(declared: Number, texts: list[str]) -> float:
    value = to_number(texts)
    declared.check(int(value) if value.is_integer() else value)
    return int(value) if declared.whole else value


def _labels(options: Mapping[str, str] | Sequence[str]) -> dict[str, str]:
    return dict(options) if isinstance(options, Mapping) else {option: option for option in options}


def bound(
    name: str,
    value: object,
    store: Callable[[Any], None] | None = None,
    labels: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """A widget's key and callback. The setting is the truth, and the widget follows it.

    The browser holds an option by its label, so other `labels` make another widget.
    """
    key = f"{_KEYS}{name}" + (f":{hash(tuple(labels.items())):x}" if labels else "")
    if st.session_state.get(key) != value:
        st.session_state[key] = value
    store = store or partial(settings.put, name)
    return {"key": key, "on_change": lambda: store(st.session_state[key])}


def start_afresh() -> None:
    """On another page a widget is new, and must be told its value again."""
    for key in [key for key in st.session_state if str(key).startswith(_KEYS)]:
        del st.session_state[key]
