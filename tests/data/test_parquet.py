import datetime
import decimal
import io
import random
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from boundarylab.errors import InputError


def parquet(columns):
    pq.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


def test_every_type_becomes_numbers_or_labels(read):
    table = read(
        parquet(
            {
                "small": pa.array([0.1, float("inf")], pa.float32()),
                "count": pa.array([1, None], pa.int8()),
                "money": [decimal.Decimal("3.950"), decimal.Decimal("4.200")],
                "code": pa.array(["01", "02"]).dictionary_encode(),
                "long": pa.array(["a", None], pa.large_string()),
                "ok": [True, False],
                "day": [datetime.datetime(2024, 1, 5), datetime.datetime(2024, 1, 6)],
                "list": [["a"], ["b"]],
                "record": [{"a": "x"}, {"a": "y"}],
                "bytes": [b"\xff", b"\xfe"],
            }
        )
    )
    expected = {
        "small": [0.1, np.nan],
        "count": [1, np.nan],
        "money": [3.95, 4.2],
        "code": ["01", "02"],
        "long": ["a", None],
        "ok": ["True", "False"],
    }
    pd.testing.assert_frame_equal(table.frame.drop(columns="day"), pd.DataFrame(expected))
    assert table.kinds["day"] == "date"
    assert "“list”, “record” and “bytes”" in table.notes[0]


def test_the_index_of_pandas_is_left_out(read):
    frame = pd.DataFrame({"x": [1.5, 2.5, 3.5], "group": ["a", "b", "a"]})
    assert read(frame.set_axis([9, 2, 5]).to_parquet()).frame.equals(frame)


def test_a_small_file_that_unpacks_to_gigabytes_is_refused(read):
    column = pa.DictionaryArray.from_arrays(np.zeros(100_000, "int32"), ["x" * 50_000])
    with pytest.raises(InputError, match="unpacks"):
        read(parquet({"text": column}))


def test_a_damaged_file_gives_a_table_or_an_input_error(read):
    data, rng = parquet({"x": [1.5, 2.5], "group": ["a", "b"]}), random.Random(0)
    for _ in range(300):
        at = rng.randrange(4, len(data))
        with suppress(InputError):
            table = read(data[:at] + rng.randbytes(1) + data[at + 1 :])
            assert len(table.frame) == len(table.row_numbers)
