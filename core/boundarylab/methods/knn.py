"""K nearest neighbours: the K nearest rows vote."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from boundarylab.arrays import Floats, Ints
from boundarylab.digits import latex
from boundarylab.methods.account import Bars, Explanation
from boundarylab.methods.base import TIE, Classifier, choose, judged, log_of
from boundarylab.methods.lattice import Lattice
from boundarylab.methods.nearest import Nearest
from boundarylab.methods.neighbours import Voters
from boundarylab.methods.tiles import lattice_average
from boundarylab.wording import listed


class KNN(Nearest, Classifier):
    """K nearest neighbours. A tied vote goes to the tied class with the nearest row."""

    title = "KNN"
    about = (
        "K nearest neighbours assumes only that rows close together tend to share a class, so its "
        "boundary can take any shape. A small K follows the noise; a large K blurs real detail and "
        "favours large classes. It needs many rows, and it fails with many features or useless "
        "ones, where no row is really near. In raw units the widest feature decides alone."
    )

    def _fit(self, design: Floats, codes: Ints) -> None:
        self._fit_voters(design, codes, np.ones(len(codes)))
        if self.k_ == len(codes) and (self.counts_ == self.counts_.max()).sum() > 1:
            self.notes_.append(
                "With every row voting, the largest classes tie everywhere. So the boundary and "
                "the accuracy come from the tie rule alone: the nearest row decides, as at K = 1."
            )

    def _log_scores(self, design: Floats) -> Floats:
        return log_of(self._average(design)).T

    def _tie_ranks(self, design: Floats) -> Floats:
        return self.voters_.ranks(self.place(design), self.k_)

    def judge(self, design: Floats, costs: Floats | None = None) -> tuple[Floats, Ints]:
        """The one search settles the ties too."""
        voters = self.voters_
        posterior, winners = np.empty((voters.width, len(design))), np.empty(len(design), np.uint8)
        for at, distances, found, kth in voters.nearest(self.place(design), self.k_):
            posterior[:, at] = shares = voters.vote(distances, found, kth, self.k_)
            winners[at] = choose(shares, partial(_ranks_among, voters, distances, found), costs)
        return posterior.T, winners

    def judge_lattice(self, lattice: Lattice, costs: Floats | None = None) -> tuple[Floats, Ints]:
        voters, flat = self._facing(lattice)
        posterior = lattice_average(voters, flat, self.k_)
        return judged(posterior, lambda tied: voters.ranks(flat.points(tied), self.k_), costs)

    def sweep(self, where: Floats | Lattice, ks: Sequence[int]) -> tuple[Floats, Ints]:
        """`judge` for every K from one search: (ks, points, classes) and (ks, points)."""
        posteriors, ranks = self._sweep(where, ks)
        winners = [choose(posterior, lambda tied: ranks[:, tied]) for posterior in posteriors]
        return posteriors.swapaxes(1, 2), np.array(winners)

    def _explain(self, point: Floats) -> Explanation:
        neighbours, reach = self._neighbours(point)
        codes = self._outputs[neighbours["position"]]
        votes = np.bincount(codes, neighbours["vote"], len(self.classes_))
        terms = pd.DataFrame([votes / self.k_], index=["votes / K"], columns=self.classes_)
        winner = self._judge_one(point)[1]
        remark = self._sharing_remark(neighbours)
        if (tied := votes >= votes.max() * (1 - TIE)).sum() > 1:
            ranks = self._tie_ranks(point)[tied, 0]
            reason = (
                "it has the nearest row"
                if (ranks == ranks.min()).sum() == 1
                else "their nearest rows tie too, and it comes first in order"
            )
            remark += (
                f" The vote is tied between {listed(self.classes_[tied])}."
                f" It goes to {self.classes_[winner]}: {reason}."
            )
        share = latex(votes[winner] / self.k_, 3)
        return Explanation(
            formula=(self._distance_formula(), r"P(c \mid x) = \frac{\text{votes for } c}{K}"),
            worked=(rf"P = \frac{{{latex(votes[winner])}}}{{{self.k_}}} = {share}",),
            table=self._listing(neighbours, "class", self.classes_[codes]),
            terms=terms,
            winner=winner,
            chart=Bars("Votes", pd.Series(votes, self.classes_)[votes > 0], np.flatnonzero(votes)),
            remark=remark,
            in_logs=False,
            reach=reach,
        )


def _ranks_among(voters: Voters, distances: Floats, found: Ints, tied: Ints) -> Floats:
    return voters.class_ranks(distances[:, tied], found[:, tied])
