"""Where a table starts: which of a file's first rows are titles, names, units and data."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import median_high

from boundarylab.data.cells import Record, filled_width
from boundarylab.data.labels import trimmed
from boundarylab.data.numerals import FRACTION, is_marker, is_number
from boundarylab.errors import InputError
from boundarylab.wording import counted, on_lines

# Code fences and the rules of tables drawn in text count as blank rows.
RULE = r"```\w*|[:+]?[-=]{3,}[-=:+]*"
_LEADS_A_NOTE = re.compile(r"#.+|//.*|.*[:=]", re.DOTALL)
_COMPARED_COLUMNS = 100  # at each side of a wide table
MOST_UNIT_ROWS = 3
LONGEST_FALSE_START = 3  # rows of export notes that may look like data

Row = list[str]


@dataclass(frozen=True)
class Header:
    names: Row  # one for every column, "" where the file gives none
    line: int  # 0 if the file has no header
    skipped: int  # records above row 1
    units: int  # records below the header that describe the columns
    notes: list[str]


class _Profile:
    """What the data rows look like, judged from the later rows of the head."""

    def __init__(self, rows: list[Row]) -> None:
        rows = [row for row in rows if any(row)]
        wide = [row for row in rows if _filled(row) > 1] or rows
        later = wide[len(wide) // 3 or len(wide) > 1 :]
        fuller = list(takewhile(lambda row: _filled(row) > _filled(wide[0]), reversed(wide)))
        if len(fuller) > 3 and 2 * len(fuller) < len(wide):  # a short table below long notes
            later = fuller[:-1]
        self.filled = median_high(map(_filled, later))
        self.width = Counter(map(len, later)).most_common(1)[0][0]
        distinct_rows = set(map(tuple, rows))  # a repeated header must not look like data
        self.numeric: list[int] = []
        self.labels: dict[int, Counter[str]] = {}
        for at in range(self.width):
            if at >= _COMPARED_COLUMNS and at < self.width - _COMPARED_COLUMNS:
                continue
            cells = [row[at] for row in later if at < len(row) and not is_marker(row[at])]
            if 2 * sum(map(_is_quantity, cells)) > len(cells):
                self.numeric.append(at)
            elif cells:
                self.labels[at] = Counter(row[at] for row in distinct_rows if at < len(row))

    def spans(self, row: Row) -> bool:
        """Whether the row is more than a title. The header of an index and one column is."""
        is_beside_index = len(row) == self.width == 2 and not row[0]
        return _filled(row) > min(1, self.filled - 1) or is_beside_index

    def measures(self, row: Row) -> Row:
        """The row's cells in the numeric columns, unless missing."""
        return [row[at] for at in self.numeric if at < len(row) and not is_marker(row[at])]

    def known_labels(self, row: Row) -> int:
        """How many of the row's cells occur again in their columns of text."""
        cells = ((row[at], seen) for at, seen in self.labels.items() if at < len(row))
        return sum(seen[cell] > 1 for cell, seen in cells if not is_marker(cell))

    def describes(self, row: Row) -> bool:
        """Whether the row has words where the data has numbers, and none of the data's labels."""
        measures = self.measures(row)
        has_values = any(_is_quantity(cell.lstrip("<>~ (").rstrip(")")) for cell in measures)
        return bool(measures) and not has_values and not self.known_labels(row)

    def is_data(self, row: Row) -> bool:
        measures, known = self.measures(row), self.known_labels(row)
        if not self.numeric:
            return 2 * known > len(self.labels)
        if not all(map(_is_quantity, measures)):
            return bool(known) and any(map(_is_quantity, measures))
        return bool(known) or not self._has_numbers_as_names(row)

    def _has_numbers_as_names(self, row: Row) -> bool:
        """Positions, years and wavelengths run in order, beside a name for the labels."""
        measures = self.measures(row)
        if not all(re.fullmatch(r"\d+([.,]\d+)?", cell) for cell in measures):
            return False
        numbers = [float(cell.replace(",", ".")) for cell in measures]
        positions = [str(position) for position in range(len(measures) + 1)]
        if measures == positions[:-1] and (len(measures) > 2 or not row[0]):
            return True
        is_series = (
            (len(measures) > 1 and measures in (positions[:-1], positions[1:]))
            or all(re.fullmatch(r"(19|20)\d\d", cell) for cell in measures)
            or (len(numbers) > 2 and len({round(b - a, 6) for a, b in pairwise(numbers)}) == 1)
            or (len(numbers) > 6 and sorted(set(numbers)) in (numbers, numbers[::-1]))
        )
        has_classes = any(2 * len(seen) <= seen.total() + 1 for seen in self.labels.values())
        return is_series and has_classes


