"""Simulate: the methods against a known truth, or on points drawn by hand."""

import streamlit as st

from boundarylab.simulation.presets import Clouds
from ui import comparison, controls, handover
from ui.simulation import boundaries, curves, draw, lineup, parts, tallies, truth
from ui.simulation.lineup import Lineup

parts.style()
case = truth.current()
flat = isinstance(case.scene, Clouds)
views = {
    "sample": "One sample",
    "resample": "Resample",
    "size": "Error by n",
    "k": "Error by K",
    "draw": "Draw",
}
if not flat:
    del views["resample"]

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="lineup"):
    view = controls.segments("View", "simulate.view", views, label_visibility="collapsed")
    problem = draw.problem() if view == "draw" else case.problem
    st.space("stretch")
    if view == "sample" and flat:
        boundaries.outlier_switch(case)
    if view == "draw" or (view == "sample" and flat):
        lineup.overlay_switch()
    slots = [curves.choose_swept(case)] if view == "k" else comparison.choose_models(problem)
models = Lineup(slots, problem)

with st.sidebar, st.container(gap="xsmall", key="truth"):
    if view == "draw":
        draw.sidebar()
    else:
        truth.edit(case)
        shown = boundaries.problem_shown(case) if view == "sample" else problem
        handover.open_rows(
            "compare", "simulated.csv", (shown.X, shown.y), {}, "Use this sample as the data"
        )

match view:
    case "sample" if flat:
        boundaries.one_sample(case, models)
    case "sample":
        tallies.posteriors(case, models)
    case "resample":
        boundaries.many_samples(case, models)
    case "size":
        curves.by_size(case, models)
    case "k":
        curves.by_k(case, slots[0])
    case "draw":
        draw.canvas(models)
