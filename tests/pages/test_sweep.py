"""The sweep without a browser: no exception, no NaN in a text or a plot, no unexpected refusal.

Every table of tour.py, with one, two and many features, meets every view of Explore, Compare,
Features, Evaluate, Predict and Data that it has. All methods meet it on Explore, Compare and
Evaluate's Methods tab; on the other views they take turns, so that each meets each view on many
tables. Simulate shows every preset's sample, and its other views in turns. Every part of every
lesson is shown. SWEEP=full takes every method on every view, and every view of every preset.
"""

from itertools import groupby

import numpy as np
import pytest

from boundarylab.methods.base import Classifier
from boundarylab.methods.registry import METHODS
from tests.pages import tour
from tests.pages.screen import Screen

TABLES = {name: [*own] for name, own in groupby(enumerate(tour.SETUPS), lambda one: one[1].name)}


def visit(screen, page, settings):
    try:
        refusals = screen.visit(page, settings).refusals
        assert not [one for one in refusals if not tour.FAIR_REFUSALS.search(one)]
    except AssertionError as error:
        error.add_note(f"On {page}, with {settings}")
        raise


@pytest.mark.parametrize("table", TABLES)
def test_every_view_of_a_table(table):
    screen = Screen(file=TABLES[table][0][1].content)
    for turn, setup in TABLES[table]:
        for at, stop in enumerate(tour.STOPS):
            methods = setup.methods
            if at and not (tour.FULL and stop.of_one_method):
                methods = [methods[(turn + at) % len(methods)]]
            for method in methods * stop.suits(setup):
                visit(screen, stop.page, setup.settings(method) | stop.settings)


def test_simulate():
    screen = Screen()
    for at, settings in enumerate(tour.simulations()):
        if tour.FULL or settings["simulate.view"] == "sample" or at % 4 == 0:
            visit(screen, "simulate", settings)


def test_every_lesson():
    screen = Screen()
    for settings in tour.lessons():
        visit(screen, "lessons", settings)


def test_the_tour_leaves_out_no_tab_view_or_lesson():
    screen, offered = Screen(), {}
    many = {"features": ["bill_length_mm", "bill_depth_mm", "body_mass_g"]}
    for page in ("compare", "features", "evaluate", "predict", "simulate"):
        app = screen.visit(page, many | {"evaluate.tab": "errors"}).app
        for control in (*app.selectbox, *app.get("button_group")):
            offered[str(control.key).split(":")[1]] = len(control.options)
        offered[f"{page.replace('features', 'rank')}.tab"] = len(app.tabs)
    for name, values in tour.CHOICES.items():
        assert offered[name] == len(values), name
    for topic, parts in tour.LESSONS.items():
        app = screen.visit("lessons", {"lesson.topic": topic}).app
        groups = [one for one in app.get("button_group") if "lesson.part" in one.key]
        assert sum(len(group.options) for group in groups) == len(parts)
    assert len(app.sidebar.radio[0].options) == len(tour.LESSONS)


def test_fifty_classes_have_their_whole_confusion_matrix():
    assert len(Screen(file=TABLES["fifty-classes"][0][1].content, target="kind").confusion) == 2500


class NearestMean(Classifier):
    """All that a new method has to write."""

    title = "Nearest mean"
    about = "The class whose mean is nearest wins."

    def _fit(self, design, codes):
        self.means_ = np.array([design[codes == code].mean(axis=0) for code in np.unique(codes)])

    def _log_scores(self, design):
        return -((design[:, None] - self.means_) ** 2).sum(axis=2) / 2


def test_a_new_method_needs_one_class_and_one_registry_line(monkeypatch):
    monkeypatch.setitem(METHODS, "nearest_mean", NearestMean)
    screen = Screen(method="nearest_mean", models=["lda", "nearest_mean"])
    assert NearestMean.about in screen.text
    for page in ("compare", "features", "evaluate", "predict", "simulate"):
        screen.go(page)
        offered = [option for box in screen.app.main.selectbox for option in box.options]
        assert NearestMean.title in screen.text or NearestMean.title in offered, page
