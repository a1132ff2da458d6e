"""Naive Bayes: within a class, the features are independent."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from boundarylab.arrays import Floats, Ints
from boundarylab.digits import latex_exp
from boundarylab.errors import InputError
from boundarylab.methods import factors
from boundarylab.methods.account import BAYES_RULE, Explanation, Section, bayes_rule, evidence
from boundarylab.methods.base import Classifier, log_of, normalise
from boundarylab.methods.discriminant import floor_note, lone_note
from boundarylab.methods.kernel import EXACT_UP_TO, KernelDensity, silverman
from boundarylab.methods.lattice import Lattice
from boundarylab.methods.moments import FLOOR, Moments, informative_terms
from boundarylab.methods.parameters import PRIORS, ChoiceByColumn, Number
from boundarylab.methods.splitting import split_posterior
from boundarylab.wording import listed

DISTRIBUTIONS = ChoiceByColumn(
    name="distributions",
    label="Distribution",
    help="The shape of each numeric feature within a class: Bernoulli suits 0/1 columns and "
    "multinomial counts. Text columns are always categorical.",
    options={
        "normal": "Normal",
        "kernel": "Kernel density",
        "categorical": "Categorical",
        "bernoulli": "Bernoulli",
        "multinomial": "Multinomial",
    },
)
LAPLACE = Number(
    name="laplace",
    label="Laplace smoothing",
    help="Added to every count, so that a value never seen in a class does not rule it out.",
    stops=(0, 0.1, 0.25, 0.5, 1, 2, 5, 10),
    least=0,
    folded=True,
)
BANDWIDTH = Number(
    name="bandwidth",
    label="Bandwidth ×",
    help="Widens or narrows kernel densities, as a multiple of Silverman's rule.",
    stops=(0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.25, 1.5, 2, 3, 4, 5),
    least=0.001,
    most=1000,
    folded=True,
)


class NaiveBayes(Classifier):
    """Naive Bayes. A missing value or an unseen category leaves its factor out."""

    title = "Naive Bayes"
    about = (
        "Naive Bayes assumes that within a class the features are independent, so it multiplies "
        "one small distribution for each. That takes few rows, copes with many features and mixes "
        "numbers with categories. Correlated features are counted twice, which makes its "
        "posteriors too sure. It cannot see a pattern that lies only in a combination of features."
    )
    parameters = (DISTRIBUTIONS, LAPLACE, BANDWIDTH, PRIORS)
    takes_gaps = True

    def __init__(
        self,
        distributions: str | Mapping[str, str] = "normal",
        laplace: float = 1,
        bandwidth: float = 1,
        priors: Any = None,
    ) -> None:
        self.distributions = distributions
        self.laplace = laplace
        self.bandwidth = bandwidth
        self.priors = priors

    def _counts_as_category(self, name: str) -> bool:
        chosen = self.distributions
        return (chosen.get(name) if isinstance(chosen, Mapping) else chosen) == "categorical"

    def _fit(self, design: Floats, codes: Ints) -> None:
        self.priors_ = PRIORS.resolve(self.priors, self.classes_, self.counts_)
        kinds = self._kinds()
        found = [*self._continuous(design, codes, kinds), *self._discrete(design, codes, kinds)]
        self.factors_ = sorted(found, key=lambda factor: factor.columns[0])

    def _kinds(self) -> dict[int, str]:
        """The distribution of each numeric column, by its place in the design matrix."""
        numeric = [feature.start for feature in self.encoding_.features if not feature.levels]
        if not isinstance(self.distributions, Mapping):
            return dict.fromkeys(numeric, self.distributions)
        kinds = dict.fromkeys(numeric, "normal")
        for name, kind in self.distributions.items():
            feature = self.encoding_.feature(name)
            if not feature.levels and kind == "categorical":
                raise InputError(f"Name column {name} as {feature.name} to make it categorical.")
            if not feature.levels:
                kinds[feature.start] = kind
            elif kind != "categorical":
                raise InputError(
                    f"{name} holds categories, so it cannot be {kind}. Use categorical."
                )
        return kinds

    def _continuous(
        self, design: Floats, codes: Ints, kinds: dict[int, str]
    ) -> Iterator[factors.Factor]:
        moments = Moments.of(design, codes)
        columns = np.array([at for at in kinds if kinds[at] in ("normal", "kernel")], dtype=int)
        terms = informative_terms(moments, self.encoding_, columns, self.notes_, spare_rows=8)
        self._design_means = moments.means
        if len(terms.columns) and (lone := self.counts_ == 1).any():
            self.notes_.append(lone_note(self.classes_[lone]))
        for column, name, centre, spread in zip(
            terms.columns, terms.names, terms.centre, terms.spread, strict=True
        ):
            counts = moments.counts[:, column]
            if (absent := counts == 0).any():
                owner = listed(self.classes_[absent])
                self.notes_.append(f"Class {owner} has no value of {name}, so it is set aside.")
                continue
            squares = moments.squares[:, column] * (moments.unit[column] / spread) ** 2
            pooled = squares.sum() / max((counts - 1).sum(), 1)
            variances = np.where(counts > 1, squares / np.maximum(counts - 1, 1), pooled)
            if (lone := (counts == 1) & (self.counts_ > 1)).any():
                self.notes_.append(f"In {name}: {lone_note(self.classes_[lone])}")
            if (flat := variances == 0).any():
                self.notes_.append(floor_note([name], f"class {listed(self.classes_[flat])}"))
            deviations = np.sqrt(np.where(flat, FLOOR, variances))
            means = (moments.means[:, column] - centre) / spread
            shared = (name, np.array([column]), centre, spread, means, deviations)
            if kinds[column] == "normal":
                yield factors.Normal(*shared)
            else:
                values = (design[:, column] - centre) / spread
                groups = [values[(codes == code) & ~np.isnan(values)] for code in range(len(means))]
                densities = [
                    KernelDensity(group, self.bandwidth * silverman(group, deviation))
                    for group, deviation in zip(groups, deviations, strict=True)
                ]
                yield factors.Kernel(*shared, densities)

    def _discrete(
        self, design: Floats, codes: Ints, kinds: dict[int, str]
    ) -> Iterator[factors.Factor]:
        def fitted(
            kind: type[factors.Discrete], name: str, columns: Any, outcomes: list[str]
        ) -> factors.Discrete:
            shares = factors.smoothed(kind.tallies(design[:, columns]), codes, self.laplace)
            return kind(name, np.array(columns), outcomes, shares)

        names = self.encoding_.terms
        for feature in self.encoding_.features:
            if len(feature.levels) > 1:
                columns = list(range(feature.span.start, feature.span.stop))
                yield fitted(
                    factors.Categorical, feature.name, columns, [*map(str, feature.levels)]
                )
        for column in (at for at in kinds if kinds[at] == "bernoulli"):
            present = design[:, column][~np.isnan(design[:, column])]
            if len(np.unique(present > 0)) < 2:
                self.notes_.append(
                    f"{names[column]} is always {'above 0' if present.sum() > 0 else '0 or less'}, "
                    "which is constant for a Bernoulli feature. It is set aside."
                )
                continue
            if not np.isin(present, (0, 1)).all():
                self.notes_.append(f"{names[column]} is not 0 or 1, so above 0 counts as 1.")
            yield fitted(factors.Bernoulli, names[column], [column], ["0", "1"])
        if counts := [at for at in kinds if kinds[at] == "multinomial"]:
            if negative := [names[at] for at in counts if (design[:, at] < 0).any()]:
                raise InputError(
                    f"Negative values in {listed(negative)}: a multinomial feature is a count. "
                    "Choose another distribution for it."
                )
            if len(counts) == 1:
                self.notes_.append(
                    f"A multinomial compares counts, so {names[counts[0]]} alone has no effect."
                )
            outcomes = [names[at] for at in counts]
            yield fitted(factors.Multinomial, listed(outcomes, 3), counts, outcomes)

    def _factor_logs(self, design: Floats) -> Iterator[Floats]:
        return (factor.log_density(design[:, factor.columns]) for factor in self.factors_)

    def log_joint(self, design: Floats) -> Floats:
        priors = np.tile(log_of(self.priors_)[:, None], len(design))
        return sum(self._factor_logs(design), priors).T

    def _log_scores(self, design: Floats) -> Floats:
        return self.log_joint(design)

    def _lattice_posterior(self, lattice: Lattice) -> Floats:
        across = np.tile(log_of(self.priors_)[:, None], len(lattice.across))
        up = np.zeros((len(self.classes_), len(lattice.up)))
        oblique = []
        for factor in self.factors_:
            own = Lattice(lattice.across[:, factor.columns], lattice.up[:, factor.columns])
            if not own.up.any():
                across += factor.log_density(own.across)
            elif (own.across == own.across[0]).all():
                up += factor.log_density(own.across[0] + own.up)
            else:
                oblique.append((own, factor))
        if not oblique:
            return split_posterior(across.T, up.T)
        parts = (own.evaluate(factor.log_density) for own, factor in oblique)
        return normalise(sum(parts, up[:, :, None] + across[:, None, :]))

    def effort(self, on_slice: bool = False) -> float:
        kernels = sum(isinstance(factor, factors.Kernel) for factor in self.factors_)
        summed = 0 if on_slice else self.counts_[self.counts_ <= EXACT_UP_TO].sum()
        return super().effort(on_slice) + 5 * kernels * summed

    def spreads(self) -> tuple[Floats, Floats] | None:
        variances = np.zeros_like(self._design_means)
        for factor in self.factors_:
            if isinstance(factor, factors.Normal):
                with np.errstate(over="ignore"):
                    variances[:, factor.columns[0]] = (factor.deviations * factor.spread) ** 2
        if not variances.any():
            return None
        return self._design_means, np.array([np.diag(row) for row in variances])

    def _explain(self, point: Floats) -> Explanation:
        logs = np.array([log_of(self.priors_), *(log[:, 0] for log in self._factor_logs(point))])
        names = ["prior π", *(factor.name for factor in self.factors_)]
        posterior, winner = self._judge_one(point)
        zero = logs == factors.IMPOSSIBLE
        if not zero[:, winner].any():
            logs[zero] = -np.inf
        terms = pd.DataFrame(logs, index=names, columns=self.classes_)
        log_joint = logs.sum(axis=0)
        products = np.exp(np.vstack([logs, log_joint]).clip(max=700))
        table = pd.DataFrame(
            np.vstack([products, posterior]), [*names, "product", "posterior"], self.classes_
        )
        shown = [latex_exp(value, 3) for value in logs[:, winner]]
        product = r" \cdot ".join(shown if len(shown) < 7 else [*shown[:4], r"\dots", shown[-1]])
        chart = evidence(terms, winner)
        deciding = chart.values[chart.values > 0].sort_values(ascending=False).index[:2]
        remark = f"Decided mostly by {listed(deciding)}." if len(deciding) else ""
        if zero.any():
            culprits, ruled_out = terms.index[zero.any(axis=1)], self.classes_[zero.any(axis=0)]
            remark = f"A factor of 0 in {listed(culprits)} rules out {listed(ruled_out)}."
        return Explanation(
            formula=(BAYES_RULE, r"f_c(x) = \textstyle\prod_j f_{jc}(x_j)"),
            worked=(
                rf"\pi f = {product} = {latex_exp(log_joint[winner], 3)}",
                bayes_rule(log_joint, winner),
            ),
            table=table,
            terms=terms,
            winner=winner,
            chart=chart,
            remark=remark,
        )

    def summary(self) -> list[Section]:
        priors = Section("Priors", pd.DataFrame({"prior π": self.priors_}, index=self.classes_))
        return [*(factor.section(self.classes_) for factor in self.factors_), priors]
