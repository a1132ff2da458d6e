"""Explore: one model's map, the probe's arithmetic, and the fit."""

import streamlit as st

from boundarylab.maps.planes import Projection
from ui import dataset, frame, memory, model_controls, results, show, views
from ui.board import Board


@frame.own_reruns
def explore() -> None:
    problem = dataset.problem()
    with st.container(horizontal=True, vertical_alignment="bottom", key="toolbar"):
        slot = model_controls.choose_method(problem, width=175)
        model_controls.toolbar(slot, problem)

    with st.container(horizontal=True, gap="medium", key="stage"):
        picture, side, details = (
            st.container(key=part, gap="xsmall") for part in ("picture", "side", "details")
        )

    with picture:
        board = Board.of_slots([slot], views.choose(problem))
        with st.container():
            results.split_line(board)
            show.notes(board.notes())
        board.show("explore map")
    ((title, model),) = board.models.items()

    with side:
        show.heading("Probe", "Click the map, drag the crosshair, or type")
        views.probe_boxes(board.view, board.features, board.probe.point)
        results.prediction(model, board.probe.explanations[title], problem.y.name)
        results.why(model, board.probe.explanations[title])

    with details:
        results.held_out_fits(board)
        results.training_heading()
        results.training_fit(board, title)
        show.heading(f"The fitted model: {title}")
        show.text(model.about)
        show.sections(memory.remember("summary", model, model.summary), "summary")
        if isinstance(board.plane, Projection) and board.plane.fisher:
            show.heading("Fisher's projection")
            show.sections(board.plane.fisher.summary(), "fisher")


explore()
