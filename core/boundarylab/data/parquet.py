"""Parquet files, whose columns come with names and types."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from boundarylab.data.cells import Cells
from boundarylab.data.limits import check_shape, check_unpacked_size
from boundarylab.data.names import unique_names
from boundarylab.errors import InputError
from boundarylab.wording import named

PARQUET_START = b"PAR1"


def read_parquet(data: bytes) -> Cells:
    try:
        table = _load(data)
        columns = [
            (name, _plain(column))
            for name, column in zip(table.column_names, table.columns, strict=True)
        ]
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError("The Parquet file is damaged. Save it again, or as CSV.") from error
    usable = [
        (name, column)
        for name, column in columns
        if column is not None and not name.startswith("__index_level_")
    ]
    if not usable or not table.num_rows:
        raise InputError("The Parquet file holds no rows of numbers or text.")
    names, notes = unique_names([name for name, _ in usable])
    if skipped := [name for name, column in columns if column is None]:
        notes.append(f"Columns of lists, raw bytes or no values were skipped: {named(skipped)}.")
    rows = np.arange(1, table.num_rows + 1)
    return Cells(dict(zip(names, (column for _, column in usable), strict=True)), rows, rows, notes)


def _load(data: bytes) -> pa.Table:
    import pyarrow.parquet as pq

    metadata = pq.read_metadata(pa.BufferReader(data))
    check_shape(metadata.num_rows, metadata.num_columns)
    groups = range(metadata.num_row_groups)
    check_unpacked_size(sum(metadata.row_group(group).total_byte_size for group in groups))
    flat = [f.name for f in metadata.schema.to_arrow_schema() if not pa.types.is_nested(f.type)]
    # Text stays packed until its full size is known: one long label may fill every row.
    table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=flat).read()
    packed = [
        chunk
        for column in table.columns
        for chunk in column.chunks
        if pa.types.is_dictionary(chunk.type)
    ]
    check_unpacked_size(
        sum(pc.sum(pc.binary_length(c.dictionary).take(c.indices)).as_py() or 0 for c in packed)
    )
    return table


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """A column as numbers or text, or None if it is neither."""
    if column.null_count == len(column):
        return None
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
    if pa.types.is_integer(column.type) or column.type == pa.float64():
        return column
    try:
        text = column.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None
    text.validate(full=True)
    if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
        return text.cast(pa.float64())  # by way of text, a float32 0.1 stays 0.1
    return pc.utf8_capitalize(text) if pa.types.is_boolean(column.type) else text
