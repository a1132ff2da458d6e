import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

MEASURES = ["1.5", "2.25", "3.75", "4.5", "5.25", "6.5"]


@pytest.mark.parametrize(
    "marker",
    ["", "NA", "n/a", "N/A", "?", "-", ".", "NaN", "null", "None", "inf", "-Infinity", "1e999",
     "#DIV/0!", "#N/A", "#VALUE!", "#WERT!", "#NAME?"],
)  # fmt: skip
def test_markers_are_missing_values(column, marker):
    table = column([*MEASURES, marker, "7.5"])
    np.testing.assert_array_equal(table.frame["v"][5:], [6.5, np.nan, 7.5])
    assert table.notes == []


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12,345,678", "7"], [1234.5, 12345678, 7]),
        (["1.234,5", "12.345.678", "7"], [1234.5, 12345678, 7]),
        (["1 234,5", "2\u00a0000", "7"], [1234.5, 2000, 7]),
        (["1,23,456", "2.5", "7"], [123456, 2.5, 7]),
        (["0,517", "1,476", "2,000"], [0.517, 1.476, 2]),
        (["−1.5", "１２.５", "+3e2", ".5"], [-1.5, 12.5, 300, 0.5]),
        (["–1.5", "–2", "3"], [-1.5, -2, 3]),
        (["(1,200.5)", "3.25-", "7"], [-1200.5, -3.25, 7]),
        (["($3.25)", "$(8.10)", "$7"], [-3.25, -8.1, 7]),
        (["1,5E-3", "2,5", "3"], [0.0015, 2.5, 3]),
        (["1.5 kg", "2.5 kg", "3kg"], [1.5, 2.5, 3]),
        (["$1,200.50", "-$3.25", "$7"], [1200.5, -3.25, 7]),
        (["12,5 %", "3,5 %", "7 %"], [12.5, 3.5, 7]),
    ],
)
def test_ways_to_write_numbers(column, cells, values):
    assert column(cells).frame["v"].tolist() == values


@pytest.mark.parametrize("odd", ["about 3", "12 kg", "<0.5", "1,5", "1.2.3", "0x1F", "1_000"])
def test_an_odd_cell_is_missing_and_named_with_its_line(column, odd):
    table = column([*MEASURES[:3], odd, *MEASURES[3:]])
    assert table.frame["v"].isna().tolist() == [False] * 3 + [True] + [False] * 3
    assert f"“{odd}” on line 5" in table.notes[0]


def test_a_number_read_as_a_debit_is_named(column):
    (note,) = column([*MEASURES, "(7.5)"]).notes
    assert "“(7.5)” on line 8 are read as negative" in note


def test_a_second_unit_is_never_read_as_the_first(column):
    table = column([f"{value} kg" for value in MEASURES] + ["500 g"])
    assert np.isnan(table.frame["v"][6])
    assert "“500 g” on line 8" in table.notes[0]


@pytest.mark.parametrize(
    ("separator", "cell", "value", "other"),
    [(",", "3.950", 3.95, ","), (";", "3.950", 3950, "."), (";", "3,950", 3.95, "."),
     ("\t", "3,950", 3950, ",")],
)  # fmt: skip
def test_an_ambiguous_number_is_named_and_can_be_corrected(column, separator, cell, value, other):
    table = column(["12", cell], separator)
    assert table.frame["v"][1] == value
    assert f"“{cell}” on line 3" in table.notes[0]
    corrected = column(["12", cell], separator, decimal=other)
    assert {corrected.frame["v"][1], value} == {3.95, 3950}
    assert corrected.notes == []


def test_other_columns_settle_an_ambiguous_one(read):
    assert read("a;b\n3.950;1,5\n4.200;2,5").frame["a"].tolist() == [3950, 4200]
    table = read("a;b\n3.950;1.5\n4.200;2.5")
    assert (table.frame["a"].tolist(), table.notes) == ([3.95, 4.2], [])


@pytest.mark.parametrize(
    "cells",
    [
        ["01", "02", "10", "99"],
        ["1", "2", "3+", "1", "2", "1", "2", "1"],
        ["5 mg", "10 mg", "5 mg", "10 mg"],
        ["(1)", "(2)", "(1)", "(2)"],
        ["1-", "1", "2-", "2", "1-", "1", "2-", "2"],
        ["A1", "A2", "B1", "B2"],
        ["12345678901234567891", "12345678901234567892"],
        ["2024-01-05", "2024-01-06"],
        ["TRUE", "FALSE"],
    ],
)
def test_labels_that_resemble_numbers_stay_as_typed(column, cells):
    assert column(cells).frame["v"].tolist() == cells


def test_a_type_can_be_set(column):
    assert column(["01", "02"], types={"v": "number"}).frame["v"].tolist() == [1, 2]
    assert column(["1.50", "NA"], types={"v": "text"}).frame["v"].tolist() == ["1.50", "NA"]


@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=2, max_size=20),
    st.sampled_from([(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", " ")]),
)
def test_formatted_amounts_come_back(column, cents, marks):
    swap = str.maketrans({".": marks[0], ",": marks[1]})
    cells = [f"{amount / 100:,.2f}".translate(swap) for amount in cents]
    assert column(cells).frame["v"].tolist() == [amount / 100 for amount in cents]


def test_a_word_that_may_be_a_class_is_not_dropped_silently(column):
    cells = ["1", "2", "none", "1", "2", "none"]
    assert "“none”" in column(cells).notes[0]
    assert column(cells, types={"v": "text"}).frame["v"].tolist() == cells
