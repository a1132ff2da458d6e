"""Bayes' rule in one dimension."""

from typing import Any

from boundarylab.digits import plain
from boundarylab.maps.grids import decision_map
from boundarylab.maps.outlines import thresholds
from boundarylab.simulation.lessons.normals import two_bells
from boundarylab.simulation.presets import square_plane
from boundarylab.wording import listed
from ui import handover, memory, show
from ui.lessons import frame
from ui.simulation.parts import number

_LINE = square_plane("x")
_MEAN, _SPREAD = "Where the class's bell is centred.", "The bell's standard deviation."
_CONTROLS = {
    number("prior", "Prior π of B", "How common B is; A has the rest.", 0.05, 0.95, 0.05): 0.5,
    number("mean_a", "Mean μ of A", _MEAN, -3, 3, 0.25): -1.25,
    number("mean_b", "Mean μ of B", _MEAN, -3, 3, 0.25): 1.25,
    number("spread_a", "Spread σ of A", _SPREAD, 0.5, 2.5, 0.1): 1,
    number("spread_b", "Spread σ of B", _SPREAD, 0.5, 2.5, 0.1): 1,
}
_ROWS = 200


def teach() -> None:
    with frame.toolbar():
        values = [frame.slider(declared, usual, 170) for declared, usual in _CONTROLS.items()]
        frame.reset_button("at", *(declared.name for declared in _CONTROLS))
    grid, error = memory.remember("bells", values, lambda: _mapped(*values))
    picture, side = frame.stage()
    with picture:
        point, explanation = frame.probed_map(grid, "lesson.at", [0.5], "bells map")
    with side:
        frame.prose(
            r"Scale each class's density $f_c$ by its prior $\pi_c$. The posterior is that "
            "curve's share of the two, so the boundary falls where the curves cross."
        )
        cuts = [plain(round(cut, 3)) for cut in thresholds(grid)]
        where = f"Boundary at x = {listed(cuts)}" if cuts else "No boundary in view"
        show.subheading(f"{where}; Bayes error {error:.1%}")
        show.text(f"At the crosshair, x = {plain(point['x'])}. Click to move it.", small=True)
        show.table(explanation.table, 3)
        show.formulas(explanation.worked)
        _question()
        chosen = {"method": "qda", "probe.x": point["x"]}
        handover.open_rows("explore", "two bells.csv", (grid.rows.X, grid.rows.all_truth), chosen)


def _mapped(prior: float, *shape: float) -> tuple[Any, float]:
    truth = two_bells(shape[:2], shape[2:], prior)
    X, y = truth.sample(_ROWS, seed=1)
    return decision_map(truth, X, _LINE, (800, 2), y=y), truth.population(4096).bayes_error


def _question() -> None:
    grid, _ = memory.remember("rare bell", None, lambda: _mapped(0.1, *[*_CONTROLS.values()][1:]))
    frame.question(
        "From the start, make B rare, with a prior of 0.1. Which way does the boundary move?",
        f"Toward B, from 0 to {thresholds(grid)[0]:.3f}: it takes more evidence to call a row "
        "rare. With equal spreads the boundary is at "
        r"$\frac{\mu_A + \mu_B}{2} + \frac{\sigma^2}{\mu_B - \mu_A} \ln\frac{\pi_A}{\pi_B}$. "
        "Unequal spreads can give two boundaries, since the wider bell wins in both tails.",
    )
