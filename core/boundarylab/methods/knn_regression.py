"""KNN regression: the mean target of the K nearest rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin

from boundarylab.arrays import Floats
from boundarylab.digits import latex, latex_sum
from boundarylab.methods.account import Bars, Explanation
from boundarylab.methods.encoding import numbers
from boundarylab.methods.lattice import Lattice
from boundarylab.methods.nearest import Nearest
from boundarylab.methods.tiles import lattice_average


class KNNRegressor(RegressorMixin, Nearest):
    """KNN regression. Rows tied at the K-th distance share the remaining weight."""

    title = "KNN regression"
    about = (
        "KNN regression predicts the mean target of the K nearest rows, and assumes only that the "
        "target changes slowly from place to place. A small K chases the noise; a large K flattens "
        "peaks and valleys. It cannot follow a trend beyond the data, where it levels off. Like "
        "KNN, it fails with many features, where no row is really near."
    )

    def _learn_target(self, target: Any) -> Floats:
        return numbers(str(getattr(target, "name", None) or "The target"), pd.Series(target))

    def _fit(self, design: Floats, values: Floats) -> None:
        self._fit_voters(design, np.zeros(len(values), dtype=np.int8), values)

    def predict(self, X: Any) -> Floats:
        return self._average(self.design(X))[0]

    def predict_lattice(self, lattice: Lattice) -> Floats:
        return lattice_average(*self._facing(lattice), self.k_)[0]

    def sweep(self, where: Floats | Lattice, ks: Sequence[int]) -> Floats:
        """(ks, points): the predictions for every K from one search."""
        return self._sweep(where, ks)[0][:, 0]

    def _explain(self, point: Floats) -> Explanation:
        neighbours, reach = self._neighbours(point)
        targets, votes = self._values[neighbours["position"]], neighbours["vote"].to_numpy()
        terms = pd.DataFrame({"value": votes * targets / self.k_}, index=neighbours.index)
        shown = np.unique(np.r_[0 : min(len(votes), 5), len(votes) - 1])
        total = latex_sum(
            (
                latex(target) if vote == 1 else rf"{latex(vote, 3)} \cdot {latex(target)}"
                for target, vote in zip(targets[shown], votes[shown], strict=True)
            ),
            most=5,
        )
        mean = terms["value"].sum()
        offsets = pd.Series(targets - mean, neighbours.index).head(10).rename("row {}".format)
        return Explanation(
            formula=(self._distance_formula(), r"\hat y = \frac1K \sum_{i \text{ near } x} y_i"),
            worked=(rf"\hat y = ({total}) / {self.k_} = {latex(mean)}",),
            table=self._listing(neighbours, "target", targets),
            terms=terms,
            winner=0,
            chart=Bars("Nearest targets, from their mean", offsets, np.full(len(offsets), -1)),
            remark=self._sharing_remark(neighbours),
            in_logs=False,
            reach=reach,
        )
