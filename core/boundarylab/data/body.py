"""Which rows and columns below the header are data."""

import re
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from boundarylab.data.cells import Block, Cells
from boundarylab.data.footer import find_footer, find_subtotals
from boundarylab.data.header import Header
from boundarylab.data.labels import SPACES
from boundarylab.data.limits import check_shape
from boundarylab.data.names import unique_names
from boundarylab.data.numerals import FRACTION, count, matches
from boundarylab.errors import InputError
from boundarylab.wording import named, on_lines

FIRST_ROWS = 30
_INDEX_NAME = re.compile(r"(Unnamed: 0(\.\d+)?)?")


def select_data(header: Header, block: Block) -> Cells:
    width = len(block.columns)
    keep, notes = _data_rows(header, block)
    if not keep.any():
        raise InputError("The file has column names but no rows of data below them.")
    check_shape(int(np.count_nonzero(keep)), width)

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
    kept = np.flatnonzero(keep)
    is_unbroken = kept[-1] - kept[0] + 1 == len(kept)
    rows = slice(kept[0], kept[-1] + 1) if is_unbroken else keep
    columns = [column[rows] if is_unbroken else column.filter(rows) for column in columns]
    named_columns, column_notes = _name_columns(header, columns)
    return Cells(named_columns, kept + 1, block.lines[rows], header.notes + notes + column_notes)


def _data_rows(header: Header, block: Block) -> tuple[np.ndarray, list[str]]:
    width = len(block.columns)
    # Quick comparisons spare most rows the trimming: every space sorts before "!" or after "~".
    first = block.columns[0]
    may_be_padded = pc.or_(pc.less(first, "!"), pc.greater(first, "~")).to_numpy()
    may_repeat = may_be_padded | pc.starts_with(first, header.names[0] or " ").to_numpy()
    keep = ~_rows_equal_to([""] * width, block, may_be_padded) | (block.sizes > width)
    keep[: header.units] = False
    notes = []

    def skip(what: str, rows: np.ndarray) -> bool:
        if (rows := rows & keep).any():
            notes.append(f"{what} were skipped: {on_lines(block.lines[rows])}.")
            keep[rows] = False
        return bool(rows.any())

    skip("Repeats of the header", _rows_equal_to(header.names, block, may_repeat))
    if (uneven := block.sizes != width).any():
        skip("Comments", uneven & pc.starts_with(first, "#").to_numpy())
    if skip("Totals or notes below the table", find_footer(block, keep)):
        skip("Subtotals", find_subtotals(block))
    return keep, notes


def _rows_equal_to(cells: list[str], block: Block, candidates: np.ndarray) -> np.ndarray:
    same = candidates.copy()
    for cell, column in zip(cells, block.columns, strict=True):
        if not same.any():
            break
        same[same.copy()] = pc.equal(pc.utf8_trim(column.filter(same), SPACES), cell).to_numpy()
    return same


def _name_columns(
    header: Header, columns: list[pa.ChunkedArray]
) -> tuple[dict[str, pa.ChunkedArray], list[str]]:
    pairs, empty, notes = [], [], []
    for name, column in zip(header.names, columns, strict=True):
        if not _is_empty(column):
            pairs.append((name, column))
        elif name:
            empty.append(name)
    if not pairs:
        raise InputError("No row has as many cells as the header. Check the separator.")
    if empty:
        notes.append(f"Columns with no values were skipped: {named(empty)}.")
    if header.line and (index := list(takewhile(lambda pair: _is_index(*pair), pairs[:-1]))):
        notes.append("An unnamed first column of row names or row numbers was skipped.")
        pairs = pairs[len(index) :]
    names, renamed = unique_names([name for name, _ in pairs])
    return dict(zip(names, (column for _, column in pairs), strict=True)), notes + renamed


def _is_empty(column: pa.ChunkedArray) -> bool:
    parts = (column[:FIRST_ROWS], column)
    return not any(count(pc.not_equal(pc.utf8_trim(part, SPACES), "")) for part in parts)


def _is_index(name: str, column: pa.ChunkedArray) -> bool:
    if not _INDEX_NAME.fullmatch(name) or count(matches(column[:FIRST_ROWS], FRACTION)):
        return False
    if column[:FIRST_ROWS].to_pylist() == [str(row) for row in range(FIRST_ROWS)]:
        return True  # joined frames count from 0 more than once
    names = column.filter(pc.not_equal(column, ""))
    return pc.count_distinct(names).as_py() == len(names) > len(column) / 2
