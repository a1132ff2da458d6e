"""The tuned app: scikit-learn, and a PNG under the points in `st.plotly_chart`, in a fragment."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from mapping import load, regions
from PIL import Image

COLOURS = np.array([[160, 200, 230], [245, 220, 160], [160, 220, 200]], dtype=np.uint8)


@st.fragment
def draw(X, y):
    across, up, classes = regions(X, y, jobs=-1)
    figure = go.Figure(go.Scatter(x=X[:, 0], y=X[:, 1], mode="markers", marker_color=y))
    place = {"x": across[0], "y": up[-1], "sizex": np.ptp(across), "sizey": np.ptp(up)}
    image = Image.fromarray(COLOURS[classes[::-1]])
    figure.add_layout_image(
        source=image, xref="x", yref="y", sizing="stretch", layer="below", **place
    )
    st.plotly_chart(figure)


draw(*load(None))
