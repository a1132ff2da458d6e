"""What a column is for, judged from its values and its name."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from boundarylab.data.limits import MAX_CLASSES

Kind = Literal["number", "category", "identifier", "text", "date", "constant"]

GLANCE = 1_000  # rows that settle most questions, so that few need the whole column
FEW_CODES = 20
SHORTEST_COUNT = 10  # fewer consecutive numbers than this can be chance

_IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key)($|[\W_])|^(index|idx|row|obs|no|nr|#|case|subject|serial)\.?$"
    r"|(row|case|serial|code|sample|record|patient|subject|customer|account|order|phone)"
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
    values = column.dropna() if column.hasnans else column
    glance = values.iloc[:: len(values) // GLANCE + 1]
    if glance.nunique() <= 1 and values.nunique() <= 1:
        return "constant"
    return _number_kind(values, glance) if is_numeric(column) else _text_kind(values, glance)


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def is_whole(numbers: np.ndarray) -> bool:
    return bool((numbers == np.floor(numbers)).all())


def are_codes(numbers: np.ndarray) -> bool:
    """Whether these numbers, none missing, are a few repeated values that could name classes."""
    if len(pd.unique(numbers[:GLANCE])) > MAX_CLASSES:
        return False
    distinct = np.sort(pd.unique(numbers))
    repeated = 2 * len(distinct) <= len(numbers)
    if not is_whole(distinct):
        return len(distinct) <= 5 and 3 * len(distinct) <= len(numbers)
    if len(distinct) <= FEW_CODES:
        return repeated or len(distinct) <= 3
    return repeated and distinct[0] in (0, 1) and distinct[-1] - distinct[0] < len(distinct)


def _number_kind(values: pd.Series, glance: pd.Series) -> Kind:
    name, numbers = str(values.name), values.to_numpy()
    if not is_whole(glance.to_numpy()):
        return "number"
    if _DATE_NAME.search(name) and not are_codes(numbers):
        return "date"
    if _IDENTIFIER_NAME.search(name) and not are_codes(numbers):
        return "identifier"
    counts_rows = len(numbers) >= SHORTEST_COUNT and (np.diff(numbers) == 1).all()
    return "identifier" if counts_rows else "number"


def _text_kind(values: pd.Series, glance: pd.Series) -> Kind:
    if np.mean([len(text) < 50 and bool(_DATE.fullmatch(text)) for text in glance]) >= 0.9:
        return "date"
    distinct = values.nunique()
    if 2 * distinct <= len(values) or distinct <= 5:
        return "category"
    if glance.str.count(" ").mean() >= 1.5:
        return "text"
    if distinct >= 0.9 * len(values) or _IDENTIFIER_NAME.search(str(values.name)):
        return "identifier"
    return "category" if distinct <= MAX_CLASSES else "text"
