"""A table as read: its values, what each column is, and how it was obtained."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from boundarylab.data.kinds import Kind, kind_of
from boundarylab.data.names import unique_names


@dataclass(frozen=True)
class Reading:
    """How a file was read. A setting that does not apply to its format is None."""

    format: str | None = None  # "text", "workbook" or "parquet"
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] | None = None


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame  # int64, float64 and str columns; NaN is a missing value
    notes: list[str]
    row_numbers: np.ndarray  # the file's own, from 1 below the header
    kinds: dict[str, Kind]
    tidied: tuple[str, ...] = ()  # the columns that `keep_as_typed` changes
    reading: Reading = Reading()
    # How numbers that may be class codes were typed, such as {"y": {1.0: "+1"}}.
    spellings: dict[str, dict[float, str]] = field(default_factory=dict)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> Self:
        """A table of values that are already typed, such as simulated ones. Nothing is tidied."""
        names, notes = unique_names([str(name) for name in frame.columns])
        frame = frame.set_axis(names, axis="columns").reset_index(drop=True)
        frame = pd.DataFrame({name: plain_column(frame[name]) for name in names})
        return cls(frame, notes, np.arange(1, len(frame) + 1), kinds_of(frame))


def kinds_of(frame: pd.DataFrame) -> dict[str, Kind]:
    return {name: kind_of(column) for name, column in frame.items()}


def plain_column(column: pd.Series) -> pd.Series:
    """Any pandas column as int64, finite float64 or str."""
    if column.dtype.kind not in "iuf":
        return column.astype("str")
    if column.dtype.kind != "f" and not column.hasnans and not (column >= 2**63).any():
        return column.astype("int64")
    numbers = column.astype("float64")
    return numbers.where(np.isfinite(numbers))
