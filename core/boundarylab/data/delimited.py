"""Text files: from bytes to rows of cells."""

import csv
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, islice, pairwise, takewhile

import numpy as np
import pyarrow as pa
import pyarrow.csv

from boundarylab.data.cells import HEAD_ROWS, Block, Record, gather, joined, read_head
from boundarylab.data.decoding import to_utf8
from boundarylab.data.limits import MAX_ROWS, check_shape
from boundarylab.data.quoting import standardized
from boundarylab.data.separator import find_separator
from boundarylab.data.splitting import lines_of, split_leniently
from boundarylab.errors import InputError
from boundarylab.wording import counted

PIECE_BYTES = 2**20
LONG_LINE = 2**22
_LINE_END = re.compile(rb"\r\n?|\n")
_SEPARATOR_LINE = re.compile(rb'"?sep=([\t !#-~])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_OTHER_FORMAT = re.compile(
    rb'(?i)\x1f\x8b|(\xef\xbb\xbf)?\s*(<\?xml|<!doctype|<html|%PDF-|\{\\rtf|(\[\s*)?\{\s*"[^"]*"\s*:)'
)


class TextFile:
    """A delimited text file, cut into pieces of whole lines.

    Arrow splits the regular pieces, in parallel. The `csv` module splits the top of the file and
    any piece with a ragged row or a cell that spans lines, which Arrow cannot place by line.
    """

    def __init__(self, data: bytes, encoding: str | None, separator: str | None) -> None:
        if _OTHER_FORMAT.match(data):
            raise InputError(
                "This file is JSON, HTML, XML, PDF, rich text or gzip, not a plain table. "
                "Save it as CSV or xlsx."
            )
        data, self.encoding = to_utf8(data, encoding)
        if b"\r\r\n" in data[: 2**16]:  # what Python's csv module writes on Windows, if let
            data = data.replace(b"\r\r\n", b"\n")
        if stated := _SEPARATOR_LINE.match(data):
            data, separator = data[stated.end() :], separator or stated[1].decode()
        self._cut(data)
        self.separator = separator or find_separator(self._top())
        standard, self.notes = standardized(data, self.separator)
        if standard is not data:
            self._cut(standard)
        # Arrow cannot skip spaces.
        gaps = r"^ |  | $|\t" if self.separator == " " else re.escape(f'{self.separator} "')
        self.is_padded = any(re.search(gaps, line) for line in lines_of(self._top()))
        self.head = read_head(self._records(0))

    def below(self, skipped: int, width: int) -> Block:
        """The rows that follow the first `skipped` of the head."""
        check_shape(min(self.first_lines[-1] - 1, MAX_ROWS), width)
        pieces = range(len(self.cuts) - 1)
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            regular = list(pool.map(lambda piece: self._split_regular(piece, width), pieces))
        resumes = {self.first_lines[piece] for piece in pieces if regular[piece]}
        blocks, line = [], 1
        for piece, block in enumerate(regular):
            if self.first_lines[piece] < line:
                continue
            if block is None:
                records = islice(self._records(piece), 0 if piece else skipped, None)
                block, line = self._split_until(records, resumes, width)
            blocks.append(block)
        rows = joined(blocks)
        if self.separator == " " and 0 < (widest := rows.sizes.max(initial=0)) < width:
            raise InputError(
                f"The header has {width} words, but no row has more than {counted(widest, 'cell')}."
                " Put quotes around names that hold a space, or separate the cells with commas."
            )
        return rows

    def _cut(self, data: bytes) -> None:
        self.data, self.cuts = data, _cuts(data)
        counts = (_count_lines(data, start, end) for start, end in pairwise(self.cuts))
        self.first_lines = list(accumulate(counts, initial=1))  # of each piece, and of none
        check_shape(self.first_lines[-1] - HEAD_ROWS, 0)

    def _top(self) -> bytes:
        return self.data[: min(self.cuts[1], 2 * PIECE_BYTES)]

    def _split_until(
        self, records: Iterator[Record], resumes: set[int], width: int
    ) -> tuple[Block, int]:
        """The records up to the first that opens a regular piece, and the line of that one."""
        stop = self.first_lines[-1]

        def goes_on(record: Record) -> bool:
            nonlocal stop
            if record.line in resumes:
                stop = record.line
            return record.line < stop

        return gather(takewhile(goes_on, records), width), stop

    def _split_regular(self, piece: int, width: int) -> Block | None:
        """The piece, if each of its lines is one row of the right width."""
        if piece == 0 or self.is_padded:
            return None
        start, end = self.cuts[piece : piece + 2]
        names = [str(position) for position in range(width)]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(memoryview(self.data)[start:end]),
                pyarrow.csv.ReadOptions(
                    use_threads=False, block_size=end - start + 1, column_names=names
                ),
                pyarrow.csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()), check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            return None
        lines = np.arange(*self.first_lines[piece : piece + 2])
        if table.num_rows != len(lines) or table.columns[-1][-1].as_py().endswith(("\n", "\r")):
            return None
        return Block(table.columns, lines, np.full(len(lines), width))

    def _records(self, piece: int) -> Iterator[Record]:
        """Every record from the start of a piece to the end of the file."""
        latest = ""

        def lines() -> Iterator[str]:
            nonlocal latest
            for text in lines_of(self.data, self.separator, self.cuts[piece]):
                if len(text) > LONG_LINE:  # refused before it is split into millions of cells
                    check_shape(0, text.count(self.separator) + 1)
                latest = text
                yield text

        skip_spaces = self.is_padded or self.separator == " "
        reader = csv.reader(
            lines(), delimiter=self.separator, skipinitialspace=skip_spaces, strict=True
        )
        first = self.first_lines[piece]
        while (line := first + reader.line_num) < self.first_lines[-1]:
            try:
                cells = next(reader)
            except csv.Error as error:
                # Text after a closing quote is harmless; a quote left open swallows rows.
                if first + reader.line_num > line + 1 or latest.count('"') % 2:
                    raise InputError(
                        f'A quotation mark (") on line {line} is not closed. Close or remove it.'
                    ) from error
                if not (rows := list(split_leniently([latest], self.separator))):
                    raise InputError(
                        f"Line {line} has a cell of over {csv.field_size_limit():,} characters. "
                        "Check the separator, or shorten the cell."
                    ) from error
                cells = rows[0]
            yield Record(line, cells)


def _cuts(data: bytes) -> list[int]:
    """Where the pieces start, and where the last ends. The first holds the head and little more."""
    head_ends = [end.end() for end in islice(_LINE_END.finditer(data), HEAD_ROWS)]
    cuts = [0, head_ends[-1] if len(head_ends) == HEAD_ROWS else len(data)]
    while cuts[-1] < len(data):
        end = _LINE_END.search(data, cuts[-1] + PIECE_BYTES)
        cuts.append(end.end() if end else len(data))
    return cuts


def _count_lines(data: bytes, start: int, end: int) -> int:
    codes = np.frombuffer(data, np.uint8)[start:end]
    ends = codes == ord("\n")
    if data.find(b"\r", start, end) >= 0:
        returns = codes == ord("\r")
        returns[:-1] &= ~ends[1:]
        ends |= returns
    return int(np.count_nonzero(ends[:-1])) + (end > start)
