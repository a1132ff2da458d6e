"""One visual language: a colour and a marker for each class, and users' text kept literal."""

import colorsys
from functools import singledispatch
from typing import Any

from boundarylab.errors import InputError

Trace = dict[str, Any]
Picture = dict[str, Any]  # {"data": [traces], "layout": {...}}

# The dashboard swaps these two for the theme's own text and background colours.
INK = "#232838"
PAPER = "#fffffe"
ACCENT = "#d6246e"  # the probe, errors and disputes
MUTED = "#858b9b"  # reads on light and on dark
FAINT = "rgba(133,139,155,0.18)"
OUTLINE = {"color": INK, "width": 0.4}
FONT = "Source Sans, Source Sans Pro, Segoe UI, Helvetica, Arial, sans-serif"

# The first six are Okabe and Ito's colour-blind-safe set.
_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
    *("#8e6bd0", "#9c9c22", "#96604d", "#7b8794"),
)
_SYMBOLS = (
    *("circle", "triangle-up", "square", "diamond", "triangle-down"),
    *("pentagon", "star", "hourglass", "triangle-left", "bowtie"),
)
_LIGHTNESS_STEPS = (0, 0.17, -0.1, 0.28, 0.08)
# Models are told apart by dash and by colours that the first classes do not use.
MODEL_COLOURS = (INK, ACCENT, "#7a4fe0", "#a8662a", "#12a5b8", "#7b8794")
MODEL_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")

_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;", "%": "&#37;"})


@singledispatch
def picture(result: Any, **options: Any) -> Picture:
    raise InputError(f"There is no figure for a {type(result).__name__}.")


def literal(text: object) -> str:
    """Text that plotly shows as typed, reading no tag, formula or template in it."""
    return str(text).translate(_ENTITIES)


def class_rgb(code: int) -> tuple[int, ...]:
    colour = _COLOURS[code % len(_COLOURS)]
    hue, lightness, saturation = colorsys.rgb_to_hls(*(v / 255 for v in bytes.fromhex(colour[1:])))
    lightness += _LIGHTNESS_STEPS[code // len(_COLOURS) % len(_LIGHTNESS_STEPS)]
    return tuple(round(255 * v) for v in colorsys.hls_to_rgb(hue, min(lightness, 0.86), saturation))


def class_colour(code: int, opacity: float = 1) -> str:
    """The colour of the class at this position; grey for -1, which is no class."""
    return MUTED if code < 0 else "rgba({},{},{},{})".format(*class_rgb(code), opacity)


def confusion_tint(true: int, said: int, opacity: float) -> str:
    """A cell of the confusion matrix: its class's colour if right, and `ACCENT` if wrong."""
    return class_colour(true, opacity) if true == said else f"rgba(214,36,110,{opacity})"


def neutral(opacity: float) -> str:
    """The colour of a quantity that belongs to no class."""
    return f"rgba(116,133,242,{opacity})"


def class_symbol(code: int) -> str:
    return _SYMBOLS[(code + code // len(_COLOURS)) % len(_SYMBOLS)]


def class_marker(code: int, size: float) -> dict[str, Any]:
    symbol = class_symbol(code)
    # Symbols that plotly draws with less ink are enlarged, so that all look the same size.
    size *= {"circle": 1, "square": 0.92, "diamond": 0.95}.get(symbol, 1.3)
    return {"color": class_colour(code), "symbol": symbol, "size": size, "line": {**OUTLINE}}


def axis_layout(title: object = "", **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": literal(title), "standoff": 8, "font": {"size": 14}},
        "gridcolor": FAINT,
        "linecolor": MUTED,
        "tickcolor": MUTED,
        "showline": True,
        "zeroline": False,
        "ticks": "outside",
        "ticklen": 4,
        "automargin": True,
        "exponentformat": "power",
        "minexponent": 6,
        **more,
    }


def base_layout(**more: Any) -> dict[str, Any]:
    return {
        "font": {"family": FONT, "size": 14},
        "margin": {"l": 58, "r": 10, "t": 30, "b": 48},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        **more,
    }
