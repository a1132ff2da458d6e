"""The script that Streamlit runs. It imports little, so the browser can load while Python does."""

from importlib import import_module

import streamlit as st

from ui import assets

mark = str(assets.STATIC / "mark.svg")
st.set_page_config("Boundary Lab", mark, "wide", initial_sidebar_state=270)
st.logo(str(assets.STATIC / "logo.svg"), icon_image=mark, size="large")
st.html(assets.STATIC / "style.css")

import_module("ui.frame").run()
