"""Fitting on only the training rows of Evaluate's split, so that the others can judge the fit."""

from dataclasses import dataclass, replace

import streamlit as st

from boundarylab.arrays import Ints
from boundarylab.data import Problem, fill_missing
from boundarylab.errors import InputError
from boundarylab.evaluation.folds import Folds
from boundarylab.wording import counted, listed
from ui import controls, memory, navigation, settings, show
from ui.evaluation import splitting


@dataclass(frozen=True, eq=False)
class Training(Problem):
    """A problem's training rows, with the rows that were kept from them."""

    held_out: Problem
    source: Problem  # both together
    folds: Folds

    @property
    def words(self) -> str:
        return f"Fitted on {counted(len(self.y), 'row')} only, by {self.folds.description}."


def part(problem: Problem) -> Training:
    folds = splitting.single_split(problem)
    return memory.remember("training", (problem, folds), lambda: _parted(problem, folds))


def choose(problem: Problem) -> Problem:
    """A switch for the sidebar, and the rows to fit on."""
    help = (
        "Keeps rows out of the fit, and scores the model on them. They are those of the split on "
        "Evaluate, or a random hold-out while Evaluate cross-validates."
    )
    if not controls.switch("Hold out test rows", settings.HOLD_OUT, help=help):
        return problem
    counts = st.container()
    st.page_link(navigation.page("evaluate"), label="Choose on Evaluate", icon=":material/tune:")
    training = part(problem)
    with counts:
        show.text(
            f"{len(training.y):,} to fit on, {len(training.held_out.y):,} held out.", small=True
        )
    return training


def whole(problem: Problem) -> Problem:
    return problem.source if isinstance(problem, Training) else problem


def explore_button() -> None:
    help = "Opens the chosen method on Explore, fitted on this split's training rows only."
    if st.button("Explore this fit", help=help, icon=":material/explore:"):
        settings.put(settings.HOLD_OUT, True)
        st.switch_page(navigation.page("explore"))


def _parted(problem: Problem, folds: Folds) -> Training:
    train, test = folds.split(0)
    known = problem.gappy.take(train)

    def taken(rows: Ints) -> Problem:
        gappy = known if rows is train else problem.gappy.take(rows)
        X = fill_missing(gappy, known) if problem.filled else gappy
        return replace(problem, X=X, y=problem.y.take(rows), gappy=gappy)

    training = Training(**vars(taken(train)), held_out=taken(test), source=problem, folds=folds)
    if not problem.regression:
        sizes = training.y.value_counts(sort=False)
        if absent := list(sizes.index[sizes == 0]):
            raise InputError(
                f"This split leaves no row of class {listed(absent)} to fit on. "
                "Choose another on Evaluate."
            )
    return training
