"""Three distances, one penguin."""

from html import escape

import numpy as np
import streamlit as st

from boundarylab.digits import plain
from boundarylab.figures.style import class_colour
from boundarylab.methods.account import Bars
from boundarylab.methods.nearest import STANDARDIZE
from boundarylab.methods.parameters import Number
from boundarylab.simulation.lessons import distances as lesson
from boundarylab.simulation.lessons.distances import NEAREST, PENGUIN, Ranking
from ui import controls, handover, memory, show
from ui.lessons import frame

_KS = range(1, NEAREST + 1)
_K = Number(
    name="nearest",
    label="Neighbours K",
    help="How many of the nearest penguins vote.",
    stops=tuple(_KS),
    least=1,
    most=NEAREST,
    whole=True,
)
_LABELS = ("Bill depth, mm", "Bill length, mm", "Flipper, mm", "Body mass, g")


def teach() -> None:
    with frame.toolbar():
        point = {name: _box(name, label) for name, label in zip(PENGUIN, _LABELS, strict=True)}
        k = frame.slider(_K, 3)
        standardize = controls.switch("Standardize", "lesson.standardize", help=STANDARDIZE.help)
        frame.reset_button(*PENGUIN, _K.name, "standardize")
    inputs = point, standardize
    rankings = memory.remember("rankings", inputs, lambda: lesson.rankings(*inputs))
    picture, side = frame.stage()
    with picture:
        tables = "".join(_ranking(title, own, k) for title, own in rankings.items())
        st.html(f"<div class='bl-rankings'>{tables}</div>")
        st.html(_verdicts(rankings, k))
        show.subheading("The distance to the nearest penguin, worked out")
        show.formulas(rf"\text{{{t.split(',')[0]}: }} {own.worked}" for t, own in rankings.items())
    with side:
        frame.prose(
            "Which species is this penguin? KNN ranks the known penguins by their distance from "
            "it, and the nearest K vote. All three distances are "
            r"$\big(\sum_j |x_j - z_j|^w\big)^{1/w}$: Manhattan has $w = 1$, Euclidean $w = 2$."
        )
        shares = lesson.distance_shares(*inputs)
        title = "Share of the Manhattan distance to all penguins"
        show.bars(Bars(title, shares, np.full(len(shares), -1)), scale=1, spell="{:.1%}".format)
        _question()
        handover.open_sample("compare", "penguins", _setup(point, k, standardize))


def _box(feature: str, label: str) -> float:
    name, most = f"lesson.{feature}", 10 * PENGUIN[feature]
    declared = Number(name=feature, label=label, help="", stops=(), least=0, most=most)
    value = float(controls.slid_to(name, declared, PENGUIN[feature]))
    binding = controls.bound(name, value)
    st.number_input(label, 0.0, float(most), step=1.0, format="%g", width=125, **binding)
    return value


def _question() -> None:
    raw, scaled = (lesson.distance_shares(PENGUIN, on)["body_mass_g"] for on in (False, True))
    mass, depth = (lesson.penguins().X[name].std() for name in ("body_mass_g", "bill_depth_mm"))
    frame.question(
        "With the starting measurements, the verdict changes with K. Switch on Standardize and "
        "it no longer does. Why?",
        f"In raw units a gram counts as much as a millimetre. Body mass has a standard deviation "
        f"of {mass:.0f} g and bill depth one of {depth:.1f} mm, so mass makes up {raw:.0%} of the "
        "distance: the neighbours are just the penguins of the same weight, and Adelie and "
        f"Chinstrap weigh much the same. Standardized, mass makes up {scaled:.0%}. The short "
        "bill now counts, and the ten nearest are all Adelie.",
    )


def _setup(point: dict[str, float], k: int, standardize: bool) -> dict[str, object]:
    slots = ["knn", "knn-2", "knn-3"]
    chosen: dict[str, object] = {"target": "species", "features": list(PENGUIN), "models": slots}
    for slot, distance in zip(slots, lesson.DISTANCES.values(), strict=True):
        parameters = {**distance, "k": k, "standardize": standardize}
        chosen |= {f"{slot}.{name}": value for name, value in parameters.items()}
    return chosen | {f"probe.{name}": value for name, value in point.items()}


def _species(code: int) -> str:
    return escape(lesson.penguins().y.cat.categories[code])


def _tint(code: int) -> str:
    return f"style='background:{class_colour(code, 0.25)}'"


def _ranking(title: str, ranking: Ranking, k: int) -> str:
    codes = lesson.penguins().y.cat.categories.get_indexer(ranking.nearest["class"])
    rows = "".join(
        f"<tr class='{'bl-voting' if rank <= k else 'bl-silent'}'><th scope='row'>{rank}</th>"
        f"<td>{row}</td><td {_tint(code)}>{_species(code)}</td><td>{distance:#.4g}</td></tr>"
        for rank, (row, distance), code in zip(
            _KS, ranking.nearest["distance"].items(), codes, strict=True
        )
    )
    winner = ranking.winners[k - 1]
    count = f"{plain(ranking.votes[k - 1, winner], 3)} of {k}"
    verdict = (
        f"Tie; {_species(winner)} is nearest" if ranking.tied(k) else f"{_species(winner)}, {count}"
    )
    head = "".join(f"<th scope='col'>{name}</th>" for name in ("", "row", "species", "distance"))
    return (
        f"<div class='bl-table'><p><span>{title}</span><b>{verdict}</b></p>"
        f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>"
    )


def _verdicts(rankings: dict[str, Ranking], chosen: int) -> str:
    def cell(ranking: Ranking, k: int) -> str:
        winner = ranking.winners[k - 1]
        return "<td>tie</td>" if ranking.tied(k) else f"<td {_tint(winner)}>{_species(winner)}</td>"

    head = "".join(
        f"<th scope='col' aria-current='{str(k == chosen).lower()}'>{k}</th>" for k in _KS
    )
    rows = "".join(
        f"<tr><th scope='row'>{title.split(',')[0]}</th>{''.join(cell(own, k) for k in _KS)}</tr>"
        for title, own in rankings.items()
    )
    return (
        "<div class='bl-table bl-by-k' tabindex='0'><table><thead><tr><th scope='col'>Verdict at K"
        f"</th>{head}</tr></thead><tbody>{rows}</tbody></table></div>"
    )
