"""Folds, metrics, tuning and diagnostics."""
