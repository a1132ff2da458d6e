"""The truth and its sample, from settings, and the sidebar controls that edit them.

Each preset keeps its own edits, so that a teacher can prepare several cases in one link.
"""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import streamlit as st

from boundarylab.data import Problem
from boundarylab.methods.bayes import BayesClassifier
from boundarylab.methods.parameters import Number
from boundarylab.simulation.experiments import Examiner
from boundarylab.simulation.presets import PRESETS, REACH, Cloud, Clouds, Tallies
from ui import controls, memory, settings
from ui.simulation.parts import number, problem_of

_SIZE = Number(
    name="n",
    label="Sample size n",
    help="How many rows the methods learn from. Each class has its share of them.",
    stops=(6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 70, 100, 150, 200, 300, 500, 1000),
    least=6,
    most=2000,
    whole=True,
)
_SEED = Number(
    name="the seed",
    label="Seed",
    help="Each seed gives another sample from the same truth, and always the same one.",
    stops=tuple(range(1, 31)),
    least=0,
    most=10**9,
    whole=True,
)
_MEAN, _SPREAD = "You can also drag it on the map.", "The standard deviation within the class."
_CLOUD = (
    number("spread1", "Spread σ of x1", _SPREAD, 0.2, 3, 0.1),
    number("spread2", "Spread σ of x2", _SPREAD, 0.2, 3, 0.1),
    number("correlation", "Correlation ρ", "Tilts the cloud.", -0.95, 0.95, 0.05),
    number("mean1", "Mean μ of x1", _MEAN, -REACH, REACH, 0.1),
    number("mean2", "Mean μ of x2", _MEAN, -REACH, REACH, 0.1),
)
_SHARE = number("a chance", "", "", 0.01, 0.99, 0.01)


@dataclass(frozen=True, eq=False)
class Case:
    key: str  # of the preset
    scene: Any  # the preset with its edits
    n: int
    seed: int

    @property
    def truth(self) -> BayesClassifier:
        truth: BayesClassifier = self.scene.truth
        return truth

    @cached_property
    def problem(self) -> Problem:
        return problem_of(*self.truth.sample(self.n, self.seed))

    def name(self, *parts: str) -> str:
        return _name(self.key, *parts)

    def edits(self) -> set[str]:
        """The settings that have been changed from the preset's."""
        return {name for name in settings.everything() if name.startswith(self.name(""))}

    def reshaped(self) -> bool:
        return bool(self.edits() - {self.name("n"), self.name("outlier")})

    def title(self) -> str:
        return f"{self.scene.title}{', edited' * self.reshaped()}"

    def caption(self) -> str:
        """The preset's own account holds only while its distributions are as they were."""
        return f"{self.title()}." if self.reshaped() else f"{self.title()}. {self.scene.about}"

    def examiner(self, coarse: bool = False) -> Examiner:
        compute = partial(Examiner, self.truth, coarse)
        return memory.remember(f"examiner {coarse}", self.scene, compute)


def current() -> Case:
    key = settings.option("simulate.preset", PRESETS, next(iter(PRESETS)))
    preset = PRESETS[key]
    priors = _shares(_name(key, "priors"), preset.priors)
    if isinstance(preset, Clouds):
        clouds = {name: _cloud(_name(key, name), own) for name, own in preset.clouds.items()}
        edits: dict[str, Any] = {"clouds": clouds}
        values = [*map(astuple, clouds.values())]
    else:
        read = _shares if preset.family == "multinomial" else _chances
        edits = {"chances": {c: read(_name(key, c), own) for c, own in preset.chances.items()}}
        values = [*edits["chances"].values()]
    edited = partial(replace, preset, priors=priors, **edits)
    scene = memory.remember("scene", (key, priors, values), edited)
    n = controls.slid_to(_name(key, "n"), _SIZE, preset.n)
    seed = controls.slid_to("simulate.seed", _SEED, 1)
    return memory.remember("case", (scene, n, seed), lambda: Case(key, scene, n, seed))


def edit(case: Case) -> None:
    scene = case.scene
    titles = {key: preset.title for key, preset in PRESETS.items()}
    controls.select("The truth to sample from", "simulate.preset", titles)
    controls.slider(case.name("n"), _SIZE, PRESETS[case.key].n)
    controls.slider("simulate.seed", _SEED, 1)
    title = "Shapes" if isinstance(scene, Clouds) else "Chances"
    fold = st.expander(f"{title} and priors", key="edit the truth", on_change="rerun")
    if fold.open:
        with fold:
            (_cloud_sliders if isinstance(scene, Clouds) else _chance_sliders)(case)
            labels = [f"Prior π of {label}" for label in case.truth.classes_]
            about = "How common the class is. The others make room."
            controls.share_sliders(
                case.name("priors"), labels, scene.priors, replace(_SHARE, help=about)
            )
    if edits := case.edits():
        st.button(
            "Restore this preset",
            on_click=settings.drop,
            args=(edits.__contains__,),
            type="tertiary",
            icon=":material/restart_alt:",
        )


def move_mean(case: Case, cloud: str, place: Sequence[float]) -> None:
    for side, value in zip(("mean1", "mean2"), place, strict=True):
        settings.put(case.name(cloud, side), float(np.clip(value, -REACH, REACH)))


def _name(key: str, *parts: str) -> str:
    return ".".join(["simulate", key, *parts])


def _cloud(name: str, usual: Cloud) -> Cloud:
    return Cloud(
        **{p.name: controls.slid_to(f"{name}.{p.name}", p, getattr(usual, p.name)) for p in _CLOUD}
    )


def _chances(name: str, usual: tuple[float, ...]) -> tuple[float, ...]:
    def parse(texts: list[str]) -> tuple[float, ...]:
        chances = tuple(controls.to_finite([text]) for text in texts)
        if len(chances) != len(usual) or not all(0 < chance < 1 for chance in chances):
            raise ValueError(f"it takes {len(usual)} numbers between 0 and 1.")
        return chances

    return settings.read(name, usual, parse)


def _shares(name: str, usual: tuple[float, ...]) -> tuple[float, ...]:
    chances = _chances(name, usual)
    return tuple(chance / sum(chances) for chance in chances)


def _which(names: Iterable[str]) -> str:
    return controls.segments("Class", "simulate.editing", {name: name for name in names})


def _cloud_sliders(case: Case) -> None:
    name = _which(case.scene.clouds)
    for declared in _CLOUD:
        value = getattr(case.scene.clouds[name], declared.name)
        controls.slider(case.name(name, declared.name), declared, value)


def _chance_sliders(case: Case) -> None:
    scene: Tallies = case.scene
    label = _which(scene.chances)
    labels = [f"P({feature} | {label})" for feature in scene.features]
    linked = scene.family == "multinomial"
    about = "Its chance within the class." + " The others make room." * linked
    declared = replace(_SHARE, help=about)
    controls.share_sliders(case.name(label), labels, scene.chances[label], declared, linked)
