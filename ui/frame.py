"""What stands around every page: navigation, the sidebar, messages and the link."""

from collections.abc import Callable

import streamlit as st

from ui import controls, reading, settings, show, sidebar
from ui.navigation import WITH_OWN_DATA, pages


def run() -> None:
    all_pages = pages()
    page = st.navigation(list(all_pages.values()), position="top")
    if st.session_state.get("page") != page.url_path:
        st.session_state["page"] = page.url_path
        controls.start_afresh()
    with st.sidebar:
        uploaded = sidebar.draw(with_columns=page.url_path not in WITH_OWN_DATA)
    if uploaded and page not in (all_pages["explore"], all_pages["compare"]):
        st.switch_page(all_pages["explore"])
    messages = st.empty()
    with show.refusals():
        page.run()
    if settings.complaints():
        with messages.container(horizontal=True, vertical_alignment="center", wrap=False):
            show.refusal("\n".join(settings.complaints()))
            if st.session_state.get("unread"):
                reading.retry_button()
            st.button("Dismiss", on_click=reading.dismiss)
    settings.publish()


def own_reruns(draw: Callable[[], None]) -> Callable[[], None]:
    """For a page that the sidebar does not depend on: its controls rerun it alone."""

    @st.fragment
    def fragment() -> None:
        known = len(settings.complaints())
        with show.refusals():
            draw()
        if len(settings.complaints()) > known:
            st.rerun()  # they stand above the page
        settings.publish()

    return fragment
