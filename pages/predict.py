"""Predict: the chosen model's answers for a second file, or for typed rows."""

from functools import partial

import streamlit as st

from boundarylab.wording import counted
from ui import dataset, models, navigation, settings, show
from ui.evaluation import deciding, parts, scoring, take_away

problem = dataset.problem()
parts.style()

with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
    slot = parts.choose_model(problem)
    st.space("stretch")
    take_away.button(problem, slot)

with st.spinner("Fitting…"):
    model = models.fitted(slot, problem)
about = f"{models.titles([slot], problem)[slot]}, fitted on all {counted(len(problem.y), 'row')}."
with st.container(horizontal=True, vertical_alignment="center"):
    if problem.regression:
        show.text(about)
    else:
        show.text(f"{about} {deciding.rule(problem).words(model.classes_)}")
        if st.button("Change the rule on Evaluate", type="tertiary", icon=":material/balance:"):
            settings.put("evaluate.tab", "errors")
            st.switch_page(navigation.page("evaluate"))
with st.container():
    show.notes(model.notes_)

parts.tabs(
    "predict.tab",
    {
        "file": ("Score a file", partial(scoring.file_tab, problem, model)),
        "typed": ("Type rows", partial(scoring.typed_tab, problem, model)),
    },
)
