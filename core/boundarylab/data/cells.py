"""Cells that are split but not yet understood: what the formats hand to the rest of the reader."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from boundarylab.data.labels import SPACES
from boundarylab.data.limits import MAX_COLUMNS, check_shape

HEAD_ROWS = 300  # the header and the separator are sought among this many rows
BATCH_CELLS = 200_000


class Record(NamedTuple):
    line: int  # where it starts, from 1
    cells: list[str]


@dataclass(frozen=True)
class Block:
    """Every row below the header, blank ones too, cut or padded to one width."""

    columns: list[pa.ChunkedArray]
    lines: np.ndarray
    sizes: np.ndarray  # how many cells each row had, apart from empty ones past the width


@dataclass(frozen=True)
class Cells:
    """The named columns of a table, with only its data rows."""

    columns: dict[str, pa.ChunkedArray]
    rows: np.ndarray  # counted from 1 below the header
    lines: np.ndarray  # counted from 1 at the top of the file
    notes: list[str]


def filled_width(cells: list[str]) -> int:
    """The number of cells up to the last that is not empty."""
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip(SPACES)), 0)


def read_head(records: Iterable[Record]) -> list[Record]:
    head = []
    for record in islice(records, HEAD_ROWS):
        check_shape(0, filled_width(record.cells))
        head.append(Record(record.line, record.cells[:MAX_COLUMNS]))
    return head


def joined(blocks: list[Block]) -> Block:
    columns = [
        pa.chunked_array([chunk for part in parts for chunk in part.chunks], pa.string())
        for parts in zip(*(block.columns for block in blocks), strict=True)
    ]
    lines = np.concatenate([block.lines for block in blocks])
    return Block(columns, lines, np.concatenate([block.sizes for block in blocks]))


def gather(records: Iterable[Record], width: int) -> Block:
    """Packs records a batch at a time, so that Python never holds all of their cells."""
    records = iter(records)
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    lines: list[int] = []
    sizes: list[int] = []
    while batch := list(islice(records, BATCH_CELLS // width)):
        flat: list[str] = []
        for line, cells in batch:
            lines.append(line)
            sizes.append(len(cells) if len(cells) <= width else max(width, filled_width(cells)))
            flat += cells if len(cells) == width else (cells + [""] * width)[:width]
        for position, column in enumerate(chunks):
            column.append(pa.array(flat[position::width], pa.string()))
    columns = [pa.chunked_array(column, pa.string()) for column in chunks]
    return Block(columns, np.array(lines, dtype=np.int64), np.array(sizes, dtype=np.int64))
