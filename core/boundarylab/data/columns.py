"""From columns of cells to a table: each column becomes numbers or labels."""

from collections import Counter
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import pandas as pd
import pyarrow as pa

from boundarylab.data.cells import Cells
from boundarylab.data.labels import merge_notes, read_labels
from boundarylab.data.numbers import Numbers, Style, glance_at, read_numbers, spellings_of
from boundarylab.data.numerals import decimal_shown
from boundarylab.data.table import Reading, Table, kinds_of, plain_column
from boundarylab.errors import InputError
from boundarylab.wording import named, quoted

# Bounds on the columns that settle the decimal mark of a very wide table.
MOST_ASKED = 200
ENOUGH_VOTES = 15


def build_table(
    cells: Cells, reading: Reading, types: Mapping[str, str], keep_as_typed: Collection[str]
) -> Table:
    style = _style(cells, reading)

    def as_numbers(name: str) -> Numbers:
        column = cells.columns[name]
        if types.get(name) == "text":
            return Numbers(None)
        if column.type != pa.string():
            return Numbers(plain_column(column.to_pandas()).to_numpy(copy=True))
        return read_numbers(name, column, cells.lines, style, types.get(name) == "number")

    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        numbers = dict(zip(cells.columns, pool.map(as_numbers, cells.columns), strict=True))
    markers = {m for read in numbers.values() if read.values is not None for m in read.markers}

    columns, spellings, notes, tidied = {}, {}, list(cells.notes), []
    for name, column in cells.columns.items():
        values, as_typed, changes = numbers[name].values, name in keep_as_typed, []
        if values is not None and types.get(name) == "number" and pd.isna(values).all():
            raise InputError(
                f"{quoted(name)} holds no numbers. Set its type back to text, or change the "
                "decimal mark."
            )
        if values is not None and column.type == pa.string():
            typed = spellings_of(values, column)
            changes = merge_notes(name, {texts[0]: texts for texts in typed.values()})
            if changes and as_typed:
                values = None
            elif typed:
                notes += _maybe_class_notes(name, numbers[name].markers)
                spellings[name] = {value: texts[0] for value, texts in typed.items()}
        if values is None:
            labels, relabelled = read_labels(name, column.cast(pa.string()), markers, as_typed)
            values, changes = pd.array(labels, dtype="str"), changes or relabelled
        columns[name] = values
        notes += numbers[name].notes + ([] if as_typed else changes)
        if changes:
            tidied.append(name)

    frame = pd.DataFrame(columns, copy=False)
    if reading.format != "parquet":
        reading = replace(reading, decimal=style.decimal)
    return Table(frame, notes, cells.rows, kinds_of(frame), tuple(tidied), reading, spellings)


def _maybe_class_notes(name: str, markers: Collection[str]) -> list[str]:
    """Among the codes 1 and 2, "none" may be a third class."""
    words = sorted(word for word in markers if word.lower() in ("none", "nil", "unknown"))
    if not words:
        return []
    return [
        f"In {quoted(name)}, {named(words)} is read as a missing value. If it is a label, set "
        "the column's type to text."
    ]


def _style(cells: Cells, reading: Reading) -> Style:
    if reading.decimal:
        return Style(reading.decimal, is_given=True, is_shown=True)
    texts = [column for column in cells.columns.values() if column.type == pa.string()]
    marks = filter(None, (decimal_shown(glance_at(column)) for column in texts[:MOST_ASKED]))
    votes = Counter(islice(marks, ENOUGH_VOTES))
    if votes:
        return Style(votes.most_common(1)[0][0], is_given=False, is_shown=True)
    # Semicolons are used where the comma is taken, as the decimal mark.
    return Style("," if reading.separator == ";" else ".", is_given=False, is_shown=False)
