"""What a table holds: its columns, its classes and its first rows."""

import numpy as np
import pandas as pd
import streamlit as st

from boundarylab.data import Problem, Table
from boundarylab.digits import plain
from boundarylab.methods.account import Bars
from boundarylab.wording import listed
from ui import memory, show
from ui.dataset import Dataset

_PREVIEWED = 1000


def columns(data: Dataset) -> None:
    overview = memory.remember("overview", data, lambda: _overview(data.table))
    st.dataframe(overview, hide_index=True, row_height=28, height=min(38 + 28 * len(overview), 350))


def target(problem: Problem) -> None:
    if problem.regression:
        show.heading(f"The target, {problem.y.name}")
        show.table(problem.y.describe().drop("count").to_frame("value"))
        return
    show.heading(f"Classes of {problem.y.name}")
    counts = problem.y.value_counts(sort=False)
    show.bars(Bars("Rows in use", counts, np.arange(len(counts))), spell="{:,.0f}".format)


def preview(data: Dataset) -> None:
    table = data.table
    show.heading(f"The first {_PREVIEWED:,} rows" if len(table.frame) > _PREVIEWED else "Rows")
    rows(table.frame.head(_PREVIEWED).set_axis(pd.Index(table.row_numbers[:_PREVIEWED])))


def rows(frame: pd.DataFrame, most_height: int = 360) -> None:
    """Rows under the file's own numbers, with all their digits short of rounding noise."""
    frame = frame.loc[:, ~frame.columns.duplicated()]  # a feature may be called "predicted"
    exact = st.column_config.NumberColumn(format="%.14g")
    config = dict.fromkeys(frame.select_dtypes("float").columns, exact)
    # Streamlit sizes a column by a few of its cells, which would cut off a rare long one.
    for name, column in frame.select_dtypes(exclude="number").items():
        if column.astype(str).str.len().max() > 30:
            config[name] = st.column_config.Column(width="large")
    height = min(38 + 28 * len(frame), most_height)
    st.dataframe(
        frame.rename_axis(None),
        column_config={"_index": "row", **config},
        row_height=28,
        height=height,
        placeholder="",
    )


def _overview(table: Table) -> pd.DataFrame:
    def values(column: pd.Series) -> str:
        if column.isna().all():
            return ""
        if column.dtype.kind in "iuf":
            return f"{plain(column.min(), 6)} to {plain(column.max(), 6)}"
        distinct = column.dropna().unique()
        return listed(distinct) if len(distinct) <= 50 else f"{len(distinct):,} different"

    return pd.DataFrame(
        {
            "column": name,
            "type": table.kinds[name],
            "missing": int(column.isna().sum()),
            "values": values(column),
        }
        for name, column in table.frame.items()
    )
