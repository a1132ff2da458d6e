"""The frame of every page: navigation, the sidebar, messages and the link."""

import streamlit as st

from ui import assets, controls, reading, settings, show, sidebar
from ui.navigation import WITH_OWN_DATA, pages

st.set_page_config(
    "Boundary Lab", str(assets.STATIC / "mark.svg"), "wide", initial_sidebar_state=270
)
st.logo(str(assets.STATIC / "logo.svg"), icon_image=str(assets.STATIC / "mark.svg"), size="large")
st.html(assets.STATIC / "style.css")
all_pages = pages()
page = st.navigation(list(all_pages.values()), position="top")

if st.session_state.get("page") != page.url_path:
    st.session_state["page"] = page.url_path
    controls.start_afresh()

with st.sidebar:
    uploaded = sidebar.draw(with_columns=page.url_path not in WITH_OWN_DATA)
if uploaded:
    st.switch_page(page if page is all_pages["compare"] else all_pages["explore"])

messages = st.empty()
with show.refusals():
    page.run()

if settings.complaints():
    with messages.container(horizontal=True, vertical_alignment="center", wrap=False):
        show.refusal("\n".join(settings.complaints()))
        if st.session_state.get("unread"):
            reading.retry_button()
        st.button("Dismiss", on_click=reading.dismiss)
# Browsers limit how often the address may change, so it waits for the end of a drag.
if not st.session_state.pop("dragging", False):
    settings.publish()
