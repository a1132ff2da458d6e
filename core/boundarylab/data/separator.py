"""Which character separates the cells of a text file."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from boundarylab.data.numerals import is_marker, is_number

# Where two split a file equally well, the earlier is taken.
SEPARATORS = {"\t": "Tab", ";": "Semicolon", "|": "Bar", ",": "Comma", " ": "Spaces"}
SPACE_HANDICAP = 0.25  # spaces also occur in labels and titles


def find_separator(lines: list[str]) -> str:
    """The separator that gives rows of one width, and leaves the fewest others inside cells."""
    first, *rest = [line.strip() for line in lines if line.strip()] or [""]
    if "," not in first and all(is_number(line) or is_marker(line) for line in rest):
        has_commas = any("," in line for line in rest)
        if has_commas and not re.search("[\t;|]", first):  # one column, with decimal commas
            return ";"
    fits = {separator: _fit(lines, separator) for separator in SEPARATORS}
    return max(fits, key=fits.__getitem__) if any(fits.values()) else ","


def prepared(lines: Iterable[str], separator: str) -> Iterable[str]:
    """In a table aligned with spaces, tabs and the margins are only more spacing."""
    if separator != " ":
        return lines
    return (line.replace("\t", " ").strip() + "\n" for line in lines)


def split_leniently(lines: Iterable[str], separator: str) -> list[list[str]]:
    """As many rows as can be split, forgiving misplaced quotes."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    return rows


def _fit(lines: list[str], separator: str) -> float:
    rows = [row for row in split_leniently(prepared(lines, separator), separator) if any(row)]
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
    """Whether a cell looks like several, joined by another separator."""
    if is_number(cell):
        return False
    words = cell.split()
    return bool(re.search(r'[\t;|"]|,(?! )', cell)) or (
        len(words) > 1 and all(map(is_number, words))
    )
