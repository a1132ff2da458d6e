"""A Python script that repeats an analysis. Users' text enters it only as string literals."""

import math
from inspect import signature
from pathlib import PurePath
from typing import Any

import numpy as np

import boundarylab
from boundarylab.export.analysis import Analysis
from boundarylab.export.templating import render
from boundarylab.methods.base import Method


def script(analysis: Analysis) -> str:
    kinds = {type(model) for model in analysis.models.values()}
    imports = [f"from {k.__module__} import {k.__name__}" for k in kinds if not _is_public(k)]
    output = analysis.second_file and predictions_name(analysis.second_file)
    values = vars(analysis) | {"imports": sorted(imports), "output": output}
    return render("script.py.jinja", {"code": code}, **values)


def predictions_name(scored: str) -> str:
    return f"{PurePath(scored).stem} predictions.csv"


def code(value: Any) -> str:
    """A value as Python source."""
    match value:
        case Method():
            kind = type(value)
            given = (f"{name}={code(getattr(value, name))}" for name in signature(kind).parameters)
            return f"{'bl.' * _is_public(kind)}{kind.__name__}({', '.join(given)})"
        case np.ndarray() | np.generic():
            return code(value.tolist())
        case list() | tuple():
            return f"[{', '.join(map(code, value))}]"
        case dict():
            return f"{{{', '.join(f'{code(key)}: {code(item)}' for key, item in value.items())}}}"
        case float() if math.isinf(value):
            return f"float('{value}')"
    return repr(value)


def _is_public(kind: type) -> bool:
    return getattr(boundarylab, kind.__name__, None) is kind
