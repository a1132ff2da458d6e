"""Where a table starts: which of a file's first rows are titles, names, units and data."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_high

from boundarylab.data.cells import Record, filled_width
from boundarylab.data.labels import trimmed
from boundarylab.data.limits import check_shape
from boundarylab.data.numerals import is_marker, is_number
from boundarylab.data.wording import on_lines, quoted
from boundarylab.errors import InputError

# Code fences and the rules of tables drawn in text count as blank rows.
RULE = r"```\w*|[:+]?[-=]{3,}[-=:+]*"
_LEADS_A_NOTE = re.compile(r"#.+|//.*|.*[:=]", re.DOTALL)
_COMPARED_COLUMNS = 100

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
        self.filled = median_high(map(_filled, later))
        self.width = Counter(map(len, later)).most_common(1)[0][0]
        self.numeric: list[int] = []
        self.labels: dict[int, Counter[str]] = {}
        for at in range(self.width):
            if at >= _COMPARED_COLUMNS and at < self.width - _COMPARED_COLUMNS:
                continue
            cells = [row[at] for row in later if at < len(row) and not is_marker(row[at])]
            if 2 * sum(map(is_number, cells)) > len(cells):
                self.numeric.append(at)
            elif cells:
                distinct_rows = {tuple(row) for row in rows if at < len(row)}
                self.labels[at] = Counter(row[at] for row in distinct_rows)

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
        has_values = any(re.match(r"\W*\d(?!/)", cell) for cell in measures)
        return bool(measures) and not has_values and not self.known_labels(row)

    def is_data(self, row: Row) -> bool:
        measures, known = self.measures(row), self.known_labels(row)
        if not self.numeric:
            return 2 * known > len(self.labels)
        if not all(map(is_number, measures)):
            return bool(known) and any(map(is_number, measures))
        return bool(known) or not self._has_numbers_as_names(row)

    def _has_numbers_as_names(self, row: Row) -> bool:
        """Years, wavelengths or 0, 1, 2 rise from left to right, beside a name for the labels."""
        measures = self.measures(row)
        counting = [str(number) for number in range(len(measures))]
        if len(measures) > 2 and measures == counting:
            return True
        if not all(re.fullmatch(r"\d+(\.\d+)?", cell) for cell in measures):
            return False
        numbers = [float(cell) for cell in measures]
        is_ordered = sorted(set(numbers)) in (numbers, numbers[::-1])
        has_classes = any(2 * len(seen) <= seen.total() + 1 for seen in self.labels.values())
        return (is_ordered and has_classes) or (not row[0] and measures == counting)


def find_header(head: list[Record], line: int | None) -> Header:
    """The header among the first records of a file. `line` says where it is, if that is known."""
    check_shape(0, max((filled_width(record.cells) for record in head), default=0))
    rows = [_tidy(record.cells) for record in head]
    if not any(map(any, rows)):
        raise InputError("The file is empty. It needs a row of column names and rows of data.")
    start = _position(head, rows, line) if line else 0
    profile = _Profile(rows[start:])
    if not line:
        start = _first_row(rows, profile, seek_names=line is None)
    notes = []
    if above := [record.line for record, row in zip(head, rows[:start], strict=False) if any(row)]:
        notes.append(f"Text above the table was skipped: {on_lines(above)}.")
    is_alone = not any(map(any, rows[start + 1 :]))
    if line == 0 or (line is None and not is_alone and profile.is_data(rows[start])):
        if line is None:
            notes.append(
                f"Line {head[start].line} looks like data, so the columns were numbered. "
                "If it holds their names, set it as the header row."
            )
        return Header([""] * profile.width, 0, start, 0, notes)

    names = _aligned(rows[start], [row for row in rows[start + 1 :] if any(row)], profile.width)
    units = 0
    for record, row in zip(head[start + 1 : start + 3], rows[start + 1 : -1], strict=False):
        if not profile.describes(row) or _filled(row) == 1 < len(profile.numeric):
            break
        units += 1
        notes.append(
            f"Line {record.line} was skipped, since it holds units or descriptions such as "
            f"{quoted(profile.measures(row)[0])}."
        )
    return Header(names, head[start].line, start + 1, units, notes)


def _tidy(cells: Row) -> Row:
    row = [trimmed(cell) for cell in cells]
    return row if any(cell and not re.fullmatch(RULE, cell) for cell in row) else []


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
    spanning = [
        at for at, row in enumerate(rows) if _filled(row) > min(1, profile.filled - 1)
    ]  # fmt: skip
    first, data_rows = spanning[0], 0
    for at in spanning[1:] if seek_names else []:
        row, best = rows[at], rows[first]
        gain = len(set(row) - {""}) - len(set(best) - {""})
        follows_gap = not rows[at - 1]
        if profile.numeric:
            is_names = profile.describes(row)
        else:
            is_names = not profile.known_labels(row) and _filled(best) < profile.filled - (
                not best[0]
            )
        if is_names and row != best and at != spanning[-1]:
            is_note = bool(_LEADS_A_NOTE.fullmatch(best[0])) or profile.is_data(best)
            is_as_good = gain >= 0 or _filled(row) >= profile.filled
            if (gain > 0 and not data_rows) or (
                is_as_good and (follows_gap or (is_note and not data_rows))
            ):
                first, data_rows = at, 0
        elif _filled(row) >= profile.filled and not _LEADS_A_NOTE.fullmatch(row[0]):
            data_rows += 1
            if data_rows > 3:
                break
    return first


def _aligned(names: Row, data: list[Row], width: int) -> Row:
    """The names, moved over their columns and padded to the table's width."""
    if names[0] == "#" and len(names) == width + 1:  # NumPy writes "# x y"
        names = names[1:]
    names = (
        [names[0].removeprefix("# "), *names[1:]]
        if names[0][:2] == "# " and not re.match("# of ", names[0])
        else names
    )
    full = [row for row in data if len(row) == width]
    has_row_names = len({row[0] for row in full}) == len(full) and any(row[-1] for row in full)
    if len(names) == width - 1 and has_row_names:  # R gives its row names no heading
        return ["", *names]
    names = names[: max(width, filled_width(names))]
    return names + [""] * (width - len(names))
