"""From UTF-8 to lines, and from lines to rows, for trying out ways to read a file."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress


def lines_of(data: bytes, separator: str | None = None, start: int = 0) -> Iterator[str]:
    """In a table aligned with spaces, tabs and the margins are only more spacing."""
    stream = io.BytesIO(data)
    stream.seek(start)
    lines = io.TextIOWrapper(stream, encoding="utf-8", errors="ignore")
    if separator != " ":
        return lines
    return (line.replace("\t", " ").strip() + "\n" for line in lines)


def split_leniently(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """As many rows as can be split, forgiving misplaced quotes."""
    with suppress(csv.Error):
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)
