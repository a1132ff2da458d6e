"""How numbers and missing values are written."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from boundarylab.data.labels import SPACES, SPREADSHEET_ERROR

DECIMALS = {".": "point", ",": "comma"}
OTHER_MARK = {".": ",", ",": "."}

# These patterns are run both by `re` and by Arrow, so they keep to the syntax that both know.
MARKER = (
    r"(?i:n[./]?a\.?|n[./]d\.?|k\.a\.|<na>|nat|null|none|nil|missing|unknown|\(blank\)"
    rf"|[+-]?(nan|inf|infinity|∞))|\\N|\?+|\.+|[-–—]+|#+|Err:[0-9]+|{SPREADSHEET_ERROR}|"
)
AMBIGUOUS = r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}"
FRACTION = r"-?[0-9]*[.,][0-9]+"


def _pattern(decimal: str) -> str:
    whole = "|".join(
        rf"[1-9][0-9]{{0,2}}([{mark}][0-9]{{3}})+" for mark in (OTHER_MARK[decimal], " ", "'’")
    )
    if decimal == ".":
        whole += r"|[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}"  # lakhs and crores
    fraction = r"\.[0-9]*" if decimal == "." else ",[0-9]+"
    return rf"[+-]?(([0-9]+|{whole})({fraction})?|[{decimal}][0-9]+)([eE][+-]?[0-9]+)?"


NUMBER = {decimal: _pattern(decimal) for decimal in DECIMALS}
# As accounts write what is owed: (12.50), $(12.50) and 12.50-.
DEBIT = r"^(?:([$€£¥₹]?) ?\(([$€£¥₹]?[0-9][0-9.,' ]*[%€]?)\)|([0-9][0-9.,' ]*)-)$"
WITH_UNIT = (
    r"^(?P<sign>[+-]?)(?P<before>[$€£¥₹]?) ?(?P<number>[+-]?[.,]?[0-9](?:[0-9.,' ]*[0-9])?) ?"
    r"(?P<after>(?:[\pL%‰°$€£¥₹][\pL/]{0,7}[23]?)?)$"
)

_is_number = re.compile(rf"[$€£¥₹]? ?({'|'.join(NUMBER.values())}) ?[%€]?").fullmatch
_is_marker = re.compile(MARKER).fullmatch


def is_number(cell: str) -> bool:
    plain = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    return bool(_is_number(plain))


def is_marker(cell: str) -> bool:
    """Whether a trimmed cell is empty or a usual way to write "no value"."""
    return bool(_is_marker(cell))


def matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$")


def count(flags: pa.Array) -> int:
    return pc.sum(flags).as_py() or 0


def normalized(cells: pa.Array) -> pa.Array:
    """Trimmed cells, with ASCII in place of full-width digits, odd spaces and the minus sign."""
    cells = pc.utf8_trim(cells, SPACES)
    if pc.all(pc.string_is_ascii(cells)).as_py():
        return cells
    return pc.replace_substring_regex(pc.utf8_normalize(cells, "NFKC"), "[−–]", "-")


def decimal_shown(cells: pa.Array) -> str | None:
    """The decimal mark that most of these cells prove, if any: 3.95 proves a point, 3.950 not."""
    point, comma = (count(matches(cells, NUMBER[decimal])) for decimal in ".,")
    return None if point == comma else "." if point > comma else ","


def to_floats(cells: pa.ChunkedArray, decimal: str) -> np.ndarray:
    """The values of normalized cells, with NaN for those that are not numbers."""
    cells = pc.if_else(matches(cells, NUMBER[decimal]), cells, None)
    cells = pc.replace_substring_regex(cells, f"[{OTHER_MARK[decimal]} '’]", "")
    return pc.replace_substring(cells, decimal, ".").cast(pa.float64()).to_numpy()
