"""Rows that sum a table up or comment on it."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from boundarylab.data import numerals
from boundarylab.data.cells import HEAD_ROWS, Block
from boundarylab.data.header import RULE
from boundarylab.data.labels import trimmed
from boundarylab.data.numerals import count, is_marker, is_number

LONGEST_FOOTER = 30
FEWEST_ADDENDS = 5  # with fewer, a row can be their sum by chance

_TOTAL = re.compile(
    r"(?i)((grand|sub|column)[ -]?)?(totals?|sums?|summe|gesamt(ergebnis)?|somme|totale|totaal"
    r"|suma|итого|合计|合計)( ?\(.*\))? ?:?"
)
_AVERAGE = re.compile(r"(?i)(mean|average|avg|median|mittelwert|durchschnitt|moyenne) ?:?")
_STATISTIC = re.compile(r"(?i)(min|max|minimum|maximum|count|n|sd|std|std?\.? ?dev\.?) ?:?")


def find_footer(block: Block, keep: np.ndarray) -> np.ndarray:
    """Marks the totals and notes among the last of the rows in `keep`."""
    kept = np.flatnonzero(keep)
    footer = np.zeros_like(keep)
    for position in reversed(range(max(1, len(kept) - LONGEST_FOOTER), len(kept))):
        at, above = int(kept[position]), kept[:position]
        row = _row(block, at)
        if not (_is_remark(block, row, at, above) or _is_summary(block, row, above)):
            break
        footer[at] = True
    return footer


def find_subtotals(block: Block) -> np.ndarray:
    """Marks rows labelled "Subtotal", or "East Total" right below a row of "East"."""
    found = np.zeros(len(block.lines), dtype=bool)
    for column in block.columns:
        if count(pc.ends_with(column, "otal")):
            found |= numerals.matches(column, "(?i)sub[ -]?total").to_numpy()
            expected = pc.binary_join_element_wise(column[:-1], "Total", " ")
            found[1:] |= pc.equal(column[1:], expected).to_numpy()
    return found


def _row(block: Block, at: int) -> list[str]:
    return [trimmed(column[at].as_py()) for column in block.columns]


def _is_new(cell: str, column: pa.ChunkedArray) -> bool:
    parts = (column[-HEAD_ROWS:], column)  # a label of the data is mostly found in the first
    return all(count(pc.equal(part, cell)) <= 1 for part in parts)


def _is_remark(block: Block, row: list[str], at: int, above: np.ndarray) -> bool:
    """A rule, or words that are not where a row of data has its words."""
    filled = {position: cell for position, cell in enumerate(row) if cell}
    if all(re.fullmatch(RULE, cell) for cell in filled.values()):
        return True
    position, lead = next(iter(filled.items()))
    if len(row) == 1 or is_number(lead) or is_marker(lead):
        return False
    has_numbers = any(map(is_number, filled.values())) and not lead.endswith(":")
    if has_numbers or not all(_is_new(cell, block.columns[p]) for p, cell in filled.items()):
        return False
    if is_number(_row(block, int(above[0]))[position]):
        return True
    is_apart = at > above[-1] + 1 or block.sizes[at] < len(row)
    return lead.endswith(":") or (len(filled) == 1 and (is_apart or " " in lead))


def _is_summary(block: Block, row: list[str], above: np.ndarray) -> bool:
    words = [at for at, cell in enumerate(row) if not is_number(cell) and not is_marker(cell)]
    if not all(_is_new(row[at], block.columns[at]) for at in words):
        return False
    if words:
        at = words[0]
        # Max may be a person and Average a class, so these words need more evidence.
        is_out_of_place = "" in row or is_number(_row(block, int(above[0]))[at])
        is_alone = len(words) == 1
        if (
            _TOTAL.fullmatch(row[at])
            or (is_alone and _AVERAGE.fullmatch(row[at]) and (is_out_of_place or at == 0))
            or (is_alone and _STATISTIC.fullmatch(row[at]) and is_out_of_place)
        ):
            return True
    return len(above) >= FEWEST_ADDENDS and _holds_sums(block, row, above)


def _holds_sums(block: Block, row: list[str], above: np.ndarray) -> bool:
    """Whether all of the row's numbers, two or more, are the sums of their columns."""
    numeric = [at for at, cell in enumerate(row) if is_number(cell)]
    return len(numeric) > 1 and all(_is_sum(row[at], block.columns[at], above) for at in numeric)


def _is_sum(cell: str, column: pa.ChunkedArray, above: np.ndarray) -> bool:
    def values(rows: np.ndarray) -> np.ndarray:
        cells = column[int(rows[0]) :].take(rows - rows[0])
        cells = numerals.normalized(pa.chunked_array([*cells.chunks, [cell]], pa.string()))
        numbers = numerals.to_floats(cells, numerals.decimal_shown(cells) or ".")
        return np.nan_to_num(numbers, posinf=0, neginf=0) / len(numbers)  # the sum stays finite

    # The rows just above rule out nearly every row of data, without a pass over the column.
    near = np.abs(values(above[-LONGEST_FOOTER:]))
    if near[-1] / 2 <= near[:-1].max():
        return False
    numbers = values(above)
    return bool(abs(numbers[:-1].sum() - numbers[-1]) <= 1e-4 * abs(numbers[-1]))
