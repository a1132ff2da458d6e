"""Text files: from bytes to rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from boundarylab.data.cells import HEAD_ROWS, Block, Record, gather
from boundarylab.data.limits import MAX_ROWS, check_shape
from boundarylab.data.numerals import is_number
from boundarylab.errors import InputError

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, little-endian, unmarked",
    "utf-16-be": "UTF-16, big-endian, unmarked",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
}
# Where two split a file equally well, the earlier is taken.
SEPARATORS = {"\t": "Tab", ";": "Semicolon", "|": "Bar", ",": "Comma", " ": "Spaces"}

HEAD_BYTES = 2**20
_SEPARATOR_LINE = re.compile(rb'"?sep=([\t -~])"?[,;\t]*\n', re.IGNORECASE)


class TextFile:
    """A delimited text file, split by Arrow where it is regular and by `csv` where it is not."""

    def __init__(self, data: bytes, encoding: str | None, separator: str | None) -> None:
        data, self.encoding = _to_utf8(data, encoding)
        if b"\r" in data:
            data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if stated := _SEPARATOR_LINE.match(data):
            data, separator = data[stated.end() - 1 :], separator or stated[1].decode()
        self.data = data
        self.line_count = data.count(b"\n") + (not data.endswith(b"\n"))
        check_shape(self.line_count - HEAD_ROWS, 0)
        self.separator = separator or _find_separator(data[:HEAD_BYTES])
        self.head = list(islice(self._records(), HEAD_ROWS))

    def below(self, skipped: int, width: int) -> Block:
        """The rows that follow the first `skipped` of the head."""
        check_shape(min(self.line_count, MAX_ROWS), width)
        if len(self.head) == HEAD_ROWS > skipped and not self._is_padded():
            with suppress(pa.ArrowInvalid):
                block = self._split_regular(self.head[skipped].line, width)
                if len(block.lines) == len(block.columns[0]):  # no cell spans lines
                    return block
        return gather(islice(self._records(), skipped, None), width)

    def _is_padded(self) -> bool:
        """Arrow cannot skip the spaces that align columns or come before a quote."""
        if self.separator == " ":
            return any(gap in self.data for gap in (b"  ", b"\n ", b" \n", b"\t"))
        return b'"' in self.data and f'{self.separator} "'.encode() in self.data

    def _split_regular(self, first_line: int, width: int) -> Block:
        names = [str(position) for position in range(width)]
        table = pyarrow.csv.read_csv(
            pa.BufferReader(self.data),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows=first_line - 1, block_size=2**22),
            pyarrow.csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
        lines = np.arange(first_line, self.line_count + 1)
        return Block(table.columns, lines, np.full(len(lines), width))

    def _records(self) -> Iterator[Record]:
        latest = ""

        def lines() -> Iterator[str]:
            nonlocal latest
            for text in _lines(self.data, self.separator):
                latest = text
                yield text

        skip_spaces = self.separator == " " or self._is_padded()
        reader = csv.reader(
            lines(), delimiter=self.separator, skipinitialspace=skip_spaces, strict=True
        )
        while reader.line_num < self.line_count and self.data:
            line = reader.line_num + 1
            try:
                yield Record(line, next(reader))
            except csv.Error as error:
                # Text after a closing quote is harmless; a quote left open swallows rows.
                if reader.line_num > line or latest.count('"') % 2:
                    raise InputError(
                        f'A quotation mark (") on line {line} is not closed. Close or remove it.'
                    ) from error
                if len(latest) > csv.field_size_limit():
                    raise InputError(
                        f"Line {line} has a cell of over {csv.field_size_limit():,} characters. "
                        "Check the separator, or shorten the cell."
                    ) from error
                yield Record(line, _split([latest], self.separator)[0])


def _to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    if encoding is None:
        import chardet

        found = chardet.detect(
            data, include_encodings=[*ENCODINGS, "utf-8-sig"], compat_names=False
        )["encoding"]
        if found is None:
            raise InputError(
                "This file is not a table in a known format. Save it as CSV, xlsx or Parquet."
            )
        encoding = found.lower().removesuffix("-sig")
    try:
        if encoding == "utf-8" and data.isascii():
            return data, encoding
        return data.decode(encoding).removeprefix("\ufeff").encode(), encoding
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"The file cannot be read as {ENCODINGS.get(encoding, encoding)} text. "
            "Choose another encoding, or save it as CSV UTF-8."
        ) from error


def _lines(data: bytes, separator: str) -> Iterator[str]:
    lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", errors="ignore", newline="\n")
    if separator == " ":
        return (line.replace("\t", " ").strip() + "\n" for line in lines)
    return lines


def _split(lines: list[str], separator: str) -> list[list[str]]:
    """As many rows as can be split, forgiving misplaced quotes."""
    rows = []
    with suppress(csv.Error):
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            rows.append(row)
    return rows


def _find_separator(head: bytes) -> str:
    """The separator that gives rows of one width, and leaves the fewest others inside cells."""
    lines = [line.strip() for line in islice(_lines(head, ","), HEAD_ROWS) if line.strip()]
    if lines[1:] and not is_number(lines[0]) and all(map(is_number, lines[1:])):
        return "," if "," in lines[0] else ";" if b"," in head else ","

    def fit(separator: str) -> float:
        rows = _split(list(islice(_lines(head, separator), HEAD_ROWS)), separator)
        rows = [row for row in rows if any(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1).most_common(1)
        if not widths or (separator == " " and 2 * widths[0][1] <= len(rows)):
            return 0
        width, even = widths[0]
        cells = [cell for row in rows if len(row) == width for cell in row[:20]]
        uncut = sum(bool(re.search("[\t;|,]", cell)) and not is_number(cell) for cell in cells)
        return even / len(rows) + 1 - uncut / len(cells) - (0.25 if separator == " " else 0)

    fits = {separator: fit(separator) for separator in SEPARATORS}
    return max(fits, key=fits.__getitem__) if any(fits.values()) else ","
