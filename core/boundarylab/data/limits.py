"""How much data is accepted. Each limit is checked before the memory for it is taken."""

from boundarylab.errors import InputError

MEGABYTE = 2**20
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
# About the most that a text file of MAX_FILE_BYTES can fill; sparse and packed files claim more.
MAX_CELLS = 100_000_000
MAX_SHEET_CELLS = 20_000_000
MAX_CLASSES = 50
MAX_LEVELS = 1_000


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"The file is larger than the limit of {MAX_FILE_BYTES // MEGABYTE} MB. "
            "Save fewer rows or columns."
        )


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB. "
            "Save fewer rows or columns."
        )


def check_shape(rows: int, columns: int, max_cells: int = MAX_CELLS) -> None:
    if rows > MAX_ROWS:
        raise InputError(
            f"The table has more than the limit of {MAX_ROWS:,} rows. Save a sample of them."
        )
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Save only the columns that you need."
        )
    if rows * columns > max_cells:
        raise InputError(
            f"The table spans {rows:,} rows by {columns:,} columns, and the limit is "
            f"{max_cells:,} cells. Save fewer rows or columns."
        )
