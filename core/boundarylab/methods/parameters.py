"""A method declares each parameter once; checks, controls and links are made from that."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from boundarylab.arrays import Floats, Labels
from boundarylab.digits import plain
from boundarylab.errors import InputError
from boundarylab.wording import listed


@dataclass(frozen=True, kw_only=True)
class Parameter(ABC):
    name: str
    label: str
    help: str
    folded: bool = False  # shown only on request
    only_when: tuple[str, str] | None = None  # another parameter, and the value it must have

    @abstractmethod
    def check(self, value: Any) -> None:
        """Raise `InputError` unless `value` is allowed."""

    def refusal(self, value: Any, allowed: str) -> InputError:
        return InputError(f"{self.name} must be {allowed}, not {value!r}.")


@dataclass(frozen=True, kw_only=True)
class Number(Parameter):
    stops: tuple[float, ...]  # where its slider rests; any allowed value can be typed
    least: float
    most: float = 1e12
    whole: bool = False

    def check(self, value: Any) -> None:
        if (
            not isinstance(value, Real)
            or not self.least <= float(value) <= self.most
            or (self.whole and float(value) % 1)
        ):
            kind = "a whole number" if self.whole else "a number"
            reach = "up" if self.most >= 1e12 else f"to {plain(self.most)}"
            raise self.refusal(value, f"{kind} from {plain(self.least)} {reach}")


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    options: Mapping[str, str]  # value -> its name on screen

    def check(self, value: Any) -> None:
        if not isinstance(value, str) or value not in self.options:
            raise self.refusal(value, "one of " + ", ".join(self.options))


@dataclass(frozen=True, kw_only=True)
class ChoiceByColumn(Choice):
    """One option for all numeric columns, or a dict of options by column."""

    def check(self, value: Any) -> None:
        for column, option in value.items() if isinstance(value, Mapping) else [(None, value)]:
            try:
                super().check(option)
            except InputError as error:
                raise error if column is None else InputError(f"For {column}, {error}") from None


@dataclass(frozen=True, kw_only=True)
class Switch(Parameter):
    def check(self, value: Any) -> None:
        if not isinstance(value, bool | np.bool_):
            raise self.refusal(value, "True or False")


@dataclass(frozen=True, kw_only=True)
class Priors(Parameter):
    """None for the class shares, or probabilities: in class order, or a dict by class."""

    def check(self, value: Any) -> None:
        if value is None:
            return
        shares = list(value.values()) if isinstance(value, Mapping) else np.ravel(value)
        if not all(isinstance(share, Real) and float(share) >= 0 for share in shares):
            raise self.refusal(value, "probabilities")
        if not math.isclose(sum(shares), 1, rel_tol=1e-5):
            raise InputError(f"The priors must add up to 1, not to {plain(sum(shares))}.")

    def resolve(self, value: Any, classes: Labels, counts: Floats) -> Floats:
        if isinstance(value, Mapping) and set(value) == set(classes):
            value = [value[label] for label in classes]
        if value is None:
            value = counts
        if isinstance(value, Mapping) or np.shape(value) != classes.shape:
            raise InputError(f"Give one prior for each class: {listed(classes)}.")
        return np.asarray(value, dtype=float) / np.sum(value)


def fraction(name: str, label: str, help: str, folded: bool = False) -> Number:
    stops = tuple(step / 20 for step in range(21))
    return Number(name=name, label=label, help=help, stops=stops, least=0, most=1, folded=folded)


PRIORS = Priors(
    name="priors",
    label="Priors π",
    help="How common each class is before any feature is seen. The class shares by default.",
    folded=True,
)
