"""Explore: one model's map, the probe's arithmetic, and the fit."""

import streamlit as st

from ui import controls, dataset, memory, models, results, show, views
from ui.board import Board

problem = dataset.problem()

with st.container(horizontal=True, vertical_alignment="bottom", key="toolbar"):
    slot = models.choose_method(problem, width=175)
    models.toolbar(slot, problem)
    if problem.X.shape[1] == 1 and not problem.regression:
        controls.switch("Log odds", "odds", help="Show ln(P / P of the first class) in place of P.")

with st.container(horizontal=True, gap="medium", key="stage"):
    picture, side = (
        st.container(key="picture", gap="xsmall"),
        st.container(key="side", gap="xsmall"),
    )
with picture:
    board = Board.of_slots([slot], views.choose(problem))
    with st.container():
        show.notes(board.notes())
    board.show("explore map")
((title, model),) = board.models.items()

with side:
    show.heading("Probe")
    show.text("Click the map, drag the crosshair, or type.", small=True)
    views.probe_boxes(board.view, board.features, board.probe.point)
    results.prediction(model, board.probe.explanations[title], problem.y.name)
    results.why(model, board.probe.explanations[title])

with st.container(horizontal=True, gap="large", key="details"):
    with st.container(width=400, gap="xsmall"):
        show.heading("On the training rows")
        results.training_fit(board, title)
    with st.container(gap="xsmall", key="fitted"):
        show.heading(f"The fitted model: {title}")
        show.text(model.about)
        show.sections(memory.remember("summary", model, model.summary), "summary")
