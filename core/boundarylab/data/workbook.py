"""Excel workbooks: from bytes to rows of cells."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING
from xml.etree import ElementTree

import pyarrow as pa

from boundarylab.data.cells import HEAD_ROWS, Block, Record, gather, read_head
from boundarylab.data.limits import MAX_SHEET_CELLS, check_shape, check_unpacked_size
from boundarylab.data.numerals import AMBIGUOUS, count, decimal_shown, matches, normalized
from boundarylab.errors import InputError
from boundarylab.wording import named, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

ZIP_START = b"PK\x03\x04"
XLS_START = b"\xd0\xcf\x11\xe0"
COVER_ROWS = 10  # a shorter sheet may be a cover page


_CELL_WITH_VALUE = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,9})"[^>/]*><[^/]')
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    KeyError,
    SyntaxError,
)


class Worksheet:
    """One sheet of a workbook: the one asked for, or else the first that holds a table."""

    def __init__(self, data: bytes, name: str | None, decimal: str | None) -> None:
        self.sheet, self.names = _open(data, name)
        self.decimal = decimal or self._decimal_of_text()
        self.head = read_head(self._records())

    def _decimal_of_text(self) -> str | None:
        """The mark in numbers that were saved as text, or None if they leave it in doubt."""
        cells = [cell for row in islice(self._rows(), HEAD_ROWS) for cell in row]
        texts = normalized(pa.array([c for c in cells if isinstance(c, str)], pa.string()))
        return decimal_shown(texts) or (None if count(matches(texts, AMBIGUOUS)) else ".")

    def below(self, skipped: int, width: int) -> Block:
        """The rows that follow the first `skipped` of the head."""
        return gather(islice(self._records(), skipped, None), width)

    def _rows(self) -> Iterable[list]:
        return self.sheet.iter_rows(preserve_errors=True) if self.sheet.height else ()

    def _records(self) -> Iterator[Record]:
        for line, row in enumerate(self._rows(), start=1):
            yield Record(line, [self._text(cell) for cell in row])

    def _text(self, cell: object) -> str:
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", self.decimal or ".")
        if isinstance(cell, bool):
            return str(cell).upper()
        if isinstance(cell, str | int | datetime.date | datetime.time | datetime.timedelta):
            return str(cell)
        return "#N/A"


def _open(data: bytes, name: str | None) -> tuple["CalamineSheet", tuple[str, ...]]:
    import python_calamine as calamine

    try:
        archive = _checked_archive(data) if data.startswith(ZIP_START) else None
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        if name is not None and name not in names:
            raise InputError(f"There is no sheet {quoted(name)}. Choose from {named(names)}.")
        visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
        best = None
        for candidate in visible if name is None else [name]:
            if archive:
                _check_span(archive, candidate)
            sheet = book.get_sheet_by_name(candidate, load_merged_cells=False)
            if best is None or sheet.height * sheet.width > best.height * best.width:
                best = sheet
            if best.height >= COVER_ROWS and best.width > 1:
                break
    except InputError:
        raise
    except calamine.PasswordError as error:
        raise InputError("The workbook has a password. Save a copy without one.") from error
    except (calamine.CalamineError, *_DAMAGE) as error:
        raise InputError("The workbook is damaged. Save it again, as xlsx or CSV.") from error
    if best is None:
        raise InputError("The workbook has no visible sheet of cells. Put the data on one.")
    return best, names


def _checked_archive(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError(
            "This is an archive or a document, not an xlsx workbook. Unpack it, or save the "
            "table as xlsx or CSV."
        )
    check_unpacked_size(sum(member.file_size for member in archive.infolist()))
    return archive


def _check_span(archive: zipfile.ZipFile, name: str) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell could take gigabytes."""
    letters: set[bytes] = set()
    rows = 0
    with archive.open(_part_of(archive, name)) as xml:
        text = b""
        while more := xml.read(2**20):
            text = text[-1000:] + more
            if cells := _CELL_WITH_VALUE.findall(text):
                columns, lines = zip(*cells, strict=True)
                letters.update(columns)
                rows = max(rows, *map(int, set(lines)))
                check_shape(rows, max(map(_column_number, letters)), MAX_SHEET_CELLS)


def _part_of(archive: zipfile.ZipFile, name: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    link = {v for s in sheets if s.get("name") == name for k, v in s.items() if k.endswith("}id")}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = "".join(part.get("Target", "") for part in links if part.get("Id") in link)
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def _column_number(letters: bytes) -> int:
    return sum(26**place * (letter - 64) for place, letter in enumerate(reversed(letters)))
