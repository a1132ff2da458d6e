"""Compare: two to six models on one plane, side by side or overlaid."""

import streamlit as st

from ui import comparison, controls, dataset, frame, results, show, views
from ui.board import Board
from ui.evaluation import lda_or_qda


@frame.own_reruns
def compare() -> None:
    problem = dataset.problem()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="lineup"):
        slots = comparison.choose_models(problem)
        st.space("stretch")
        layouts = {"side": "Side by side", "overlay": "Overlay"}
        overlay = (
            controls.segments("Layout", "layout", layouts, label_visibility="collapsed")
            == "overlay"
        )

    board = Board.of_slots(slots, views.choose(problem))
    with st.container():
        results.split_line(board)
        show.notes(board.notes())
    board.show("compare map", overlay=overlay)

    with st.container(horizontal=True, gap="medium"):
        with st.container(width=320, gap="xsmall"):
            show.heading("Probe", "Click a map, or type")
            views.probe_boxes(board.view, board.features, board.probe.point)
        with st.container(width="content", gap="xsmall"):
            show.heading("At the probe")
            comparison.at_probe(board)

    results.held_out_fits(board)
    results.training_heading()
    with st.container(horizontal=True, gap="medium"):
        for title in board.models:
            with st.container(width=420, gap="xsmall"):
                show.subheading(title)
                results.training_fit(board, title)

    if not problem.regression:
        show.heading("Disputed rows")
        comparison.disputed_rows(board)
        question = st.expander(
            "LDA or QDA? Ask the held-out rows", key="question", on_change="rerun"
        )
        if question.open:
            with question, show.refusals():
                lda_or_qda.tab(problem)


compare()
