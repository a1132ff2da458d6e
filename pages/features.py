"""Features: which of the table's columns tell most about the target."""

from functools import partial

import streamlit as st

from ui import dataset, show
from ui.evaluation import parts, ranking

problem = dataset.problem()
parts.style()

with st.container(horizontal=True, vertical_alignment="bottom", key="candidates"):
    slot = ranking.choose_method(problem)
    wide = ranking.candidates(problem)
with st.container():
    show.notes(note for note in wide.notes if note not in problem.notes)

contents = {
    "pairs": ("Best pairs", partial(ranking.pairs_tab, wide, slot)),
    "importance": ("Importance", partial(ranking.importance_tab, wide, slot)),
}
if not problem.regression:
    contents["fisher"] = "Fisher's projection", partial(ranking.fisher_tab, wide)
parts.tabs("rank.tab", contents)
