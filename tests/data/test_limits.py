import pytest

from boundarylab.data import read_table
from boundarylab.data.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS
from boundarylab.errors import InputError


def wide(columns):
    return ",".join(f"x{at}" for at in range(columns)) + "\n" + ",".join(["1.5"] * columns) + "\n"


def test_a_file_over_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="200 MB"):
        read_table(tmp_path / "big.csv")


def test_one_row_too_many_is_refused(read):
    with pytest.raises(InputError, match="5,000,000 rows"):
        read("x\n" + "1\n" * (MAX_ROWS + 1))


def test_the_column_limit_is_exact(read):
    assert read(wide(MAX_COLUMNS)).frame.shape == (1, MAX_COLUMNS)
    with pytest.raises(InputError, match="2,001 columns"):
        read(wide(MAX_COLUMNS + 1))


def test_blank_lines_under_a_wide_header_are_not_padded_into_gigabytes(read):
    with pytest.raises(InputError, match="cells"):
        read(wide(1000) + "\n" * 1_000_000)
