"""Planes through feature space, predictions on their grids, and boundary lines."""
