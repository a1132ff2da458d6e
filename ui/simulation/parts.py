"""What Simulate and the lessons share: their style, sliders and places on a plane."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from boundarylab.data import Problem
from boundarylab.maps.planes import Plane
from boundarylab.methods.parameters import Number
from ui import assets, controls, settings


def style() -> None:
    st.html(assets.STATIC / "teaching.css")


def number(name: str, label: str, help: str, least: float, most: float, step: float) -> Number:
    """A slider with even stops."""
    stops = np.arange(least, most + step / 2, step).round(6) + 0.0
    return Number(
        name=name, label=label, help=help, stops=tuple(stops.tolist()), least=least, most=most
    )


def place(name: str, default: Any, plane: Plane) -> Any:
    """A setting that is a place on `plane`."""

    def parse(texts: list[str]) -> list[float]:
        values = [controls.to_finite([text]) for text in texts]
        spans = [axis.home for axis in plane.axes]
        if len(values) != len(spans) or not all(
            low <= value <= high for value, (low, high) in zip(values, spans, strict=True)
        ):
            raise ValueError("it is not a place on the map.")
        return values

    return settings.read(name, default, parse)


def put_place(name: str, values: Sequence[float], plane: Plane) -> None:
    axes = zip(values, plane.axes, strict=False)
    settings.put(name, [float(np.clip(value, *axis.home)) for value, axis in axes])


def problem_of(X: pd.DataFrame, y: pd.Series) -> Problem:
    """For rows of our own making, which need no checks."""
    return Problem(X=X, y=y, gappy=X, regression=False, left_out=0, filled=0, notes=[])
