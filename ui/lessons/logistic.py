"""Logistic regression: odds and the sigmoid, then the likelihood."""

from functools import partial

import streamlit as st

from boundarylab.digits import latex, plain
from boundarylab.figures.lessons import likelihood_picture, odds_picture, sigmoid_picture
from boundarylab.methods.parameters import Number
from boundarylab.simulation.lessons import odds as lesson
from boundarylab.simulation.lessons.odds import COEFFICIENTS, LINE, Chance
from ui import controls, handover, settings, show
from ui.lessons import frame
from ui.map import show_map
from ui.simulation import parts
from ui.simulation.parts import number

_INTERCEPT = number("beta0", "Intercept β₀", "The log odds at x = 0.", -10, 10, 0.25)
_SLOPE = number("beta1", "Slope β₁", "What one unit of x adds to the log odds.", -5, 5, 0.25)
_X = number("x", "Feature x", "Or drag on the picture.", *LINE.axes[0].home, 0.1)
_FIRST_GUESS = [1.0, 0.5]


def sigmoid() -> None:
    with frame.toolbar():
        intercept, slope, x = (
            frame.slider(_INTERCEPT, 5),
            frame.slider(_SLOPE, 2),
            frame.slider(_X, -1),
        )
        frame.reset_button("beta0", "beta1", "x")
    picture, side = frame.stage()
    with picture:
        gestures = frame.follow(lambda at: parts.put_place("lesson.x", [round(at[0], 1)], LINE))
        drawn = odds_picture(intercept, slope, x)
        show_map(drawn, {}, key="odds map", gestures=gestures)
    with side:
        frame.prose(
            "A probability must stay between 0 and 1, so it cannot be a straight line in x. The "
            "**odds** P / (1 − P) can be any positive number, and the **log odds** any number at "
            "all. Logistic regression makes those the line. Turned back, they give the sigmoid."
        )
        here = Chance.at(x, intercept, slope)
        line = rf"{latex(intercept)} + {_factor(slope)} \cdot {_factor(x)}"
        eta, odds = latex(here.log_odds), latex(here.odds)
        show.formulas(
            [
                rf"\eta = \beta_0 + \beta_1 x = {line} = {eta}",
                rf"\text{{odds}} = e^{{\eta}} = {odds}",
                rf"P = \frac{{\text{{odds}}}}{{1 + \text{{odds}}}} = \frac{{1}}{{1 + e^{{-\eta}}}}"
                rf" = {latex(here.probability, 3)}",
            ]
        )
        before, after = Chance.at(-1, 5, 2), Chance.at(0, 5, 2)
        frame.question(
            "With β₀ = 5 and β₁ = 2, raise x from −1 to 0. What happens on each scale?",
            f"The log odds gain β₁, from {plain(before.log_odds)} to {plain(after.log_odds)}. The "
            f"odds are multiplied by $e^{{\\beta_1}}$ = {after.odds / before.odds:.2f}, from "
            f"{before.odds:.1f} to {after.odds:.1f}. Both hold wherever x starts. P only goes "
            f"from {before.probability:.2f} to {after.probability:.2f}: it was near its ceiling.",
        )
        _open(odds=True)


def likelihood() -> None:
    path = lesson.climb()
    last = len(path) - 1
    steps = Number(name="step", label="", help="", stops=(), least=0, most=last, whole=True)
    step = controls.slid_to("lesson.step", steps, -1)
    guess = parts.place("lesson.guess", _FIRST_GUESS, COEFFICIENTS)
    here = guess if step < 0 else path[step].tolist()

    def move(place: list[float]) -> None:
        parts.put_place("lesson.guess", [round(value, 2) for value in place], COEFFICIENTS)
        settings.put("lesson.step", None)

    def slid(at: int, value: float) -> None:
        move([*here[:at], value, *here[at + 1 :]])

    with frame.toolbar():
        for at, (usual, axis) in enumerate(
            zip((_INTERCEPT, _SLOPE), COEFFICIENTS.axes, strict=True)
        ):
            declared = number(usual.name, usual.label, usual.help, *axis.home, 0.05)
            controls.slide(
                f"lesson.guess.{at}", declared, round(here[at], 3), partial(slid, at), 240
            )
        climbing = 0 <= step < last
        st.button(
            f"Take step {step + 1} of {last}" if climbing else "Start the climb",
            "climb",
            type="primary",
            on_click=settings.put,
            args=("lesson.step", step + 1 if climbing else 0),
        )
    picture, side = frame.stage()
    with picture:
        left, right = st.columns(2)
        with left:
            drawn = likelihood_picture(lesson.surface(), path[: step + 1], here)
            show_map(
                drawn, {}, key="climb map", gestures=frame.follow(move), height="calc(500rem / 15)"
            )
        with right:
            show.chart(sigmoid_picture(lesson.outcomes(), *here), "sigmoid", 500)
    with side:
        frame.prose(
            "Each place on the left is one sigmoid on the right. Its **likelihood** is the "
            "probability that it gives to the outcomes seen: the shorter the stems, the higher. "
            "Drag to look for the top, then let Newton's method climb there from a flat curve."
        )
        show.formulas(
            [
                r"\ell = \textstyle\sum_{\text{yes}} \ln P_i + \sum_{\text{no}} \ln (1 - P_i)"
                rf" = {lesson.log_likelihood(*here):.2f}"
            ]
        )
        if step == last:
            show.subheading("This is the top: the fit that logistic regression reports.")
        frame.question(
            "A steeper curve brings most rows closer to it. Why does the top not lie at an "
            "infinite slope?",
            "The classes overlap. A very steep curve gives the rows on the wrong side a "
            "probability near 0, whose logarithm falls without limit. The balance is at "
            f"β₀ = {plain(path[-1, 0], 3)} and β₁ = {plain(path[-1, 1], 3)}, where ℓ = "
            f"{plain(lesson.log_likelihood(*path[-1]))}. With no overlap there would be no top.",
        )
        _open(odds=False)


def _factor(value: float) -> str:
    return f"({latex(value)})" if value < 0 else latex(value)


def _open(odds: bool) -> None:
    chosen = {"method": "logistic", "odds": odds}
    handover.open_rows("explore", "outcomes.csv", lesson.outcomes(), chosen)
