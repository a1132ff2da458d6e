"""The data and the arithmetic of the lessons."""
