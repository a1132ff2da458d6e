"""The rows that a map draws: all of them, or a fixed sample of a large table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.arrays import Ints
from boundarylab.methods.base import Method

MOST_DRAWN = 2000
_LEAST_OF_A_CLASS = 10


@dataclass(frozen=True)
class Rows:
    """Nothing is worked out until a figure asks, so a bare grid pays nothing for it."""

    model: Any
    X: pd.DataFrame
    given_truth: Any

    @cached_property
    def all_truth(self) -> pd.Series | None:
        truth = self.given_truth
        if truth is None and isinstance(self.model, Method):
            truth = self.model.known_target(self.X)
        return None if truth is None else pd.Series(truth)

    @cached_property
    def positions(self) -> Ints:
        if len(self.X) <= MOST_DRAWN:
            return np.arange(len(self.X))
        chosen = np.random.default_rng(0).choice(len(self.X), MOST_DRAWN, replace=False)
        if self.all_truth is not None and hasattr(self.model, "classes_"):
            # A class too rare for the sample would otherwise vanish from the picture.
            drawn = self.all_truth.iloc[chosen].value_counts()
            for label in self.model.classes_:
                if drawn.get(label, 0) < _LEAST_OF_A_CLASS:
                    members = np.flatnonzero(self.all_truth == label)
                    chosen = np.append(chosen, members[:_LEAST_OF_A_CLASS])
        return np.unique(chosen)

    @cached_property
    def frame(self) -> pd.DataFrame:
        return self.X if len(self.X) <= MOST_DRAWN else self.X.iloc[self.positions]

    @cached_property
    def truth(self) -> Any:
        """The drawn rows' classes, as positions (-1 if the model lacks it), or their targets."""
        if self.all_truth is None:
            return None
        values = self.all_truth.iloc[self.positions]
        if hasattr(self.model, "classes_"):
            return pd.Index(self.model.classes_).get_indexer(np.asarray(values))
        return values.to_numpy(dtype=float)
