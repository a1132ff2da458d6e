"""A second file, read by the rules of the one that a model was fitted on."""

import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import pyarrow as pa

from boundarylab.data import Reading, Table, read_table
from boundarylab.data.kinds import is_numeric
from boundarylab.data.labels import read_labels, trimmed
from boundarylab.data.numbers import glance_at
from boundarylab.data.numerals import decimal_shown, is_marker
from boundarylab.errors import InputError
from boundarylab.wording import named, quoted


@dataclass(frozen=True, eq=False)
class NewRows:
    cells: pd.DataFrame  # every column, as it was given
    X: pd.DataFrame  # the features, under the first file's names and spellings
    unreadable: pd.DataFrame  # for each feature, where a cell holds something but no number
    reading: Reading = field(default_factory=Reading)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def typed(cls, X: pd.DataFrame) -> "NewRows":
        return cls(X, X, pd.DataFrame(False, X.index, X.columns))


def read_rows(content: bytes, first: Table, features: Sequence[str]) -> NewRows:
    """Columns match by name, whatever their order, case or spacing."""
    options, names, found = _find_columns(content, first.reading, features)
    verbatim: dict[str, Any] = {"types": dict.fromkeys(names, "text"), "keep_as_typed": names}
    text = read_table(io.BytesIO(content), **options, **verbatim)
    numeric = [found[name] for name in features if is_numeric(first.frame[name])]
    blank = {name: _is_blank(text.frame[name]) for name in numeric}
    if text.reading.format == "text" and text.reading.separator == first.reading.separator:
        cells = [pa.chunked_array(pa.array(text.frame[name], pa.string())) for name in names]
        if not any(decimal_shown(glance_at(column)) for column in cells):
            options["decimal"] = first.reading.decimal  # 1,250 means what it meant there
    verbatim["types"] |= {name: "number" for name in numeric if not blank[name].all()}
    verbatim["keep_as_typed"] = [name for name in names if name not in numeric]
    table = read_table(io.BytesIO(content), **options, **verbatim)
    X, unreadable = {}, {}
    for name in features:
        own = table.frame[found[name]]
        if found[name] in numeric:
            X[name] = own.where(~blank[found[name]]).astype(float)
            unreadable[name] = X[name].isna() & ~blank[found[name]]
        else:
            X[name], unreadable[name] = _respelled(own, first.frame[name]), False
    index = pd.Index(table.row_numbers, name="row")
    frames = text.frame, pd.DataFrame(X), pd.DataFrame(unreadable, text.frame.index)
    given, values, faults = (frame.set_axis(index) for frame in frames)
    return NewRows(given, values, faults, table.reading, table.notes)


def match_columns(wanted: Sequence[str], present: Sequence[str]) -> dict[str, str]:
    """The column that stands for each wanted one. An exact name always wins."""
    found = {name: name for name in wanted if name in present}
    for name in (name for name in wanted if name not in found):
        alike = [one for one in present if _key(one) == _key(name) and one not in found.values()]
        if len(alike) > 1:
            raise InputError(
                f"The columns {named(alike)} could each be {quoted(name)}. Rename all but one."
            )
        if alike:
            found[name] = alike[0]
    if missing := [name for name in wanted if name not in found]:
        raise InputError(
            f"The file has no values under {named(missing)}, which the model needs. It has "
            f"{named(present)}. Add or rename the column, or leave the feature out."
        )
    return found


def _key(name: str) -> str:
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", name)).casefold()


def _find_columns(
    content: bytes, first: Reading, features: Sequence[str]
) -> tuple[dict[str, Any], list[str], dict[str, str]]:
    """The first way to read the file that shows all the features, its columns, and theirs."""
    own = read_table(io.BytesIO(content))
    for options in _readings(own.reading, first):
        with suppress(InputError):
            table = read_table(io.BytesIO(content), **options) if options else own
            names = list(table.frame.columns)
            return options, names, match_columns(features, names)
    names = list(own.frame.columns)
    return {}, names, match_columns(features, names)


def _readings(own: Reading, first: Reading) -> Iterator[dict[str, Any]]:
    """A short file says little about how to read it, so the first file's way is tried too."""
    encodings = [own.encoding, first.encoding]
    if all(name and not name.lower().startswith("utf") for name in encodings):
        yield {"encoding": first.encoding}
    yield {}
    for header_row in dict.fromkeys([first.header_row, 1]):
        yield {"separator": first.separator, "header_row": header_row}
    yield from ({"sheet": sheet} for sheet in own.sheets or ())


def _is_blank(cells: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(cells.where(~cells.str.contains(r"\d", na=True)))
    markers = pd.Series([*(is_marker(trimmed(text)) for text in distinct), False])
    return cells.isna() | markers.to_numpy()[codes]


def _respelled(cells: pd.Series, known: pd.Series) -> pd.Series:
    """Each label as the first file spells it, if reading both together would merge them."""
    levels = list(known.dropna().unique())
    others = list(cells[~cells.isin(levels)].dropna().unique())
    together = pa.chunked_array([[*levels, *others]], pa.string())
    merged = read_labels("", together, (), as_typed=False)[0].to_pylist()
    spelling = {level: level for level in levels}
    for text, label in zip(others, merged[len(levels) :], strict=True):
        same = [level for level, its in zip(levels, merged, strict=False) if its == label]
        if len(same) == 1:
            spelling[text] = same[0]
        elif not is_marker(trimmed(text)):
            spelling[text] = trimmed(text)
    return cells.map(spelling).astype("str")
