import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boundarylab.data import SAMPLES, Table, is_measurement, suggest_features, suggest_target

RNG = np.random.default_rng(0)
ROWS = 200
CLASSES = np.repeat([0, 1], ROWS // 2)
FRAME = pd.DataFrame(
    {
        "PatientId": RNG.permutation(10_000)[:ROWS],
        "position": RNG.permutation(ROWS),
        "barcode": [f"B{row:05}" for row in range(ROWS)],
        "remark": [f"seen on the {row}th visit" for row in range(ROWS)],
        "seen": [f"{row % 28 + 1}.03.2024" for row in range(ROWS)],
        "batch": 7,
        "noise": RNG.normal(size=ROWS),
        "signal": RNG.normal(size=ROWS) + 2 * CLASSES,
        "age": RNG.integers(20, 50, ROWS) + 15 * CLASSES,
        "site": RNG.choice(["north", "south"], ROWS),
        "ill": CLASSES,
    }
)
TABLE = Table.from_frame(FRAME)


def test_kinds():
    assert list(TABLE.kinds.values()) == [
        *["identifier"] * 3,
        *["text", "date", "constant"],
        *["number"] * 3,
        *["category", "number"],
    ]


@pytest.mark.parametrize(
    "pattern",
    [
        "2024-03-{:02}",
        "{}/3/24",
        "{} Mar 2024",
        "March {}, 2024",
        "2024-03-{:02}T10:30:00Z",
        "10:{:02}",
    ],
)
def test_dates_in_many_spellings(column, pattern):
    assert column([pattern.format(day) for day in range(1, 9)]).kinds["v"] == "date"


def test_measurements_are_told_from_class_codes():
    assert [name for name in FRAME if is_measurement(TABLE, name)] == ["noise", "signal", "age"]


def test_the_informative_measurements_are_suggested():
    assert suggest_target(TABLE) == "ill"
    assert suggest_features(TABLE, "ill") == ["signal", "age"]


def test_a_category_is_suggested_only_for_want_of_numbers():
    table = Table.from_frame(FRAME.drop(columns=["noise", "age"]))
    assert suggest_features(table, "ill") == ["signal", "site"]
    assert suggest_features(Table.from_frame(FRAME.iloc[:, [0, 1, 2, 3, 4, 5, -1]]), "ill") == []


@given(st.integers(-200, 200))
def test_suggestions_do_not_depend_on_units(power):
    table = Table.from_frame(FRAME.assign(signal=FRAME["signal"] * 10.0**power))
    assert suggest_features(table, "ill") == ["signal", "age"]


def test_the_column_that_the_target_was_made_from_is_not_suggested():
    assert "Today" not in suggest_features(SAMPLES["smarket"].load(), "Direction")


def test_row_order_does_not_make_a_measurement_class_codes():
    scores = np.repeat(np.arange(100), 30)
    for order in (scores, RNG.permutation(scores)):
        assert is_measurement(Table.from_frame(pd.DataFrame({"score": order})), "score")
