"""What a column is for, judged from its values and its name."""

import re
from collections import Counter
from typing import Literal

import numpy as np
import pandas as pd

from boundarylab.data.limits import MAX_CLASSES

Kind = Literal["number", "category", "identifier", "text", "date", "constant"]

GLANCE = 1_000  # rows that settle most questions, so that few need the whole column
FEW_CODES = 20
SHORTEST_COUNT = 10  # fewer consecutive numbers than this can be chance

_IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid)($|[\W_])|^(index|idx|row|obs|no|nr|#|case|subject|serial)\.?$"
    r"|(row|case|serial|code|sample|record|patient|subject|customer|account|order|phone|user)"
    r"[\W_]?(id|no|nr|num|number)\.?$)|[a-z]I[dD]$"
)
_DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|datum|timestamp)($|[\W_])")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d:?(\d\d)?)?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/](\d\d){1,2}|\d\d?\. ?\d\d?\. ?(\d\d){1,2}"
    rf"|(19|20)\d\d-[01]\d|(\d\d?\.?[- ]?)?{_MONTH}[- ]?(\d\d?,? )?(\d\d){{1,2}}"
)
_DATE = re.compile(rf"([a-z]{{3,9}}, )?({_DAY})([t, ]+{_TIME})?|{_TIME}", re.IGNORECASE)


def kind_of(column: pd.Series) -> Kind:
    glance = column.iloc[:: len(column) // GLANCE + 1].dropna()
    if glance.nunique() <= 1:
        glance = column.dropna().iloc[:GLANCE]
        if column.nunique() <= 1:
            return "constant"
    return _number_kind(column, glance) if is_numeric(column) else _text_kind(column, glance)


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def is_whole(numbers: np.ndarray) -> bool:
    """Whether no number has a fraction. Missing ones have none."""
    return not (numbers > np.floor(numbers)).any()


def are_codes(numbers: np.ndarray) -> bool:
    """Whether the numbers that are present are a few repeated values that could name classes."""
    for part in (numbers[:GLANCE], numbers):
        present = part[~np.isnan(part)]
        if len(distinct := pd.unique(present)) > MAX_CLASSES:
            return False
    repeated = 2 * len(distinct) <= len(present)
    if not is_whole(distinct):
        return len(distinct) <= 5 and 3 * len(distinct) <= len(present)
    if len(distinct) <= FEW_CODES:
        return repeated or len(distinct) <= 3
    return repeated and distinct.min() in (0, 1) and np.ptp(distinct) < len(distinct)


def _number_kind(column: pd.Series, glance: pd.Series) -> Kind:
    if not is_whole(glance.to_numpy()):
        return "number"
    values = column.dropna()
    name, numbers = str(values.name), values.to_numpy()
    if _DATE_NAME.search(name) and not are_codes(numbers):
        return "date"
    if _IDENTIFIER_NAME.search(name) and not are_codes(numbers):
        return "identifier"
    is_a_run = float(numbers.max()) - float(numbers.min()) + 1 == len(numbers) >= SHORTEST_COUNT
    return "identifier" if is_a_run and values.is_unique else "number"


def _text_kind(column: pd.Series, glance: pd.Series) -> Kind:
    counts = Counter(glance.tolist())
    dates = sum(n for text, n in counts.items() if len(text) < 50 and _DATE.fullmatch(text))
    if dates >= 0.9 * len(glance):
        return "date"
    if 10 * len(counts) <= len(glance):
        return "category"
    values = glance if len(glance) > GLANCE / 2 and glance.is_unique else column.dropna()
    distinct = values.nunique()
    if 2 * distinct <= len(values) or distinct <= 5:
        return "category"
    if glance.str.count(" ").mean() >= 1.5:
        return "text"
    if distinct >= 0.9 * len(values) or _IDENTIFIER_NAME.search(str(values.name)):
        return "identifier"
    return "category" if distinct <= MAX_CLASSES else "text"
