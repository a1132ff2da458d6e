"""Evaluate: honest errors of every method, and the chosen one's threshold and tuning."""

from functools import partial

import streamlit as st

from ui import dataset
from ui.evaluation import errors, lda_or_qda, lineup, parts, splitting, take_away, tuning

problem = dataset.problem()
parts.style()

with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
    splitting.choose(problem)
    st.space("stretch")
    slot = parts.choose_model(problem)
    take_away.button(problem, slot)

contents = {
    "methods": ("Methods", partial(lineup.tab, problem, slot)),
    "errors": ("Errors", partial(errors.tab, problem, slot)),
    "tuning": ("Tuning", partial(tuning.tab, problem, slot)),
    "learning": ("Learning curve", partial(tuning.learning_tab, problem, slot)),
}
if not problem.regression:
    contents["lda-or-qda"] = "LDA or QDA?", partial(lda_or_qda.tab, problem)
parts.tabs("evaluate.tab", contents)
