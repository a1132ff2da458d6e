"""How the user's file was read, with controls to correct it, and pasting cells."""

from functools import partial
from typing import Any

import streamlit as st

from boundarylab.data import ENCODINGS, SEPARATORS
from boundarylab.errors import InputError
from ui import controls, dataset, navigation, settings, show
from ui.dataset import Dataset

_DECIMALS = {".": "Point: 3.5", ",": "Comma: 3,5"}
_TYPES = {"number": "Number", "text": "Text"}


def paste_button() -> None:
    with (
        st.popover("Paste cells", icon=":material/content_paste:"),
        st.form("paste", border=False, width=420),
    ):
        cells = st.text_area("Copy cells from a spreadsheet, with their header row", height=180)
        if st.form_submit_button("Use these cells", type="primary"):
            with show.refusals():
                dataset.use(Dataset.read("Pasted cells", cells.encode()))
                st.switch_page(navigation.page("explore"))


def retry_button() -> None:
    """Reads a file that was refused once more, with the user's word on how."""
    name, content = st.session_state["unread"]
    choices = {"encoding": ENCODINGS, "separator": SEPARATORS, "decimal": _DECIMALS}
    with st.popover("Read it another way"), st.form("retry", border=False, width=280):
        options: dict[str, Any] = {
            option: st.selectbox(
                option.title(), list(labels), None, labels.__getitem__, placeholder="Automatic"
            )
            for option, labels in choices.items()
        }
        options["header_row"] = st.number_input(
            "Header row", 0, value=None, placeholder="Automatic"
        )
        options["sheet"] = st.text_input("Sheet of a workbook", placeholder="Automatic") or None
        if st.form_submit_button("Try again", type="primary"):
            with show.refusals():
                given = {option: value for option, value in options.items() if value is not None}
                dataset.use(Dataset.read(name, content, given))
                dismiss()
                st.rerun()


def dismiss() -> None:
    settings.complaints().clear()
    st.session_state["unread"] = None


def corrections(data: Dataset) -> None:
    """A correction that fails says why, and the earlier reading stays."""
    reading = data.table.reading
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _option(data, "Sheet", "sheet", {sheet: sheet for sheet in reading.sheets or ()})
        _option(data, "Encoding", "encoding", ENCODINGS, width=270)
        _option(data, "Separator", "separator", SEPARATORS)
        _option(data, "Decimal mark", "decimal", _DECIMALS)
        if reading.header_row is not None:
            help = "The line that names the columns; 0 if there is none."
            store = partial(_correct, data, "header_row")
            bound = controls.bound("header row", reading.header_row, store)
            st.number_input("Header row", min_value=0, step=1, help=help, width=130, **bound)
        with st.popover("Column types"):
            _types(data)
        if data.options:
            st.button("Undo my corrections", type="tertiary", on_click=_reread, args=(data, {}))
    show.notes(data.table.notes, most=8)
    if tidied := sorted({*data.table.tidied, *data.options.get("keep_as_typed", [])}):
        store = partial(_correct, data, "keep_as_typed")
        st.multiselect(
            "Undo the tidying, and keep labels exactly as typed, in",
            tidied,
            placeholder="Choose a column",
            width=420,
            **controls.bound(
                "kept",
                data.options.get("keep_as_typed", []),
                store,
                dict(zip(tidied, tidied, strict=True)),
            ),
        )


def _option(
    data: Dataset, label: str, name: str, options: dict[str, str], width: int = 140
) -> None:
    if (value := getattr(data.table.reading, name)) is not None:
        labels = {value: value} | options
        controls.pick(
            label, f"reading {name}", labels, value, partial(_correct, data, name), width=width
        )


def _types(data: Dataset) -> None:
    name = st.selectbox("Column", list(data.table.frame.columns), width=260)
    now = "number" if data.table.frame[name].dtype.kind in "iuf" else "text"

    def retype(wanted: str) -> None:
        _correct(data, "types", data.options.get("types", {}) | {name: wanted})

    help = "Numbers read as text become categories. Words read as numbers become missing values."
    controls.pick("Read it as", "column type", _TYPES, now, retype, help=help, width=260)


def _correct(data: Dataset, name: str, value: Any) -> None:
    # Another sheet has its own header and columns.
    _reread(data, ({} if name == "sheet" else data.options) | {name: value})


def _reread(data: Dataset, options: dict[str, Any]) -> None:
    settings.complaints().clear()
    try:
        dataset.use(Dataset.read(data.name, data.content, options))
    except InputError as error:
        settings.complaints().append(f"{error} The earlier reading stays.")
