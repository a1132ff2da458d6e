"""Lessons: a few sentences, live controls and a question."""

from typing import Any

import streamlit as st

from ui import controls, settings, show
from ui.lessons import bayes_rule, covariances, distances, flexibility, logistic, projection
from ui.simulation import parts

# By key, as they stand in links: a title, and each part's name and function.
LESSONS = {
    "distances": ("Three distances", {"": distances.teach}),
    "k": (
        "K and flexibility",
        {
            "votes": flexibility.votes,
            "overfitting": flexibility.overfitting,
            "regression": flexibility.regression,
        },
    ),
    "bayes": ("Bayes' rule", {"": bayes_rule.teach}),
    "covariances": (
        "LDA, QDA, naive Bayes",
        {"lda": covariances.pooling, "naive": covariances.shrinkage},
    ),
    "fisher": ("Fisher's projection", {"": projection.teach}),
    "logistic": (
        "Odds and likelihood",
        {"odds": logistic.sigmoid, "likelihood": logistic.likelihood},
    ),
}
PART_NAMES = {"lda": "QDA to LDA", "naive": "QDA to naive Bayes"}
keys = list(LESSONS)
titles = {key: f"{at + 1} · {LESSONS[key][0]}" for at, key in enumerate(keys)}
steps = [(key, part) for key in keys for part in LESSONS[key][1]]


def go_to(key: str, part: str) -> None:
    settings.put("lesson.topic", key)
    settings.put("lesson.part", part or None)


parts.style()
key = settings.option("lesson.topic", keys, keys[0])
with st.sidebar, st.container(key="truth"):
    binding = controls.bound("lesson.topic", key)
    st.radio("Lessons", keys, format_func=titles.__getitem__, **binding)

sections = LESSONS[key][1]
with st.container(horizontal=True, vertical_alignment="center", key="lesson"):
    with st.container(width="content"):
        show.heading(titles[key])
    part = next(iter(sections))
    if len(sections) > 1:
        names = {name: PART_NAMES.get(name, name.capitalize()) for name in sections}
        part = controls.segments("Part", "lesson.part", names, label_visibility="collapsed")
    st.space("stretch")
    if (key, part) != steps[-1]:
        following = steps[steps.index((key, part)) + 1]
        label = "Next part" if following[0] == key else "Next lesson"
        look: Any = {"icon": ":material/chevron_right:", "icon_position": "right"}
        st.button(label, on_click=go_to, args=following, type="tertiary", **look)

sections[part]()
