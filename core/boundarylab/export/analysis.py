"""Everything that was chosen in an analysis: enough to repeat it in a script or a report."""

from dataclasses import dataclass, field
from typing import Any

from boundarylab.data import Problem
from boundarylab.evaluation.folds import Scheme


@dataclass(frozen=True)
class Source:
    name: str  # of the file, or the sample's title
    sample: str | None = None  # its key in SAMPLES
    options: dict[str, Any] = field(default_factory=dict)  # for `read_table`


@dataclass(frozen=True)
class Rule:
    """How posteriors become decisions. By default the largest wins."""

    positive: int = 1  # the class that the curves are about
    costs: list[float] | None = None  # of missing a row of each class

    @property
    def threshold(self) -> float:
        """Of two classes: the posterior that the positive one must pass."""
        return 0.5 if self.costs is None else self.costs[1 - self.positive] / sum(self.costs)

    def words(self, classes: Any) -> str:
        if self.costs is None:
            return "The class with the largest posterior is predicted."
        if len(classes) == 2:
            # A posterior exactly at the threshold goes to the first class.
            label, passes = classes[self.positive], "above" if self.positive else "at least"
            return f"{label} is predicted when its posterior is {passes} {self.threshold:.10g}."
        costs = ", ".join(f"{c} {cost:g}" for c, cost in zip(classes, self.costs, strict=True))
        return f"The cheapest class is predicted. A missed row costs: {costs}."


@dataclass(frozen=True, eq=False)
class Analysis:
    source: Source
    problem: Problem
    fill: bool
    scheme: Scheme
    models: dict[str, Any]  # not fitted, by title
    tuned: list[str]  # the titles of those that are tuned again inside each fold
    chosen: str
    rule: Rule = Rule()
    second_file: str | None = None  # the name of a file to score