def find_header(head: list[Record], line: int | None) -> Header:
    """The header among the first records of a file. `line` says where it is, if that is known."""
    rows = [_tidy(record.cells) for record in head]
    if not any(map(any, rows)):
        raise InputError("The file is empty. It needs a row of column names and rows of data.")
    start = _position(head, rows, line) if line else 0
    profile = _Profile(rows[start:])
    if not line:
        start = _first_row(rows, profile, seek_names=line is None)
    notes = []
    if above := _lines_with_text(head, rows, range(start)):
        notes.append(f"Text above the table was skipped: {above}.")
    is_alone = not any(map(any, rows[start + 1 :]))
    if line == 0 or (line is None and not is_alone and profile.is_data(rows[start])):
        if line is None:
            notes.append(
                f"Line {head[start].line} looks like data, so the columns were numbered. "
                "If it holds their names, set it as the header row."
            )
        return Header([""] * profile.width, 0, start, 0, notes)

    names = _aligned(head[start].line, rows[start], rows[start + 1 :], profile.width)
    units = _units(rows[start + 1 : -1], profile)
    if below := _lines_with_text(head, rows, range(start + 1, start + 1 + units)):
        notes.append(f"Units or descriptions below the header were skipped: {below}.")
    return Header(names, head[start].line, start + 1, units, notes)


def _lines_with_text(head: list[Record], rows: list[Row], positions: range) -> str:
    lines = [head[at].line for at in positions if rows[at]]
    return on_lines(lines) if lines else ""


def _tidy(cells: Row) -> Row:
    row = [trimmed(cell) for cell in cells]
    return row if any(cell and not re.fullmatch(RULE, cell) for cell in row) else []


def _is_quantity(cell: str) -> bool:
    """A number, perhaps with a unit after a space."""
    number, _, unit = cell.rpartition(" ")
    return is_number(cell) or (is_number(number) and len(unit) <= 4)


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _position(head: list[Record], rows: list[Row], line: int) -> int:
    for position, record in enumerate(head):
        if record.line == line and rows[position]:
            return position
    raise InputError(
        f"Line {line} holds no column names. Choose a header row that is not empty, among lines "
        f"1 to {head[-1].line}, or 0 for none."
    )


def _first_row(rows: list[Row], profile: _Profile, seek_names: bool) -> int:
    """The first row that spans the table, unless a better row of names follows it."""
    spanning = [at for at, row in enumerate(rows) if profile.spans(row)]
    first, data_rows = spanning[0], 0
    for at in spanning[1:-1] if seek_names else []:
        if _is_better_header(rows[at], rows[first], profile, not rows[at - 1], data_rows > 0):
            first, data_rows = at, 0
        elif _filled(rows[at]) >= profile.filled and not _LEADS_A_NOTE.fullmatch(rows[at][0]):
            data_rows += 1
            if data_rows > LONGEST_FALSE_START:
                break
    return first


def _is_better_header(
    row: Row, earlier: Row, profile: _Profile, after_gap: bool, after_data: bool
) -> bool:
    """Whether `row` names the columns, and `earlier` was a note or a row of group names."""
    is_note = bool(_LEADS_A_NOTE.fullmatch(earlier[0]))
    if profile.numeric:
        is_names = profile.describes(row) or (
            _filled(row) > _filled(earlier) + 1 and not profile.is_data(row)
        )
    else:
        is_narrow = _filled(earlier) + (not earlier[0]) < profile.filled
        is_names = (is_narrow or is_note) and not profile.known_labels(row)
    if not is_names or row == earlier:
        return False
    gain = len(set(row) - {""}) - len(set(earlier) - {""})
    is_as_good = gain >= 0 or _filled(row) >= profile.filled
    if after_gap:
        return is_as_good
    return not after_data and (gain > 0 or (is_as_good and (is_note or profile.is_data(earlier))))


def _units(rows: list[Row], profile: _Profile) -> int:
    """How many of these rows, which follow the header, are rules or describe its columns."""
    for at, row in enumerate(rows[:MOST_UNIT_ROWS]):
        if "".join(row).strip("-–—:[]()") and not profile.describes(row):
            return at
    return len(rows[:MOST_UNIT_ROWS])


def _aligned(line: int, names: Row, data: list[Row], width: int) -> Row:
    """The names, moved over their columns and padded to the table's width."""
    if names[0] == "#" and len(names) == width + 1:  # NumPy writes "# x y"
        names = names[1:]
    full = [row for row in data if len(row) == width]
    has_row_names = len({row[0] for row in full}) == len(full) and any(row[-1] for row in full)
    is_measured = 2 * sum(bool(re.fullmatch(FRACTION, row[0])) for row in full) > len(full)
    if len(names) == width - 1 and has_row_names and not is_measured:  # R's have no heading
        return ["", *names]
    if 2 * sum(any(row[len(names) :]) for row in full) > len(full):
        raise InputError(
            f"The header on line {line} has {counted(len(names), 'name')}, but the rows below it "
            f"have {width} cells. Name every column, put quotes around cells that hold the "
            "separator (such as 1,5), or choose another separator or header row."
        )
    names = names[: max(width, filled_width(names))]
    return names + [""] * (width - len(names))
