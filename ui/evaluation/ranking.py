"""The Features page: the best pairs, each feature's importance, and Fisher's projection."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from boundarylab.data import Problem, make_problem
from boundarylab.digits import plain
from boundarylab.errors import InputError
from boundarylab.evaluation.features import permutation_importance, rank_pairs
from boundarylab.evaluation.fitting import on_columns
from boundarylab.evaluation.folds import KFold
from boundarylab.evaluation.leave_one_out import blend_of
from boundarylab.evaluation.progress import Progress, steps
from boundarylab.figures.ranking import (
    GALLERY_COLUMNS,
    gallery_picture,
    importance_picture,
    pairs_picture,
)
from boundarylab.maps.grids import decision_map
from boundarylab.methods.fisher import Fisher
from boundarylab.methods.registry import methods_for
from boundarylab.wording import counted
from ui import controls, dataset, memory, models, navigation, settings, show
from ui.board import Board
from ui.evaluation import parts, splitting
from ui.views import View

_MOST_CANDIDATES = 60
_MOST_LEVELS = 20
_MOST_MISSING = 0.2  # the share of gaps that a usual candidate may have
_MAPS = 3 * GALLERY_COLUMNS


def candidates(problem: Problem) -> Problem:
    """A control for the columns to judge, and the problem that has them all."""
    table, target = dataset.loaded().table, str(problem.y.name)

    def is_usual(name: str) -> bool:
        column, kind = table.frame[name], table.kinds[name]
        suits = kind == "number" or (kind == "category" and column.nunique() <= _MOST_LEVELS)
        return suits and column.isna().mean() <= _MOST_MISSING

    others = [name for name in table.frame if name != target]
    usual = memory.remember(
        "usual candidates", (table, target), lambda: [*filter(is_usual, others)]
    )
    with st.popover("Candidate columns", icon=":material/checklist:"):
        label = (
            f"Up to {_MOST_CANDIDATES} columns. Identifiers, dates and sparse ones start unchosen."
        )
        names = controls.several(
            label,
            "rank.features",
            others,
            usual,
            max_selections=_MOST_CANDIDATES,
            width=520,
            wrap=True,
        )
    fill = controls.switched_on("fill")
    if memory.remember("gappy", (table, names), lambda: table.frame[names].isna().any(axis=None)):
        help = "Keeps the rows with gaps, filled with a median or mode from the training rows."
        fill = controls.switch("Fill gaps", "rank.fill", fill, help=help)
    wide = memory.remember(
        "candidates",
        (table, target, names, problem.regression, fill),
        lambda: make_problem(table, target, names, regression=problem.regression, fill=fill),
    )
    gaps = f"; {wide.left_out:,} are left out for missing values" * bool(wide.left_out)
    judged = counted(len(names), "column") + f" of {len(others):,}" * (len(names) < len(others))
    show.text(f"Judging {judged} on {counted(len(wide.y), 'row')}{gaps}.", small=True)
    return wide


def pairs_tab(wide: Problem, slot: str) -> None:
    if wide.X.shape[1] < 2:
        raise InputError("Ranking pairs needs two or more candidate columns.")
    model = models.estimator(slot, wide)
    rows = _portion(wide, 10, 20_000 if _is_batched(model, wide) else 2000)
    ranking = parts.watched(
        "ranking",
        (rows, slot, model.get_params()),
        f"Validating {model.title} on every pair",
        lambda progress: rank_pairs(
            model, rows.X, rows.y, rows.folds, fill=wide.filled > 0, progress=progress
        ),
    )

    def open_pair(rank: float) -> None:
        _use(list(ranking.iloc[int(rank), :2]), slot, wide)
        st.session_state["pair opened"] = True

    if st.session_state.pop("pair opened", False):
        st.switch_page(navigation.page("explore"))
    x, y, best = ranking.iloc[0]
    rank = "best" if len(ranking) > 1 else "only"
    optimism = (
        f"; the best of {len(ranking):,} pairs is optimistic, since it was picked as the best"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        parts.verdict(f"{x} and {y} are the {rank} pair for {model.title}: {_score(best, wide)}.")
        st.button(f"Open the {rank} pair", type="primary", on_click=open_pair, args=(0,))
    with st.container(key="wide-optimism"):
        show.text(
            f"Click a map to open it. Scores are on held-out rows, by {rows.folds.description}"
            f"{optimism * (len(ranking) > 1)}.{rows.remark}",
            small=True,
        )
    drawn = parts.watched(
        "gallery", ranking, "Drawing the maps", partial(_gallery, model, wide, ranking)
    )
    lines = -(-min(len(ranking), _MAPS) // GALLERY_COLUMNS)
    with st.container(key="gallery", gap="xsmall"):
        show.chart(drawn, "pair maps", 60 + 215 * lines, open_pair)
        if len(ranking) > _MAPS:
            show.heading(f"All {len(ranking):,} pairs")
            height = max(380, 160 + 17 * wide.X.shape[1])
            show.chart(pairs_picture(ranking), "pair scores", height, open_pair)


def importance_tab(wide: Problem, slot: str) -> None:
    model, rows = models.estimator(slot, wide), _portion(wide, 5, 2000)
    found = parts.watched(
        "importance",
        (rows, slot, model.get_params()),
        "Shuffling each feature",
        lambda progress: permutation_importance(
            model, rows.X, rows.y, rows.folds, fill=wide.filled > 0, progress=progress
        ),
    )
    helpful = list(found["feature"][found["importance"] > found["se"]])
    with st.container(horizontal=True, vertical_alignment="center"):
        parts.verdict(
            f"Given all the candidates, {model.title} leans most on {helpful[0]}."
            if helpful
            else f"{model.title} depends clearly on no single feature."
        )
        choices = (
            {f"Use the {len(helpful)} that matter": helpful}
            if 0 < len(helpful) < len(found)
            else {}
        )
        for label, names in (choices | {f"Use all {len(found)}": list(wide.X.columns)}).items():
            if st.button(label, help="Makes them the features, and opens Evaluate."):
                _use(names, slot, wide)
                st.switch_page(navigation.page("evaluate"))
    with st.container(key="wide-importance"):
        show.text(
            "Correlated features stand in for each other, so each can look needless. Features "
            f"chosen here make later errors a little optimistic. By {rows.folds.description}."
            + rows.remark,
            small=True,
        )
    height = 90 + max(22 * len(found), min(44 * len(found), 380))
    show.chart(importance_picture(found, wide.regression), "importances", height)


def fisher_tab(wide: Problem) -> None:
    if wide.X.shape[1] < 2:
        raise InputError("A projection needs two or more candidate columns.")
    fisher = parts.watched("fisher", wide, "Projecting", lambda _: Fisher().fit(wide.X, wide.y))
    lda = fisher.lda_
    view = View("fisher", list(wide.X.columns[:2]), wide, wide)
    parts.verdict(
        "The view of all the candidates that best separates the classes, with LDA's regions."
    )
    show.notes(fisher.notes_)
    with st.container(horizontal=True, gap="medium", key="stage"):
        with st.container(key="picture"):
            board = Board.of({lda.title: lda}, view)
            board.show("fisher map", probe=False, height="clamp(430px, 100vh - 18rem, 60vw)")
        with st.container(key="side", gap="xsmall"):
            show.subheading("Loadings: each feature's correlation with each axis")
            loadings = fisher.loadings_.iloc[:, :2]
            order = (loadings**2).sum(axis=1).sort_values(ascending=False).index
            show.two_places(loadings.loc[order])


def choose_method(problem: Problem) -> str:
    """Its own setting, since the quickest method makes the best first look at many pairs."""
    kinds = methods_for(problem.regression)
    usual = next((key for key, kind in kinds.items() if blend_of(kind())), None)
    titles = {key: kind.title for key, kind in kinds.items()}
    return controls.select("Judge with", "rank.method", titles, usual, width=175)


def _is_batched(model: Any, wide: Problem) -> bool:
    return bool(blend_of(model)) and all(dtype.kind in "iuf" for dtype in wide.X.dtypes)


def _portion(wide: Problem, count: int, most: int) -> splitting.Portion:
    table = dataset.loaded().table
    folds = memory.remember(f"{count} folds", wide, lambda: KFold(count).folds(wide, table))
    return splitting.portion(wide, folds, most, f"of {count} folds")


def _score(value: float, wide: Problem) -> str:
    return f"RMSE {plain(value)}" if wide.regression else f"{value:.1%} right"


def _use(features: list[str], slot: str, wide: Problem) -> None:
    settings.drop(lambda name: name in ("axes", "view", "zoom"))
    settings.put("features", features)
    settings.put("method", slot)
    if len(features) > 2 and not wide.regression:  # a slice along the first two would show little
        settings.put("view", "fisher")
    if wide.filled:  # the next page keeps the rows that were judged here
        settings.put("fill", True)


def _gallery(model: Any, wide: Problem, ranking: pd.DataFrame, progress: Progress) -> Any:
    maps = {}
    best = list(ranking.head(_MAPS).itertuples(index=False))
    for rank, ((x, y, score), _) in enumerate(steps(best, progress), start=1):
        X = wide.X[[x, y]]
        fitted = on_columns(model, [x, y]).fit(X, wide.y)
        maps[f"#{rank} · {_score(score, wide)}"] = decision_map(fitted, X, resolution=120, y=wide.y)
    return gallery_picture(maps)
