"""Text, tables and charts. Whatever passes through here appears exactly as typed."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from boundarylab.digits import plain
from boundarylab.errors import InputError
from boundarylab.export.tables import table_html
from boundarylab.figures.charts import density_picture
from boundarylab.figures.style import Picture, class_colour
from boundarylab.methods.account import Bars, Section
from ui import assets
from ui.wire import packed

_MOST_SECTIONS = 24
_BESIDE_A_BAR = 40  # characters; longer names stand above their bars


def verbatim(text: object) -> str:
    """Users' text for a Markdown label: only a code span keeps every character literal."""
    line = " ".join(str(text).splitlines())
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}"


def text(words: str, *, small: bool = False) -> None:
    st.html(f"<p class='{'bl-small' if small else 'bl-text'}'>{escape(words)}</p>")


def heading(words: str, hint: str = "") -> None:
    aside = f" <small>{escape(hint)}</small>" if hint else ""
    st.html(f"<h3 class='bl-heading'>{escape(words)}{aside}</h3>")


def subheading(words: str) -> None:
    st.html(f"<h4 class='bl-subheading'>{escape(words)}</h4>")


def notes(messages: Iterable[str], most: int = 2) -> None:
    """What was dropped, repaired or doubtful. Beyond a few, the rest fold away."""
    lines = [f"<p>{escape(message)}</p>" for message in dict.fromkeys(messages)]
    if rest := lines[most:]:
        lines[most:] = [f"<details><summary>{len(rest)} more</summary>{''.join(rest)}</details>"]
    if lines:
        st.html(f"<div class='bl-note' role='status'>{''.join(lines)}</div>")


def refusal(message: object) -> None:
    st.html(f"<div class='bl-note bl-refusal' role='alert'><p>{escape(str(message))}</p></div>")


@contextmanager
def refusals(prefix: str = "") -> Iterator[None]:
    """Shows an `InputError` from the block in its place, and goes on with the page."""
    try:
        yield
    except InputError as error:
        refusal(f"{prefix}{error}")


def table(frame: pd.DataFrame, digits: int = 4) -> None:
    st.html(table_html(frame, digits))


def two_places(frame: pd.DataFrame) -> None:
    """A table of correlations or the like, whose decimal points line up."""
    table(frame.map(lambda value: f"{value:z.2f}".replace("-", "−")))


def chart(picture: Picture, key: str, height: int = 320, on_click: Any = None) -> None:
    """A secondary chart. `on_click` gets the `customdata` of a clicked point."""

    def clicked() -> None:
        if click := st.session_state[key].get("click"):
            on_click(click["customdata"])

    data = {"picture": packed(picture), "height": height, "clickable": on_click is not None}
    assets.component("chart")(key=key, data=data, on_click_change=clicked, height=height)


def bars(
    chart: Bars, scale: float | None = None, spell: Any = lambda value: plain(value, 3)
) -> None:
    """Horizontal bars in class colours, from a zero that moves right if any is negative."""
    values = chart.values.to_numpy(dtype=float)
    low, high = values.min(initial=0), scale or values.max(initial=0)
    starts, lengths = 100 * np.array([values.clip(max=0) - low, np.abs(values)]) / (high - low or 1)
    rows = "".join(
        f"<span>{escape(str(name))}</span><span class='bl-track'><i style='left:{start:.1f}%;"
        f"width:{length:.1f}%;background:{class_colour(code)}'></i></span><b>{spell(value)}</b>"
        for name, value, code, start, length in zip(
            chart.values.index, values, chart.classes, starts, lengths, strict=True
        )
    )
    title = f"<p class='bl-small'>{escape(chart.title)}</p>" if chart.title else ""
    long = any(len(str(name)) > _BESIDE_A_BAR for name in chart.values.index)
    st.html(f"{title}<div class='bl-bars{' bl-long' * long}'>{rows}</div>")


def formulas(lines: Iterable[str]) -> None:
    """LaTeX of our own making, a line each. Long lines break at their operators."""
    st.markdown("\n\n".join(rf"$\displaystyle {line}$" for line in lines))


def sections(parts: list[Section], key: str) -> None:
    with st.container(horizontal=True, gap="medium", key=key):
        for at, part in enumerate(parts[:_MOST_SECTIONS]):
            width: Any = 320 if part.curves is not None else 900 if part.formulas else "content"
            with st.container(width=width, gap="xsmall"):
                subheading(part.title)
                if part.text:
                    text(part.text, small=True)
                if part.curves is not None:
                    chart(density_picture(part.curves), f"{key}:{at}", height=220)
                if part.table is not None:
                    table(part.table)
                for caption, formula in part.formulas.items():
                    text(caption)
                    formulas([formula])
    if len(parts) > _MOST_SECTIONS:
        text(
            f"{len(parts) - _MOST_SECTIONS} more parts are in the library's summary().", small=True
        )
