"""Error against K, pooling or the penalty, and against the number of training rows."""

import zlib
from typing import Any

import pandas as pd
import streamlit as st

from boundarylab.data import Problem
from boundarylab.digits import plain
from boundarylab.evaluation.comparison import error_name, error_text
from boundarylab.evaluation.fitting import varied
from boundarylab.evaluation.folds import Folds, KFold
from boundarylab.evaluation.held_out import FITS_TO_TUNE
from boundarylab.evaluation.tuning import best_value, tunable, tuning_curve
from boundarylab.evaluation.validation import learning_curve
from boundarylab.export import summary
from boundarylab.figures.errors import curves_picture
from boundarylab.methods.parameters import Choice, Number
from boundarylab.methods.registry import methods_for
from boundarylab.wording import listed
from ui import dataset, memory, models, settings, show
from ui.evaluation import parts, splitting, training

_HEIGHT = 420


def is_tuned(slot: str, problem: Problem) -> bool:
    """Whether the slot's value is still the one that was picked as the best for this problem."""
    model, picked = (
        models.estimator(slot, problem),
        settings.everything().get(settings.TUNED + slot),
    )
    declared = tunable(model)
    return declared is not None and picked == _mark(getattr(model, declared.name), problem)


def use_best(slot: str, problem: Problem) -> None:
    curve = _curve(slot, "", models.estimator(slot, problem), problem)
    _use(slot, curve, _best(curve), problem)


def tab(problem: Problem, slot: str) -> None:
    model = models.estimator(slot, problem)
    if (declared := tunable(model)) is None:
        others = [kind.title for kind in methods_for(problem.regression).values() if tunable(kind)]
        show.text(f"{model.title} has nothing to tune. {listed(others)} do: choose one above.")
        return
    variants, name = _variants(model), declared.name
    chosen = next(title for title, changes in variants.items() if not changes)
    with st.container(gap="xsmall"):
        curves = {
            title: _curve(slot, title if changes else "", varied(model, **changes), problem)
            for title, changes in variants.items()
        }
    best, symbol = _best(curves[chosen]), summary.symbol(name)
    error = error_text(curves[chosen]["cv_error"].min(), problem.regression)
    with st.container(horizontal=True, vertical_alignment="center"):
        parts.verdict(
            f"{model.title}{f' ({chosen})' if chosen else ''} has its lowest held-out "
            f"{error_name(problem.regression)}, {error}, at {symbol} = {plain(best)}."
        )
        in_use = getattr(model, name) == best
        st.button(
            f"{symbol} = {plain(best)} is in use" if in_use else f"Use {symbol} = {plain(best)}",
            type="primary",
            on_click=_use,
            args=(slot, curves[chosen], best, problem),
            disabled=in_use,
        )

    def clicked(place: list[float]) -> None:
        title = list(curves)[int(place[0])]
        for other, value in variants[title].items():
            settings.put(f"{slot}.{other}", value)
        _use(slot, curves[title], curves[title][name].tolist()[int(place[1])], problem)

    show.chart(curves_picture(curves, problem.regression, chosen), "tuning", _HEIGHT, clicked)
    honesty = (
        "The lowest is optimistic, since it was picked as the lowest: if you use it, Methods and "
        f"Errors choose {symbol} again inside each fold."
        if splitting.cross_validates(problem)
        else f"The curves come from {FITS_TO_TUNE} folds of the training rows, so the split's "
        "test rows stay unseen and can judge the choice."
    )
    _caption(f"Click any point to use it. {honesty}{_tuning_rows(problem).remark}")


