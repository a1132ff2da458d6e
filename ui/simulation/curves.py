"""True error against the sample size, and against K."""

from functools import partial

import pandas as pd
import streamlit as st

from boundarylab.figures.stage import error_picture
from boundarylab.methods.registry import methods_for
from boundarylab.simulation import experiments
from ui import memory, model_controls, models, show
from ui.simulation.lineup import Lineup
from ui.simulation.truth import Case

_HEIGHT = 540
_SAMPLES_FOR_K = 12


def by_size(case: Case, lineup: Lineup) -> None:
    examiner, inputs = case.examiner(coarse=True), (case.scene, case.seed)
    draw = partial(experiments.samples_by_size, case.truth, case.seed)
    with st.spinner("Fitting hundreds of samples…"):
        samples = memory.remember("samples by size", inputs, draw)
        work = partial(experiments.error_by_size, samples=samples, examiner=examiner)
        errors = pd.DataFrame(lineup.each("by size", inputs, work))
    if not errors.empty:
        runs = [
            f"{title} at n = {first}" if first == last else f"{title} from n = {first} to {last}"
            for title, first, last in experiments.leaders(errors)
        ]
        show.heading(f"Lowest error: {'; '.join(runs)}", case.title())
        picture = error_picture(errors, "sample size n", "mean true error", examiner.bayes_error)
        show.chart(picture, "error by size", _HEIGHT)
        counts = [len(own) for own in samples.values()]
        show.text(
            f"Each point is the mean of {min(counts)} to {max(counts)} fresh samples, the same for "
            "every model. Variance fades as n grows; a curve that levels off above the Bayes "
            "error shows bias.",
            small=True,
        )
    show.notes(lineup.refusals.values())


def choose_swept(case: Case) -> str:
    """The settings of the first method that has a K."""
    slot, kind = next((slot, kind) for slot, kind in methods_for().items() if kind.swept)
    with st.popover(kind.title), st.container(width=740):
        model_controls.panel(slot, case.problem)
    return slot


def by_k(case: Case, slot: str) -> None:
    model, examiner = models.estimator(slot, case.problem), case.examiner(coarse=True)

    def swept() -> pd.DataFrame:
        samples = experiments.fresh_samples(case.truth, case.n, case.seed, _SAMPLES_FOR_K)
        return experiments.error_by_k(model, samples, examiner, experiments.odd_ks(case.n))

    with st.spinner("Trying every K…"):
        errors = memory.remember("by k", (case, model.get_params() | {model.swept: 0}), swept)
    true = errors["True error"]
    show.heading(
        f"{model.title}'s true error is lowest at K = {true.idxmin()}: {true.min():.1%}",
        case.title(),
    )
    picture = error_picture(errors, "neighbours K", "mean error", examiner.bayes_error)
    show.chart(picture, "error by k", _HEIGHT)
    show.text(
        f"Each point is the mean of {_SAMPLES_FOR_K} fresh samples of {case.n:,} rows. On the "
        "left the model overfits: it is right on its training rows and wrong on new ones. On the "
        "right it underfits, and is wrong on both.",
        small=True,
    )
