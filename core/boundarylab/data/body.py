"""Which rows and columns below the header are data."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from boundarylab.data.cells import Block, Cells
from boundarylab.data.header import RULE, Header
from boundarylab.data.labels import SPACES, trimmed
from boundarylab.data.limits import check_shape
from boundarylab.data.names import unique_names
from boundarylab.data.numerals import count, is_number, matches
from boundarylab.data.wording import named, on_lines
from boundarylab.errors import InputError

TAIL_ROWS = 30
_SUMMARY = re.compile(
    r"(?i)((grand|sub|column) ?)?(totals?|sums?|mean|average|avg|median|std|sd|count|min|max"
    r"|summe|gesamt|gesamtergebnis|mittelwert|somme|moyenne|totale|totaal|suma|итого|合计|合計)"
    r"( ?\(.*\))? ?:?"
)
_INDEX_NAME = re.compile(r"(Unnamed: 0(\.\d+)?)?")


def select_data(header: Header, block: Block) -> Cells:
    notes = list(header.notes)
    width = len(block.columns)
    keep = ~_rows_equal_to([""] * width, block) | (block.sizes > width)
    keep[: header.units] = False
    for reason, rows in [
        ("Repeats of the header", _rows_equal_to(header.names, block)),
        ("Comments", _comments(block)),
    ]:
        if (rows := rows & keep).any():
            notes.append(f"{reason} were skipped: {on_lines(block.lines[rows])}.")
            keep &= ~rows
    if footer := _footer(block, keep):
        notes.append(
            f"Totals or notes below the table were skipped: {on_lines(block.lines[footer])}."
        )
        keep[footer] = False
    if not keep.any():
        raise InputError("The file has column names but no rows of data below them.")
    check_shape(int(keep.sum()), width)

    columns = block.columns
    if (short := keep & (block.sizes < width)).any():
        notes.append(
            f"There are fewer than {width} cells on {on_lines(block.lines[short])}, so the last "
            "columns count as missing there. Check that no value has slipped to the left."
        )
    if (long := keep & (block.sizes > width)).any():
        notes.append(
            f"There are more than {width} cells on {on_lines(block.lines[long])}, so all values "
            "count as missing there. Put quotes around any cell that holds the separator."
        )
        columns = [pc.if_else(long, "", column) for column in columns]
    if not keep.all():
        columns = [column.filter(keep) for column in columns]
    named_columns, column_notes = _name_columns(header, columns)
    return Cells(named_columns, np.flatnonzero(keep) + 1, block.lines[keep], notes + column_notes)


def _rows_equal_to(cells: list[str], block: Block) -> np.ndarray:
    same = np.ones(len(block.lines), dtype=bool)
    for cell, column in zip(cells, block.columns, strict=True):
        if not same.any():
            break
        rest = column if same.all() else column.filter(same)
        same[same.copy()] = pc.equal(pc.utf8_trim(rest, SPACES), cell).to_numpy()
    return same


def _comments(block: Block) -> np.ndarray:
    """Rows that start with # and are not as wide as the table."""
    uneven = block.sizes != len(block.columns)
    return uneven & pc.starts_with(block.columns[0], "#").to_numpy() if uneven.any() else uneven


def _footer(block: Block, keep: np.ndarray) -> list[int]:
    """The rows at the very end that sum the table up or comment on it."""
    kept = np.flatnonzero(keep)
    tail = kept[1:][-TAIL_ROWS:]
    footer: list[int] = []
    for at in reversed(tail.tolist()):
        row = [trimmed(column[at].as_py()) for column in block.columns]
        first = [trimmed(column[int(kept[0])].as_py()) for column in block.columns]
        position, lead = next(((i, cell) for i, cell in enumerate(row) if cell), (0, ""))
        is_new = count(pc.equal(block.columns[position], lead)) <= 1
        is_lone = row.count("") == len(row) - 1 > 0 and not is_number(lead)
        is_note = (
            is_lone
            and is_new
            and (len(row) > 2 or is_number(first[position]) or block.sizes[at] == 1)
        )
        is_summary = any(
            _SUMMARY.fullmatch(cell) and count(pc.equal(column, cell)) <= 1
            for cell, column in zip(row, block.columns, strict=True)
        )
        if not (is_note or is_summary or re.fullmatch(RULE, lead)):
            break
        footer.insert(0, at)
    return footer


def _name_columns(
    header: Header, columns: list[pa.ChunkedArray]
) -> tuple[dict[str, pa.ChunkedArray], list[str]]:
    pairs = list(zip(header.names, columns, strict=True))
    is_empty = [_is_empty(column) for column in columns]
    notes = []
    if empty := [name for (name, _), gone in zip(pairs, is_empty, strict=True) if gone and name]:
        notes.append(f"Columns with no values were skipped: {named(empty)}.")
    pairs = [pair for pair, gone in zip(pairs, is_empty, strict=True) if not gone]
    if not pairs:
        raise InputError("No row has the same number of cells as the header. Check the separator.")
    while header.line and pairs[1:] and _is_index(*pairs[0]):
        notes.append("An unnamed first column of row names or row numbers was skipped.")
        pairs.pop(0)
    names, renamed = unique_names([name for name, _ in pairs])
    return dict(zip(names, (column for _, column in pairs), strict=True)), notes + renamed


def _is_empty(column: pa.ChunkedArray) -> bool:
    parts = (column[:TAIL_ROWS], column)
    return not any(count(pc.not_equal(pc.utf8_trim(part, SPACES), "")) for part in parts)


def _is_index(name: str, column: pa.ChunkedArray) -> bool:
    if not _INDEX_NAME.fullmatch(name) or count(matches(column[:TAIL_ROWS], r"-?\d*[.,]\d+")):
        return False
    counts_from_zero = column[:5].to_pylist() == list("01234")
    return counts_from_zero or pc.count_distinct(column).as_py() == len(column)
