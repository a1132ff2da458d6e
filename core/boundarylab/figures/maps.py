"""The picture of one map, or of several: side by side, or overlaid."""

from collections.abc import Mapping, Sequence
from typing import Any

from boundarylab.digits import plain
from boundarylab.errors import InputError
from boundarylab.figures.curves import curve_panels
from boundarylab.figures.names import LONGEST_TITLE, shortened
from boundarylab.figures.panels import Sheet
from boundarylab.figures.points import Probe
from boundarylab.figures.regions import draw_regions, region_panels
from boundarylab.figures.style import MODEL_COLOURS, Picture, Trace, literal, picture
from boundarylab.maps.grids import DecisionMap, Grid

_FOOTNOTE_LINE = 17  # pixels
_BESIDE_TWO_ROWS = 40  # characters of an axis title


@picture.register(Grid)
def _one_map(grid: Grid, **options: Any) -> Picture:
    return map_picture({"": grid}, **options)


@picture.register(dict)
def map_picture(
    maps: Mapping[str, Any],
    *,
    overlay: bool = False,
    probe: Probe | None = None,
    log_odds: bool = False,
    extra: Sequence[Trace] = (),
    note: str = "",
    rows: bool = True,
) -> Picture:
    """Maps of the same plane, by title. `extra` marks go on every panel.

    Without `rows` it holds only what changes with the model.
    """
    if not 0 < len(maps) <= len(MODEL_COLOURS) or not all(
        isinstance(m, Grid) for m in maps.values()
    ):
        raise InputError(f"A figure takes from 1 to {len(MODEL_COLOURS)} maps, by title.")
    sheet, grid = Sheet(), next(iter(maps.values()))
    flat = len(grid.plane.axes) == 1
    overlay = overlay and (flat or isinstance(grid, DecisionMap))  # surfaces hide each other
    groups = [maps] if overlay else [{title: each} for title, each in maps.items()]
    if flat:
        panels = curve_panels(sheet, groups, probe, rows, log_odds)
    else:
        panels = region_panels(sheet, grid, len(groups))
        for panel, group in zip(panels, groups, strict=True):
            draw_regions(panel, group, probe, rows)
    for panel, group in zip(panels, groups, strict=True):
        panel.add(*extra)
        if len(groups) > 1:
            panel.title(_heading(group, probe, "probe: " * (len(groups) in (2, 4))))
    titles = _BESIDE_TWO_ROWS if len(groups) > 3 else LONGEST_TITLE
    drawn = sheet.picture(getattr(grid, "classes", ()), titles)
    footnote = [*filter(None, [note]), *_caption(grid)]
    above = _FOOTNOTE_LINE * len(footnote[1:])
    drawn["layout"]["margin"]["b"] = 74 + above  # the dashboard's buttons stand there too
    if footnote:
        place = {"x": 0.005, "y": 0, "yanchor": "bottom", "pad": {"b": 5 + above}}
        text = "<br>".join(map(literal, footnote))
        drawn["layout"]["title"] = {"text": text, "font": {"size": 13}, **place}
    return drawn


def _caption(grid: Grid) -> list[str]:
    """What a reader must know about how the picture relates to the model and the data."""
    sentences = [grid.plane.caption] if grid.plane.caption else []
    if len(grid.rows.positions) < len(grid.rows.X):
        drawn, total = len(grid.rows.positions), len(grid.rows.X)
        sentences.append(f"{drawn:,} of the {total:,} rows drawn; fitted on all")
    return [f"{sentence}." for sentence in sentences]


def _heading(group: Mapping[str, Any], probe: Probe | None, lead: str) -> str:
    ((title, grid),) = group.items()
    if not probe or title not in probe.explanations:
        return title
    explanation = probe.explanations[title]
    if isinstance(grid, DecisionMap):
        winner = explanation.winner
        name = shortened(grid.classes)[str(grid.classes[winner])]
        apart = "," * name[-1:].isdigit()
        return f"{title} · {lead}{name}{apart} {explanation.result[winner]:.3f}"
    return f"{title} · {lead}{plain(explanation.result[0])}"
