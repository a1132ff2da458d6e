"""Boundary Lab: classifiers, their decision maps and their arithmetic."""

from boundarylab.errors import InputError

__all__ = ["InputError"]
