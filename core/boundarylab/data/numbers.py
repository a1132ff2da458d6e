"""Columns of numbers: which columns are, and the value of each cell."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from boundarylab.data import numerals
from boundarylab.data.kinds import GLANCE, are_codes, is_whole
from boundarylab.data.labels import trimmed
from boundarylab.data.numerals import count, matches
from boundarylab.wording import counted, listed, quoted

MOST_ODD = 0.2  # the share of other text that a column of numbers may hold
LARGEST_EXACT = 2**53


@dataclass(frozen=True)
class Style:
    """How the file writes its numbers."""

    decimal: str
    is_given: bool  # by the user or by the format, so that no column can overrule it
    is_shown: bool  # by a number that can be read in only one way


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray | None  # None for a column of text
    notes: list[str] = field(default_factory=list)
    markers: frozenset[str] = frozenset()  # the words that stood for a missing value


def glance_at(cells: pa.ChunkedArray) -> pa.Array:
    """Normalized cells from all along a column."""
    if len(cells) > GLANCE:
        starts = np.linspace(0, len(cells) - GLANCE // 10, 10, dtype=int)
        parts = [chunk for start in starts for chunk in cells.slice(start, GLANCE // 10).chunks]
        cells = pa.chunked_array(parts, cells.type)
    return numerals.normalized(cells.combine_chunks())


def read_numbers(
    name: str, cells: pa.ChunkedArray, lines: np.ndarray, style: Style, insist: bool
) -> Numbers:
    """A column as numbers. Unless told to `insist`, only if that is what it holds."""
    if read := _read_tidy(cells, [], style, insist):
        return read
    glance = glance_at(cells)
    is_marker = matches(glance, numerals.MARKER)
    values = glance.filter(pc.invert(is_marker))
    if not insist and 2 * count(pc.match_substring_regex(values, "^[^A-Za-z]*[0-9]")) < len(values):
        return Numbers(None)
    markers = pc.unique(glance.filter(is_marker)).to_pylist()
    read = _read_tidy(cells, markers, style, insist) if markers and len(values) else None
    return read or _read_untidy(name, cells, lines, style, insist)


def spellings_of(values: np.ndarray, cells: pa.ChunkedArray) -> dict[float, list[str]]:
    """The ways in which each value was typed, shortest first, if the values may be class codes."""
    if not are_codes(values) or not (present := ~np.isnan(values)).any():
        return {}
    encoded = cells.dictionary_encode().combine_chunks()
    value_of = np.full(len(encoded.dictionary), np.nan)
    value_of[encoded.indices.fill_null(0).to_numpy()[present]] = values[present]
    typed = dict(zip(map(trimmed, encoded.dictionary.to_pylist()), value_of.tolist(), strict=True))
    spellings = defaultdict(list)
    for text in sorted(typed, key=lambda text: (len(text), text)):
        if not np.isnan(typed[text]):
            spellings[typed[text]].append(text)
    return dict(spellings)


def _read_tidy(
    cells: pa.ChunkedArray, markers: list[str], style: Style, insist: bool
) -> Numbers | None:
    """A shortcut past the patterns, for a column of bare numbers and these markers."""
    if markers:
        cells = pc.if_else(pc.is_in(cells, pa.array(markers, pa.string())), None, cells)
    values, done = np.empty(len(cells)), 0
    for chunk in cells.chunks:  # one at a time: it gives up early, and needs no second copy
        if (style.decimal == "," or not style.is_shown) and count(pc.match_substring(chunk, ".")):
            return None
        if style.decimal == "," and style.is_shown:
            chunk = pc.replace_substring(chunk, ",", ".")
        try:
            values[done : done + len(chunk)] = chunk.cast(pa.float64())
        except pa.ArrowInvalid:
            return None
        done += len(chunk)
    if np.count_nonzero(np.isfinite(values)) + cells.null_count < len(values):
        return None
    return Numbers(_exact(values, cells, insist), markers=frozenset(markers) - {""})


def _read_untidy(
    name: str, cells: pa.ChunkedArray, lines: np.ndarray, style: Style, insist: bool
) -> Numbers:
    typed = numerals.normalized(cells.fill_null(""))
    is_marker = matches(typed, numerals.MARKER)
    text = pc.if_else(is_marker, None, typed)
    debit = pc.index(matches(text, numerals.DEBIT), True).as_py()
    if debit >= 0:
        text = pc.replace_substring_regex(text, numerals.DEBIT, r"-\1\2\3")
    text, unit = _without_unit(text)
    shown = None if style.is_given else numerals.decimal_shown(text)
    values = numerals.to_floats(text, shown or style.decimal)
    odd = np.flatnonzero(np.isnan(values) & ~is_marker.to_numpy())
    values = np.where(np.isfinite(values), values, np.nan)
    found = values[~np.isnan(values)]

    odd_cells = listed(
        (f"{quoted(typed[row])} on line {lines[row]}" for row in odd), total=len(odd)
    )
    if not insist:
        if len(found) < max(1, len(odd)):
            return Numbers(None)
        if (unit or debit >= 0) and are_codes(found):  # 5 mg, 10 mg are labels, as are 1+, 1-
            return Numbers(None)
        too_odd = len(odd) > max(1, MOST_ODD * (len(found) + len(odd)))
        if too_odd or (len(odd) and are_codes(found)):  # and so are 1, 2 and 3+
            note = f"{quoted(name)} is read as labels, since it holds {odd_cells} among numbers."
            return Numbers(None, [f"{note} Set its type to number if it is a quantity."])
    notes = []
    if len(odd):
        notes.append(
            f"In {quoted(name)}, {counted(len(odd), 'cell')} could not be read as a number and "
            f"counted as missing: {odd_cells}. Correct the file, or set the column's type to text."
        )
    if unit:
        notes.append(f"In {quoted(name)}, the unit {quoted(unit)} was taken off the numbers.")
    if debit >= 0:
        notes.append(
            f"In {quoted(name)}, cells such as {quoted(typed[debit])} on line {lines[debit]} are "
            "read as negative, as in accounts. If they are not, correct the file."
        )
    if not style.is_given and not shown:
        notes += _ambiguity_notes(name, text, values, lines, style)
    markers = frozenset(pc.unique(typed.filter(is_marker)).to_pylist()) - {""}
    exact = _exact(values, pc.if_else(np.isnan(values), None, text), insist)
    return Numbers(None) if exact is None else Numbers(exact, notes, markers)


def _without_unit(text: pa.ChunkedArray) -> tuple[pa.ChunkedArray, str]:
    """Takes off a unit or currency sign that most cells share. Cells with another stay odd."""
    glance = glance_at(text).drop_null()
    parts = pc.extract_regex(glance, numerals.WITH_UNIT).drop_null().to_pylist()
    units = [part["before"] + part["after"] for part in parts]
    unit = max(sorted(set(units)), key=units.count, default="")
    if not unit or 2 * units.count(unit) <= len(glance):
        return text, ""
    sign, before, number, after = pc.extract_regex(text, numerals.WITH_UNIT).flatten()
    has_unit = pc.equal(pc.binary_join_element_wise(before, after, ""), unit).fill_null(False)
    return pc.if_else(has_unit, pc.binary_join_element_wise(sign, number, ""), text), unit


def _ambiguity_notes(
    name: str, text: pa.ChunkedArray, values: np.ndarray, lines: np.ndarray, style: Style
) -> list[str]:
    row = pc.index(matches(text, numerals.AMBIGUOUS), True).as_py()
    if row < 0 or (style.is_shown and style.decimal in text[row].as_py()):
        return []
    other = numerals.OTHER_MARK[style.decimal]
    otherwise = numerals.to_floats(text.slice(row, 1), other)[0]
    return [
        f"In {quoted(name)}, {quoted(text[row])} on line {lines[row]} is read as {values[row]:g}. "
        f"If it means {otherwise:g}, set the decimal mark to {numerals.DECIMALS[other]}."
    ]


def _exact(values: np.ndarray, text: pa.ChunkedArray, insist: bool) -> np.ndarray | None:
    """Whole numbers as integers. None for codes that a number would change, such as 01."""
    if not is_whole(values[:GLANCE]) or not is_whole(values):
        return values
    is_exact = not (np.abs(values) >= LARGEST_EXACT).any()
    if not insist and pc.all(pc.ascii_is_decimal(text)).as_py():
        padded = pc.and_(pc.starts_with(text, "0"), pc.greater(pc.binary_length(text), 1))
        if count(padded) or not is_exact:
            return None
    return values.astype(np.int64) if is_exact and not np.isnan(values).any() else values