def learning_tab(problem: Problem, slot: str) -> None:
    model, folds = models.estimator(slot, problem), splitting.folds(problem)
    if folds.leaves_one_out:  # it would need every size fitted once for every row
        table = dataset.loaded().table
        folds = memory.remember("learning folds", problem, lambda: KFold().folds(problem, table))
    rows = _portion(problem, folds, "learning")
    curve = parts.watched(
        "learning curve",
        (rows, slot, model.get_params()),
        "Fitting on growing samples",
        lambda progress: learning_curve(
            model, rows.X, rows.y, rows.folds, fill=problem.filled > 0, progress=progress
        ),
    )
    ends = curve.iloc[[max(len(curve) - 3, 0), -1]]
    few, many = (error_text(error, problem.regression) for error in ends["cv_error"])
    parts.verdict(
        f"{model.title} has a held-out {error_name(problem.regression)} of {few} with "
        f"{ends['rows'].iloc[0]:,} training rows, and {many} with {ends['rows'].iloc[1]:,}."
    )
    show.chart(curves_picture({"": curve}, problem.regression), "learning", _HEIGHT)
    _caption(
        "While the held-out curve still falls, more rows would help. Where the two have met, only "
        f"other features or another method would. By {folds.description}.{rows.remark}"
    )


def _caption(words: str) -> None:
    with st.container(key="wide-caption"):
        show.text(words, small=True)


def _use(slot: str, curve: pd.DataFrame, value: float, problem: Problem) -> None:
    settings.put(f"{slot}.{curve.columns[0]}", value)
    settings.put(settings.TUNED + slot, _mark(value, problem) if value == _best(curve) else None)


def _mark(value: float, problem: Problem) -> list[str]:
    """The value, and a checksum of what it was picked for. Links may hold it: it has no data."""
    columns = repr((problem.y.name, sorted(problem.X.columns), len(problem.y)))
    return [settings.spell(value), f"{zlib.crc32(columns.encode()):x}"]


def _best(curve: pd.DataFrame) -> Any:
    return best_value(curve.iloc[:, 0], curve["cv_error"])


def _portion(problem: Problem, folds: Folds, name: str) -> splitting.Portion:
    """With many features, a search for neighbours takes time by the square of the rows."""
    return splitting.portion(problem, folds, 20_000 if problem.X.shape[1] <= 4 else 3000, name)


def _tuning_rows(problem: Problem) -> splitting.Portion:
    """A single split's test rows take no part: the folds are those that validation tunes on."""
    if splitting.cross_validates(problem):
        return _portion(problem, splitting.folds(problem), "tuning")
    known, table = training.part(problem), dataset.loaded().table
    folds = memory.remember("inner folds", known, lambda: KFold(FITS_TO_TUNE).folds(known, table))
    return _portion(known, folds, "tuning")


def _curve(slot: str, variant: str, model: Any, problem: Problem) -> pd.DataFrame:
    rows, declared = _tuning_rows(problem), tunable(model)
    assert declared is not None
    options: dict[str, Any] = {"fill": problem.filled > 0, "most_fits": splitting.MOST_FITS}
    return parts.watched(
        f"curve {slot} {variant}",
        (rows, model.get_params() | {declared.name: None}),
        f"Tuning {model.title}",
        lambda progress: tuning_curve(
            model, rows.X, rows.y, folds=rows.folds, progress=progress, **options
        ),
    )


def _variants(model: Any) -> dict[str, dict[str, Any]]:
    """The changes that give each option of the model's main choice, such as the distance."""
    choice = next((p for p in model.parameters if type(p) is Choice and not p.folded), None)
    if choice is None:
        return {"": {}}
    variants = {}
    for option, title in choice.options.items():
        is_set = getattr(model, choice.name) == option
        changes: dict[str, Any] = {} if is_set else {choice.name: option}
        for own in model.parameters:
            if isinstance(own, Number) and own.only_when == (choice.name, option):
                value = getattr(model, own.name)
                if not is_set and value == getattr(type(model)(), own.name):
                    # Its default would only repeat another option, as w = 2 is Euclidean.
                    value = changes[own.name] = next((s for s in own.stops if s > value), value)
                title = f"{title}, {own.name} = {plain(value)}"
        variants[title] = changes
    return variants
