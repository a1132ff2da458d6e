"""The usual app: scikit-learn and `st.pyplot`, with Streamlit's default settings."""

import matplotlib.pyplot as plt
import streamlit as st
from mapping import load, regions

X, y = load(st.sidebar.file_uploader("Data"))
across, up, classes = regions(X, y)
figure, axes = plt.subplots()
axes.contourf(across, up, classes, alpha=0.3)
axes.scatter(*X[:2000].T, c=y[:2000], s=12)  # no more rows than we draw
st.pyplot(figure)
plt.close(figure)
