"""Which character separates the cells of a text file."""

import re
from collections import Counter

from boundarylab.data.numerals import is_marker, is_number
from boundarylab.data.quoting import standardized
from boundarylab.data.splitting import lines_of, split_leniently

# Where two split a file equally well, the earlier is taken.
SEPARATORS = {"\t": "Tab", ";": "Semicolon", "|": "Bar", ",": "Comma", " ": "Spaces"}
SPACE_HANDICAP = 0.25  # spaces also occur in labels and titles
_STRAY_MARK = re.compile(r"""[\t;|"]|,(?! )|^'|' """)


def find_separator(top: bytes) -> str:
    """The separator that gives rows of one width, and leaves the fewest others inside cells."""
    first, *rest = [line.strip() for line in lines_of(top) if line.strip()] or [""]
    if "," not in first and all(is_number(line) or is_marker(line) for line in rest):
        has_commas = any("," in line for line in rest)
        if has_commas and not re.search("[\t;|]", first):  # one column, with decimal commas
            return ";"
    fits = {separator: _fit(top, separator) for separator in SEPARATORS}
    return max(fits, key=fits.__getitem__) if any(fits.values()) else ","


def _fit(top: bytes, separator: str) -> float:
    lines = lines_of(standardized(top, separator)[0], separator)
    rows = [row for row in split_leniently(lines, separator) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, even = widths.most_common(1)[0]
    cells = [cell.strip() for row in rows if len(row) == width for cell in row[:20]]
    is_one_column = len(rows[0]) == 1 and not any(map(is_number, cells))  # of names with spaces
    if separator == " " and (2 * even <= len(rows) or is_one_column):
        return 0
    uncut = sum(map(_is_uncut, cells)) / len(cells)
    return even / len(rows) + 1 - uncut - SPACE_HANDICAP * (separator == " ")


def _is_uncut(cell: str) -> bool:
    """Whether a cell looks like several, joined by another separator, or like part of one."""
    words = cell.split()
    is_joined = _STRAY_MARK.search(cell) or (len(words) > 1 and all(map(is_number, words)))
    return bool(is_joined) and not is_number(cell)
