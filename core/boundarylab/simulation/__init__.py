"""Data whose truth is known: distributions, presets, resampling, drawings and lessons."""
