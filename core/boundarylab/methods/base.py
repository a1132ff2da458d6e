"""What every method shares. A classifier supplies log scores; the rest is derived here."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d

from boundarylab.arrays import Floats, Ints, Labels
from boundarylab.data.limits import MAX_CLASSES
from boundarylab.errors import InputError
from boundarylab.methods.account import BAYES_RULE, Explanation, Section, bayes_rule, evidence
from boundarylab.methods.encoding import Encoding, as_frame, sorted_levels
from boundarylab.methods.lattice import Lattice
from boundarylab.methods.parameters import Parameter

TIE = 1e-12  # posteriors this close differ by rounding alone


class Method(BaseEstimator, ABC):
    """A scikit-learn estimator on numeric and categorical columns."""

    title: ClassVar[str]
    about: ClassVar[str]  # what it assumes, and when it fails
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    takes_gaps: ClassVar[bool] = False  # whether missing values are allowed
    averages_unseen: ClassVar[bool] = False  # see `Encoding.design`
    stepwise: ClassVar[bool] = False  # whether predictions jump from one place to the next
    swept: ClassVar[str | None] = None  # a parameter whose values `sweep` covers in one pass

    def fit(self, X: Any, y: Any) -> Self:
        for parameter in self.parameters:
            parameter.check(getattr(self, parameter.name))
        if y is None:
            raise InputError(f"{self.title} requires y to be passed, but the target y is None.")
        frame = as_frame(X)
        plain = isinstance(y, pd.Series | np.ndarray) and y.ndim == 1
        target = y if plain else column_or_1d(y, warn=True)
        if len(target) != len(frame):
            raise InputError(f"X has {len(frame):,} rows but y has {len(target):,}.")
        self.notes_: list[str] = []
        categories = [name for name in frame.columns.tolist() if self._counts_as_category(name)]
        self.encoding_ = Encoding.learn(frame, isinstance(X, pd.DataFrame), categories)
        self.n_features_in_ = frame.shape[1]
        if self.encoding_.named:
            self.feature_names_in_ = np.array(self.encoding_.names, dtype=object)
        self.rows_ = frame.index
        design = self.encoding_.design(frame, self.takes_gaps, self.averages_unseen)
        self._fit(design, self._learn_target(target))
        self._trained_on = _fingerprint(design), target.copy()
        return self

    def design(self, X: Any) -> Floats:
        """`X` as this model's (rows, terms) matrix of numbers."""
        check_is_fitted(self, "encoding_")
        frame = self.encoding_.select(X, type(self).__name__)
        return self.encoding_.design(frame, self.takes_gaps, self.averages_unseen)

    def known_target(self, X: Any) -> Any:
        """The training target if `X` is the training data, and otherwise None."""
        fingerprint, target = self._trained_on
        return target if _fingerprint(self.design(X)) == fingerprint else None

    def notes_for(self, X: Any) -> list[str]:
        """What is doubtful about predicting these rows."""
        return list(self.encoding_.unseen(self.encoding_.select(X)))

    def explain(self, point: Any) -> Explanation:
        """The arithmetic for one row: a dict by feature, a Series, or a table of one row."""
        if isinstance(point, Mapping | pd.Series):
            point = pd.DataFrame([dict(point)])
        design = self.design(point if isinstance(point, pd.DataFrame) else np.atleast_2d(point))
        if len(design) != 1:
            raise InputError(f"explain takes one row, not {len(design):,}.")
        return self._explain(design)

    def effort(self, on_slice: bool = False) -> float:
        """Roughly the nanoseconds that one prediction takes, for deciding how many to ask for."""
        return 20.0 * (1 if on_slice else len(self.encoding_.terms))

    def summary(self) -> list[Section]:
        """The fitted model, in tables and equations."""
        return []

    def _counts_as_category(self, name: str) -> bool:
        """Whether this column's numbers are codes for levels."""
        return False

    @abstractmethod
    def _learn_target(self, target: Any) -> Any: ...

    @abstractmethod
    def _fit(self, design: Floats, target: Any) -> None: ...

    @abstractmethod
    def _explain(self, point: Floats) -> Explanation: ...

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.takes_gaps
        return tags


