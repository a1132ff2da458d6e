import csv
import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import boundarylab as bl
from boundarylab.data import Reading, make_problem
from boundarylab.export.new_rows import match_columns, read_rows
from boundarylab.export.predictions import predict_rows, safe_csv
from tests.answers import INPUTS, close


def predicted(first, second, model=None, target="group", **options):
    table = bl.read_table(io.BytesIO(first) if isinstance(first, bytes) else INPUTS / first)
    features = [name for name in table.frame if name != target]
    problem = make_problem(table, target, features)
    model = (model or bl.LDA()).fit(problem.X, problem.y)
    if options.pop("fill", False):
        options["fill_from"] = problem.X
    return predict_rows(model, read_rows(second, table, features), **options)


def cells(content, separator=","):
    text = io.StringIO(content.decode("utf-8-sig"), newline="")
    return list(csv.reader(text, delimiter=separator))


def test_columns_match_by_name_and_other_cells_come_back_as_they_were():
    found = predicted("plain.csv", b"id,X 2, X1,note\n007,6.00,5,NA\n008,1,1,x\n")
    header, first, _ = cells(found.csv())
    assert header == ["id", "X 2", "X1", "note", "prediction", "P(a)", "P(b)", "note (2)"]
    assert first[:5] == ["007", "6.00", "5", "NA", "b"]
    assert float(first[6]) == pytest.approx(0.584, abs=5e-4)


def test_a_missing_or_doubtful_column_is_named():
    with pytest.raises(bl.InputError, match="no values under “x2”"):
        predicted("plain.csv", b"x1,x3\n1,2\n")
    with pytest.raises(bl.InputError, match="could each be"):
        match_columns(["a b"], ["AB", "a_b"])
    assert match_columns(["A", "a"], ["a", "A"]) == {"A": "A", "a": "a"}


def test_a_row_that_cannot_be_scored_stays_with_the_reason():
    second = b"x1,x2\n5,6\n5,\nfive,6\n5,NA\n"
    found = predicted("plain.csv", second)
    assert list(found.predicted.fillna("")) == ["b", "", "", ""]
    assert list(found.answers["note"]) == [
        "",
        "Not scored: “x2” is missing",
        "Not scored: “x1” is not a number",
        "Not scored: “x2” is missing",
    ]
    for other in (
        predicted("plain.csv", second, fill=True),
        predicted("plain.csv", second, bl.NaiveBayes()),
    ):
        assert list(other.predicted.notna()) == [True, True, False, True]
        assert "is missing, and was" in other.answers["note"][2]


def test_a_column_of_nothing_but_markers_scores_no_row():
    assert predicted("plain.csv", b"x1,x2\n5,NA\n4,NA\n").predicted.isna().all()


def test_the_threshold_decides():
    second = b"x1,x2\n5,6\n"
    assert list(predicted("plain.csv", second, costs=[0.6, 0.4]).predicted) == ["a"]
    assert list(predicted("plain.csv", second, costs=[0.55, 0.45]).predicted) == ["b"]


def test_a_european_file_is_read_and_written_as_one():
    second = "Höhe;Länge\n1,476;0,517\n".encode("cp1252")
    found = predicted("semicolon-decimal-comma.csv", second, target="Sorte")
    close(found.rows.X, [[0.517, 1.476]])
    assert re.fullmatch(r"\d,\d+(e-\d+)?", cells(found.csv(), ";")[1][3])


@pytest.mark.parametrize(
    ("first", "second", "value"),
    [
        (b"x;z;group\n1.5;1;a\n2.5;2;a\n3.5;2;b\n", b"x;z\n1.250;1\n", 1.25),
        (b'x,z,group\n"1,5",1,a\n"2,5",2,a\n"3,5",2,b\n', b'x,z\n"1,250",1\n', 1.25),
        (b"x;z;group\n1,5;1;a\n2,5;2;a\n3,5;2;b\n", b"x,z\n1.250,1\n", 1.25),
        (b"x;z;group\n1,5;1;a\n2,5;2;a\n3,5;2;b\n", b"x;z\n1.25;1\n", 1.25),
        (b"x;group\n1,5;a\n2,5;a\n3,5;b\n", b"x\n1,25\n2,75\n", 1.25),
    ],
)
def test_an_ambiguous_number_means_what_it_meant_in_the_first_file(first, second, value):
    assert predicted(first, second).rows.X["x"].iloc[0] == value


def test_labels_are_spelled_as_in_the_first_file():
    rows = [
        f"{code},{soil},{group}"
        for code in ("01", "10")
        for soil in ("Clay", "NA")
        for group in "ab"
    ]
    first = "\n".join(["code,soil,group", *rows]).encode()
    found = predicted(first, b"code,soil\n10,CLAY \n10,NA\n10,peat\n10,n/a\n")
    assert list(found.rows.X["code"]) == ["10"] * 4
    assert list(found.rows.X["soil"].fillna("gap")) == ["Clay", "NA", "peat", "gap"]
    assert [bool(note) for note in found.answers["note"]] == [False, False, True, True]
    assert list(found.predicted.notna()) == [True, True, True, False]


def test_a_workbook_is_scored():
    file = io.BytesIO()
    pd.DataFrame({"x2": [6, 1.5], "x1": [5, 1.25]}).to_excel(file, index=False)
    close(predicted("plain.csv", file.getvalue()).rows.X, [[5, 6], [1.25, 1.5]])


def test_regression_predicts_the_neighbours_mean():
    table = bl.read_table(io.BytesIO(b"x,y\n1,10\n2,20\n9,90\n"))
    model = bl.KNNRegressor(2).fit(table.frame[["x"]], table.frame["y"])
    close(predict_rows(model, read_rows(b"x\n1.4\n", table, ["x"])).predicted, [15])


@given(st.text('=+-@\t\r\n ;,"1a(', min_size=1, max_size=6), st.sampled_from([",", ";"]))
def test_no_text_becomes_a_formula(text, separator):
    frame = pd.DataFrame({text: [text], "number": [-1.5]})
    content = safe_csv(frame, Reading("text", separator=separator))
    header, row = cells(content, separator)
    assert row[1] == "-1.5"
    for cell in (header[0], row[0]):
        assert cell.replace("'", "") == text
        assert not re.match(r"\s*[=@]|[\t\r]", cell)
        assert not re.match(r"\s*[+-]", cell) or re.fullmatch(r"[+-][\d, ]+", cell)
    misread = cells(content, ";" if separator == "," else ",")
    assert not any(cell.startswith("=") for cell in np.concatenate(misread))
