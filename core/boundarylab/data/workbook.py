"""Excel workbooks: from bytes to rows of cells."""

import datetime
import io
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import pyarrow as pa

from boundarylab.data.cells import HEAD_ROWS, Block, Record, gather
from boundarylab.data.limits import check_unpacked_size
from boundarylab.data.numerals import decimal_shown, normalized
from boundarylab.data.wording import named, quoted
from boundarylab.errors import InputError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

ZIP_START = b"PK\x03\x04"
XLS_START = b"\xd0\xcf\x11\xe0"


class Worksheet:
    """One sheet of a workbook: the one asked for, or else the first that holds a table."""

    def __init__(self, data: bytes, name: str | None, decimal: str | None) -> None:
        self.sheet, self.names = _open(data, name)
        # Cells that Excel holds as numbers are spelled like those that it holds as text.
        rows = islice(self.sheet.iter_rows(), HEAD_ROWS) if self.sheet.height else []
        texts = [cell for row in rows for cell in row if isinstance(cell, str)]
        self.decimal = decimal or decimal_shown(normalized(pa.array(texts, pa.string()))) or "."
        self.head = list(islice(self._records(), HEAD_ROWS))

    def below(self, skipped: int, width: int) -> Block:
        """The rows that follow the first `skipped` of the head."""
        return gather(islice(self._records(), skipped, None), width)

    def _records(self) -> Iterator[Record]:
        rows = self.sheet.iter_rows(preserve_errors=True) if self.sheet.height else []
        for line, row in enumerate(rows, start=1):
            yield Record(line, [self._text(cell) for cell in row])

    def _text(self, cell: object) -> str:
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", self.decimal)
        if isinstance(cell, bool):
            return str(cell).upper()
        if isinstance(cell, str | int | datetime.date | datetime.time | datetime.timedelta):
            return str(cell)
        return "#N/A"


def _open(data: bytes, name: str | None) -> tuple["CalamineSheet", tuple[str, ...]]:
    import python_calamine as calamine

    try:
        if data.startswith(ZIP_START):
            _check_archive(zipfile.ZipFile(io.BytesIO(data)))
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        if name is not None and name not in names:
            raise InputError(f"There is no sheet {quoted(name)}. Choose from {named(names)}.")
        visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
        best = None
        for candidate in [name] if name is not None else visible:
            sheet = book.get_sheet_by_name(candidate, load_merged_cells=False)
            if best is None or sheet.height * sheet.width > best.height * best.width:
                best = sheet
            if best.height >= 10 and best.width >= 2:
                break
    except calamine.PasswordError as error:
        raise InputError("The workbook has a password. Save a copy without one.") from error
    except (
        calamine.CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
    ) as error:
        raise InputError("The workbook is damaged. Save it again, as xlsx or CSV.") from error
    if best is None:
        raise InputError("The workbook has no visible sheet of cells. Put the data on one.")
    return best, names


def _check_archive(archive: zipfile.ZipFile) -> None:
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError(
            "This is an archive or a document, not an xlsx workbook. Unpack it, or save the "
            "table as xlsx or CSV."
        )
    check_unpacked_size(sum(member.file_size for member in archive.infolist()))