class Classifier(ClassifierMixin, Method):
    """Subclasses write `_fit(design, codes)` and `_log_scores(design)`."""

    @abstractmethod
    def _log_scores(self, design: Floats) -> Floats:
        """(rows, classes): the log posteriors, up to a constant in each row."""

    def _tie_ranks(self, design: Floats) -> Floats:
        """(classes, rows): among tied classes the lowest rank wins, then the first."""
        return np.zeros((len(self.classes_), len(design)))

    def _lattice_posterior(self, lattice: Lattice) -> Floats:
        """(classes, up, across). Override it where scores split by axis."""
        return normalise(lattice.evaluate(lambda points: self._log_scores(points).T))

    def predict_proba(self, X: Any) -> Floats:
        return self._posterior(self.design(X)).T

    def predict(self, X: Any) -> Labels:
        winners = self.judge(self.design(X))[1]
        return self.classes_[winners]

    def judge(self, design: Floats, costs: Floats | None = None) -> tuple[Floats, Ints]:
        """Posteriors (rows, classes) and the position of each predicted class, in one pass."""
        posterior = self._posterior(design)
        return posterior.T, choose(posterior, lambda tied: self._tie_ranks(design[tied]), costs)

    def judge_lattice(self, lattice: Lattice, costs: Floats | None = None) -> tuple[Floats, Ints]:
        """`judge` on a grid: posteriors (up, across, classes) and winners (up, across)."""
        posterior = self._lattice_posterior(lattice)
        return judged(posterior, lambda tied: self._tie_ranks(lattice.points(tied)), costs)

    def log_joint(self, design: Floats) -> Floats | None:
        """(rows, classes) of ln π_c f_c(x), for a method that models the densities."""
        return None

    def spreads(self) -> tuple[Floats, Floats] | None:
        """Class means (classes, terms) and covariances, for a method that assumes normality."""
        return None

    def _judge_one(self, point: Floats) -> tuple[Floats, int]:
        posterior, winners = self.judge(point)
        return posterior[0], int(winners[0])

    def _posterior(self, design: Floats) -> Floats:
        return normalise(np.array(self._log_scores(design).T, order="C"))

    def _learn_target(self, target: Any) -> Ints:
        codes, classes = sorted_levels(target)
        name = getattr(target, "name", None) or "The target"
        if codes.min() < 0:
            raise InputError(f"{name} is missing (NaN) in some rows. Leave those rows out.")
        if (
            classes.dtype.kind == "f"
            and not (np.isfinite(classes) & (classes == classes.round())).all()
        ):
            raise InputError(
                f"{name} is a continuous measurement, not a set of classes. "
                "Choose a column of labels, or use KNN regression."
            )
        if len(classes) < 2:
            raise InputError(f"{name} has only one class, {classes[0]}; two or more are needed.")
        if len(classes) > MAX_CLASSES:
            raise InputError(f"{name} has {len(classes):,} classes; the limit is {MAX_CLASSES}.")
        self.classes_: Labels = classes
        self.counts_ = np.bincount(codes).astype(float)
        return codes

    def _explain(self, point: Floats) -> Explanation:
        scores = self._log_scores(point)
        terms = pd.DataFrame(scores, index=["log score"], columns=self.classes_)
        winner = self._judge_one(point)[1]
        worked = (bayes_rule(scores[0], winner),)
        return Explanation((BAYES_RULE,), worked, terms.T, terms, winner, evidence(terms, winner))


def normalise(scores: Floats) -> Floats:
    """Bayes' rule in logs: scores (classes, ...) become posteriors, in place."""
    scores -= scores.max(axis=0)
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=0)
    return scores


def choose(posterior: Floats, ranks: Callable[[Ints], Floats], costs: Floats | None = None) -> Ints:
    """The winner in each column of (classes, rows); `ranks` is asked about tied columns only.

    `costs[c]` is the cost of missing a row of class c, so the cheapest answer has the largest
    cost × posterior. A tie under unequal costs goes to the first class: a threshold must be passed.
    """
    weighted = costs is not None and np.ptp(costs) > 0
    if costs is not None and weighted:
        posterior = posterior * (costs / np.max(costs))[:, None]
    bar = posterior.max(axis=0)
    bar *= 1 - TIE
    leading = (posterior >= bar).view(np.uint8)
    # A sum over classes is far quicker than argmax along so short an axis.
    winners = (leading * np.arange(len(leading), dtype=np.uint8)[:, None]).sum(0, dtype=np.uint8)
    if len(tied := np.flatnonzero(leading.sum(axis=0, dtype=np.uint8) > 1)):
        order = 0.0 if weighted else ranks(tied)
        winners[tied] = np.where(leading[:, tied], order, np.inf).argmin(axis=0)
    return winners


def judged(
    posterior: Floats, ranks: Callable[[Ints], Floats], costs: Floats | None
) -> tuple[Floats, Ints]:
    """What `judge_lattice` returns, from posteriors (classes, up, across)."""
    winners = choose(posterior.reshape(len(posterior), -1), ranks, costs)
    return np.moveaxis(posterior, 0, -1), winners.reshape(posterior.shape[1:])


def log_of(values: Floats) -> Floats:
    """The logarithm, with ln 0 = −∞ and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(values)


def _fingerprint(design: Floats) -> tuple[int, bytes]:
    return len(design), design[:: len(design) // 1000 + 1].tobytes()
