"""Truths to start from, in the terms that a user edits. The keys stand in links."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boundarylab.maps.planes import Axis, Slice
from boundarylab.methods.bayes import BayesClassifier, Distribution
from boundarylab.simulation.distributions import Bernoulli, Mixture, Multinomial, Normal

REACH = 6  # each axis of the plane runs from −REACH to REACH
TRIALS = 4


def plane_of(*axes: Axis) -> Slice:
    """A plane whose axes stay still, whatever the rows do."""
    return Slice(axes, {axis.title: 0.0 for axis in axes}, "")


def square_plane(*names: str) -> Slice:
    return plane_of(*(Axis(name, (-REACH, REACH)) for name in names))


PLANE = square_plane("x1", "x2")


@dataclass(frozen=True)
class Cloud:
    """A normal distribution in the plane."""

    mean1: float
    mean2: float
    spread1: float = 1
    spread2: float = 1
    correlation: float = 0

    def normal(self) -> Normal:
        spreads = np.array([self.spread1, self.spread2])
        tilt = np.array([[1, self.correlation], [self.correlation, 1]])
        return Normal([self.mean1, self.mean2], tilt * np.outer(spreads, spreads))


@dataclass(frozen=True, kw_only=True)
class Preset:
    title: str
    about: str
    priors: tuple[float, ...] = (0.5, 0.5)
    n: int = 100


@dataclass(frozen=True, kw_only=True)
class Clouds(Preset):
    """Clouds A1 and A2 are equal parts of class A."""

    clouds: Mapping[str, Cloud]

    @cached_property
    def truth(self) -> BayesClassifier:
        parts: dict[str, list[Distribution]] = {}
        for name, cloud in self.clouds.items():
            parts.setdefault(name[0], []).append(cloud.normal())
        classes = {label: Mixture(own) if own[1:] else own[0] for label, own in parts.items()}
        return BayesClassifier(classes, self.priors)


@dataclass(frozen=True, kw_only=True)
class Tallies(Preset):
    """Binary or count features, with each class's chance for each feature."""

    family: str  # "bernoulli" or "multinomial", as the methods' options spell them
    features: tuple[str, ...]
    chances: Mapping[str, tuple[float, ...]]

    @cached_property
    def truth(self) -> BayesClassifier:
        classes = {
            label: Bernoulli(own) if self.family == "bernoulli" else Multinomial(own, TRIALS)
            for label, own in self.chances.items()
        }
        return BayesClassifier(classes, self.priors, self.features)


PRESETS: dict[str, Clouds | Tallies] = {
    "unequal": Clouds(
        title="Unequal covariances",
        about="Each class has its own shape, so the best boundary curves. QDA can follow it.",
        clouds={"A": Cloud(-1.1, -0.4, 1, 1, 0.3), "B": Cloud(1.3, 0.6, 1.6, 1.8, -0.3)},
    ),
    "equal": Clouds(
        title="Equal covariances",
        about="One shape for both classes: the best boundary is straight, just as LDA assumes.",
        clouds={"A": Cloud(-1.2, -0.6, 1.4, 1.4, -0.3), "B": Cloud(1.2, 0.6, 1.4, 1.4, -0.3)},
    ),
    "inside": Clouds(
        title="One class inside another",
        about="The means nearly agree and only the spreads differ. No straight line can help.",
        clouds={"A": Cloud(-0.3, 0, 0.7, 0.7), "B": Cloud(0.3, 0, 2.2, 2.2)},
        n=200,
    ),
    "independent": Clouds(
        title="Independent features",
        about="No correlation within a class, as naive Bayes assumes. It has less to estimate.",
        clouds={"A": Cloud(-1.2, -0.5, 0.8, 1.9), "B": Cloud(1.2, 0.8, 1.9, 0.9)},
        n=40,
    ),
    "correlated": Clouds(
        title="Strong correlation",
        about="The classes differ across their long axis. Naive Bayes cannot see the tilt.",
        clouds={"A": Cloud(-0.9, 0, 1.8, 1.8, 0.9), "B": Cloud(0.9, 0, 1.8, 1.8, 0.9)},
    ),
    "xor": Clouds(
        title="XOR",
        about="Each class is two clouds in opposite corners. Neither feature tells anything alone.",
        clouds={"A1": Cloud(-2, -2), "A2": Cloud(2, 2), "B1": Cloud(-2, 2), "B2": Cloud(2, -2)},
        n=200,
    ),
    "rare": Clouds(
        title="A rare class",
        about="One row in twenty is B. The prior pushes the boundary toward B's own mean.",
        clouds={"A": Cloud(-1, -0.5, 1.4, 1.4), "B": Cloud(1.8, 1.2, 1.4, 1.4)},
        priors=(0.95, 0.05),
        n=200,
    ),
    "small": Clouds(
        title="A small sample",
        about="The shapes differ a little, but a dozen rows are too few to learn how.",
        clouds={"A": Cloud(-1.3, -0.5, 1.2, 1.3, 0.1), "B": Cloud(1.3, 0.5, 1.5, 1.6, -0.2)},
        n=12,
    ),
    "three": Clouds(
        title="Three classes",
        about="Each boundary lies where the two leading classes are equally likely.",
        clouds={
            "A": Cloud(-2, -1, 1.1, 1.4, 0.4),
            "B": Cloud(2, -1, 1.4, 1.1, -0.3),
            "C": Cloud(0, 2, 1.6, 0.9),
        },
        priors=(1 / 3, 1 / 3, 1 / 3),
        n=150,
    ),
    "binary": Tallies(
        title="Binary features",
        about="Three symptoms, each present or not, and independent within a class (Bernoulli).",
        family="bernoulli",
        features=("fever", "cough", "sneezing"),
        chances={"cold": (0.2, 0.5, 0.8), "flu": (0.85, 0.7, 0.3)},
        priors=(0.7, 0.3),
    ),
    "counts": Tallies(
        title="Count features",
        about=f"How often three words occur among the {TRIALS} key words of a message "
        "(multinomial).",
        family="multinomial",
        features=("free", "meeting", "today"),
        chances={"mail": (0.1, 0.5, 0.4), "spam": (0.6, 0.1, 0.3)},
        priors=(0.6, 0.4),
    ),
}
