"""Data: choose or bring a table, see what is in it, and correct how it was read."""

import streamlit as st

from boundarylab.data import SAMPLES
from boundarylab.errors import InputError
from boundarylab.wording import counted
from ui import dataset, inspection, navigation, reading, show

data = dataset.current()
with st.container(horizontal=True, vertical_alignment="center"):
    with st.container(gap="xxsmall"):
        show.heading(data.name if data else "Bring your table")
        if data:
            rows, columns = data.table.frame.shape
            show.text(f"{counted(rows, 'row')} and {counted(columns, 'column')}.", small=True)
    reading.paste_button()
    if st.button("Show the map", type="primary", **navigation.ONWARD):
        st.switch_page(navigation.page("explore"))

if data is None:
    raise InputError("Upload the file in the sidebar, paste its cells, or choose a sample there.")
if data.sample:
    show.text(SAMPLES[data.sample].about)
    show.text(SAMPLES[data.sample].credit, small=True)
else:
    reading.corrections(data)

with st.container(horizontal=True, gap="large"):
    with st.container(gap="xsmall", key="fitted"):
        show.heading("Columns")
        inspection.columns(data)
    with st.container(width=320, gap="xsmall"), show.refusals():
        inspection.target(dataset.problem())

inspection.preview(data)
