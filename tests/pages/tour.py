"""What the two sweeps visit: every table with its sets of features, and every view of every page.

Both take a covering selection. With SWEEP=full in the environment they take the whole product.
"""

import os
import re
from dataclasses import dataclass, field
from itertools import product

from boundarylab.data import SAMPLES, suggest_features, suggest_target
from boundarylab.methods.registry import methods_for
from boundarylab.simulation.presets import PRESETS, Clouds
from tests.answers import INPUTS, blobs
from ui.dataset import Dataset

FULL = os.environ.get("SWEEP") == "full"
NOT_A_NUMBER = re.compile(r".{0,60}\b(?:nan|NaN|inf|Infinity)\b.{0,20}")
# Any other refusal fails a sweep, or one that was refused everything would pass.
FAIR_REFUSALS = re.compile(
    "two or more candidate columns|It would take [\\d,]+ fits|The curves need rows both of"
    "|leaves no row of class"
)

CHOICES = {
    "view": ["slice", "fisher", "principal", "refit"],
    "layout": ["side", "overlay"],
    "rank.tab": ["pairs", "importance", "fisher"],
    "evaluate.tab": ["methods", "errors", "tuning", "learning", "lda-or-qda"],
    "evaluate.split": ["folds", "loo", "holdout", "column"],
    "evaluate.rows": ["held-out", "training"],
    "evaluate.detail": ["roc", "precision", "calibration", "rows"],
    "predict.tab": ["file", "typed"],
    "simulate.view": ["sample", "resample", "size", "k", "draw"],
}
LESSONS = {
    "distances": [],
    "k": ["votes", "overfitting", "regression"],
    "bayes": [],
    "covariances": ["lda", "naive"],
    "fisher": [],
    "logistic": ["odds", "likelihood"],
}
_OF_CLASSES = {"fisher", "lda-or-qda", "precision", "calibration", "rows"}
_OF_ALL_METHODS = {"methods", "lda-or-qda"}


@dataclass(frozen=True)
class Setup:
    """A table, and the columns in use."""

    name: str
    target: str
    features: tuple[str, ...]
    sample: str | None = None
    content: bytes | None = field(default=None, repr=False)
    regression: bool = False

    @property
    def methods(self):
        return list(methods_for(self.regression))

    def settings(self, method):
        lineup = self.methods if len(self.methods) > 1 else [method, f"{method}-2"]
        return {
            "data": self.sample or "file",
            "target": self.target,
            "features": self.features,
            "rank.features": self.features[:4],
            "method": method,
            "rank.method": method,
            "models": lineup,
        }


@dataclass(frozen=True)
class Stop:
    """One view of one page."""

    page: str
    settings: dict = field(default_factory=dict)

    @property
    def of_one_method(self):
        if self.page == "evaluate":
            return self.settings["evaluate.tab"] not in _OF_ALL_METHODS
        return self.page not in ("compare", "data") and self.settings.get("rank.tab") != "fisher"

    def suits(self, setup):
        if setup.regression and (
            "odds" in self.settings or _OF_CLASSES & {*self.settings.values()}
        ):
            return False
        if "odds" in self.settings:
            return len(setup.features) == 1
        return "view" not in self.settings or len(setup.features) > 2


def _each(page, name, skip=0, **others):
    return [Stop(page, {name: value, **others}) for value in CHOICES[name][skip:]]


_ERRORS = {"evaluate.tab": "errors"}
STOPS = [
    Stop("explore"),
    *_each("explore", "view", skip=1),
    Stop("explore", {"odds": "yes"}),
    Stop("explore", {"evaluate.hold": "yes"}),
    *_each("compare", "layout"),
    *_each("compare", "view", skip=1),
    Stop("compare", {"evaluate.hold": "yes"}),
    *_each("features", "rank.tab"),
    *_each("evaluate", "evaluate.tab"),
    *_each("evaluate", "evaluate.detail", skip=1, **_ERRORS),
    *_each("evaluate", "evaluate.rows", skip=1, **_ERRORS),
    *_each("evaluate", "evaluate.split", skip=1, **_ERRORS),
    *_each("predict", "predict.tab"),
    Stop("data"),
]


def simulations():
    """Each preset's settings for each view that it has, with every method."""
    for (key, preset), view in product(PRESETS.items(), CHOICES["simulate.view"]):
        if isinstance(preset, Clouds) or view != "resample":
            yield {"simulate.preset": key, "simulate.view": view, "models": list(methods_for())}


def lessons():
    for topic, parts in LESSONS.items():
        yield from [{"lesson.topic": topic, "lesson.part": part} for part in parts]
        if not parts:
            yield {"lesson.topic": topic}


def _one_two_and_many(name, target, usual, frame, **source):
    others = [column for column in frame if column not in (target, "name")]
    sets = dict.fromkeys(map(tuple, [usual[:1], usual[:2], others]))
    return [Setup(name, target, features, **source) for features in sets]


def _of_file(name, content, target=None):
    table = Dataset.read(name, content).table
    target = target or suggest_target(table)
    usual = suggest_features(table, target)
    return _one_two_and_many(name, target, usual, table.frame, content=content)


def _of_blobs(name, scale=1, **shape):
    X, y = blobs(0, **shape)
    return _of_file(name, (X * scale).assign(kind=y).to_csv(index=False).encode(), "kind")


def _setups():
    for key, sample in SAMPLES.items():
        table = sample.load()
        frame, regression = table.frame, table.frame[sample.target].nunique() > 50
        yield from _one_two_and_many(
            key, sample.target, sample.features, frame, sample=key, regression=regression
        )
    for path in sorted(INPUTS.glob("*.csv")):
        yield from _of_file(path.stem, path.read_bytes())
    for features in [("weight",), ("name",), ("weight", "origin"), ("weight", "year", "origin")]:
        yield Setup("regression", "mpg", features, "auto", regression=True)
    for features in [("island",), ("island", "sex"), ("sex", "year", "island")]:
        yield Setup("categories", "species", features, "penguins")
    yield from _of_blobs("tiny", 1e-200, rows=60)
    yield from _of_blobs("huge", 1e200, rows=60)
    yield from _of_blobs("fifty-classes", rows=500, features=2, classes=50)


SETUPS = list(_setups())
