"""Pictures and grids in the form that the browser unpacks fastest."""

import base64
import zlib
from typing import Any

import numpy as np

from boundarylab.maps.grids import DecisionMap


def packed(value: Any) -> Any:
    """Arrays of numbers become plotly's binary form, in which NaN can travel too."""
    if isinstance(value, dict):
        return {key: packed(item) for key, item in value.items()}
    if isinstance(value, np.ndarray) and value.dtype.kind in "iuf" and value.ndim <= 2:
        shape = {"shape": "{},{}".format(*value.shape)} if value.ndim == 2 else {}
        return {"dtype": "f8", "bdata": _base64(value.astype("<f8").tobytes()), **shape}
    if isinstance(value, list | tuple | np.ndarray):
        return [item if type(item) is str else packed(item) for item in value]
    if isinstance(value, float | np.floating):
        return float(value) if np.isfinite(value) else None
    return value.item() if isinstance(value, np.generic) else value


def readings(title: str, grid: Any) -> dict[str, Any]:
    """What the pointer reads off a map: whole percentages by class, or predicted values."""
    if isinstance(grid, DecisionMap):
        percent = np.moveaxis(grid.posterior, -1, 0) * 100
        cells = np.rint(percent, out=percent).astype(np.uint8)
    else:
        cells = grid.predicted.astype("<f8")
    return {"title": title, "cells": _base64(zlib.compress(cells.tobytes(), 1))}


def _base64(raw: bytes) -> str:
    return base64.b64encode(raw).decode()
