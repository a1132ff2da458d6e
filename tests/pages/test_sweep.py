"""Every page with every method, on every sample and awkward input, with 1, 2 and many features."""

import numpy as np
import pytest

from boundarylab.data import SAMPLES
from boundarylab.methods.base import Classifier
from boundarylab.methods.registry import METHODS, methods_for
from tests.answers import INPUTS, blobs
from tests.pages.screen import Screen

ONE_MODEL = ("explore", "features", "predict")
SOURCES = [{"data": key} for key in SAMPLES] + [
    {"file": path.stem} for path in sorted(INPUTS.glob("*.csv"))
]


def visit_everything(screen, regression=False):
    methods = list(methods_for(regression))
    for page in ONE_MODEL:
        screen.go(page)
        for method in methods:
            screen.set(method=method)
    screen.go("compare").set(models=methods if len(methods) > 1 else [*methods, f"{methods[0]}-2"])
    screen.set(layout="overlay").set(layout="side").go("evaluate").go("data")


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: next(iter(source.values())))
def test_nothing_breaks(source):
    screen = Screen(**source)
    usual, every = screen.app.multiselect[0].value, screen.app.multiselect[0].options
    many = [name for name in every if name != "name"][:6]
    for features in dict.fromkeys(map(tuple, [usual[:1], usual, many])):
        visit_everything(screen.set(features=features))
    for view in ("fisher", "principal", "refit") * (len(many) > 2):
        assert "On the training rows" in screen.go("compare").set(view=view).text


@pytest.mark.parametrize(
    "features", [["weight"], ["name"], ["weight", "origin"], ["weight", "year", "origin"]]
)
def test_nor_in_regression(features):
    screen = Screen(data="auto", target="mpg", features=features)
    assert "RMSE" in screen.text
    visit_everything(screen, regression=True)


@pytest.mark.parametrize("features", [["island"], ["island", "sex"], ["sex", "year", "island"]])
def test_nor_on_categories_alone(features):
    visit_everything(Screen(features=features))


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_nor_at_extreme_scales(scale):
    X, y = blobs(0, rows=60)
    screen = Screen(file=(X * scale).assign(kind=y).to_csv(index=False).encode())
    for features in (["f0"], list(X)):
        visit_everything(screen.set(features=features))


def test_nor_with_fifty_classes():
    X, y = blobs(0, rows=500, features=2, classes=50)
    screen = Screen(file=X.assign(kind=y).to_csv(index=False).encode(), target="kind")
    assert len(screen.confusion) == 2500
    visit_everything(screen)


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
