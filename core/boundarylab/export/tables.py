"""Small tables as HTML, for the pages and the report. All text is escaped here."""

from html import escape
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.digits import plain
from boundarylab.evaluation.scores import ClassScores
from boundarylab.export.summary import percent
from boundarylab.figures.names import shortened
from boundarylab.figures.style import confusion_tint

MOST_ROWS, MOST_COLUMNS = 200, 52
_LONGEST_LINE = 24  # characters; a longer text may wrap, so that the numbers stay in view


def cell_text(value: Any, digits: int = 4) -> str:
    if isinstance(value, bool | np.bool_) or not isinstance(value, Real):
        return "" if value is None else str(value)
    return str(value) if isinstance(value, Integral) else plain(float(value), digits)


def table_html(frame: pd.DataFrame, digits: int = 4) -> str:
    """NaN reads "undefined". A table too large to read is cut, and says so."""
    shown = frame.iloc[:MOST_ROWS, :MOST_COLUMNS]
    rows = [
        [_cell("td", cell_text(value, digits)) for value in row]
        for row in shown.itertuples(index=False)
    ]
    table = _table(shown.index.name or "", shown.columns, shown.index, rows)
    if shown.shape != frame.shape:
        table += "<p class='bl-small'>The first {:,} × {:,} of {:,} × {:,} cells.</p>".format(
            *shown.shape, *frame.shape
        )
    return table


def confusion_html(scores: ClassScores) -> str:
    """True classes as rows, with recall beside and precision below."""

    def margin(share: float) -> str:
        return f"<td class='bl-margin'>{percent(share)}</td>"

    rows = []
    for true, counts in enumerate(scores.confusion):
        cells = []
        for said, count in enumerate(counts):
            depth = 0.5 * (count / max(counts.sum(), 1)) ** 0.5
            tint = confusion_tint(true, said, depth)
            cells.append(f"<td class='bl-count' style='background:{tint}'>{count}</td>")
        rows.append([*cells, margin(scores.recall[true])])
    rows.append([*map(margin, scores.precision), "<td></td>"])
    labels = list(scores.classes)
    corner = "true ↓  predicted →"
    return _table(corner, [*labels, "recall"], [*labels, "precision"], rows, "bl-confusion")


def _cell(tag: str, content: object, attributes: str = "") -> str:
    text = str(content)
    wraps = " class='bl-long'" if len(text) > _LONGEST_LINE else ""
    return f"<{tag}{attributes}{wraps}>{escape(text)}</{tag}>"


def _heading(name: object, scope: str) -> str:
    return _cell("th", name, f" scope='{scope}'")


def _table(corner: object, columns: Any, index: Any, rows: list[list[str]], kind: str = "") -> str:
    short = shortened(columns, 2 * _LONGEST_LINE)  # a long heading would make every column tall
    head = _heading(corner, "col") + "".join(
        _cell("th", short[name], f" scope='col' title='{escape(name)}'")
        for name in map(str, columns)
    )
    body = "".join(
        f"<tr>{_heading(name, 'row')}{''.join(cells)}</tr>"
        for name, cells in zip(index, rows, strict=True)
    )
    return (
        f"<div class='bl-table {kind}' tabindex='0'><table>"
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )
