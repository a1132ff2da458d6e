"""`read_table`: the one way from a file to a table."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from boundarylab.data.body import select_data
from boundarylab.data.columns import build_table
from boundarylab.data.delimited import TextFile
from boundarylab.data.header import find_header
from boundarylab.data.limits import MAX_FILE_BYTES, check_file_size
from boundarylab.data.numerals import DECIMALS
from boundarylab.data.parquet import PARQUET_START, read_parquet
from boundarylab.data.table import Reading, Table
from boundarylab.data.workbook import XLS_START, ZIP_START, Worksheet
from boundarylab.errors import InputError
from boundarylab.wording import quoted

Source = str | os.PathLike[str] | BinaryIO


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    types: Mapping[str, str] | None = None,
    keep_as_typed: Collection[str] = (),
) -> Table:
    """Reads a text table, an Excel workbook or a Parquet file, whatever its name.

    An option left as None is worked out from the content. `header_row` is a line counted from 1,
    or 0 for no header. `types` maps a column to "number" or "text". In the columns listed in
    `keep_as_typed`, no spellings are merged and NA is a label.
    """
    types = types or {}
    _check_options(separator, decimal, types)
    data = _read_bytes(source)
    if data.startswith(PARQUET_START) and b"\0" in data:
        return build_table(read_parquet(data), Reading("parquet"), types, keep_as_typed)
    grid: Worksheet | TextFile
    notes: list[str] = []
    if data.startswith((ZIP_START, XLS_START)):
        grid = Worksheet(data, sheet, decimal)
        reading = Reading(
            "workbook", decimal=grid.decimal, sheet=grid.sheet.name, sheets=grid.names
        )
    else:
        grid = TextFile(data, encoding, separator)
        reading = Reading("text", grid.encoding, grid.separator, decimal)
        notes = grid.notes
    header = find_header(grid.head, header_row)
    cells = select_data(header, grid.below(header.skipped, len(header.names)))
    cells = replace(cells, notes=notes + cells.notes)
    del data, grid  # the file's bytes make room for its numbers
    return build_table(cells, replace(reading, header_row=header.line), types, keep_as_typed)


def _check_options(separator: str | None, decimal: str | None, types: Mapping[str, str]) -> None:
    if separator is not None and (
        len(separator) != 1 or separator in '"\r\n\0' or not separator.isascii()
    ):
        raise InputError("The separator must be one character, such as a comma or a tab.")
    if decimal is not None and decimal not in DECIMALS:
        raise InputError("The decimal mark must be a point or a comma.")
    for name, wanted in types.items():
        if wanted not in ("number", "text"):
            raise InputError(f"The type of {quoted(name)} must be “number” or “text”.")


def _read_bytes(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                return _read_bytes(file)
        except OSError as error:
            raise InputError(
                f"{quoted(Path(source).name)} cannot be opened: {error.strerror}."
            ) from error
    if source.seekable():
        check_file_size(source.seek(0, os.SEEK_END))
        source.seek(0)
    data = source.read(MAX_FILE_BYTES + 1)
    if not isinstance(data, bytes):
        raise InputError('The file was opened as text. Open it with mode "rb", or pass its path.')
    check_file_size(len(data))
    return data
