import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boundarylab.data import Table, fill_missing, make_problem
from boundarylab.errors import InputError

GAPPY = "x,soil,unused,group\n1,clay,,a\n,clay,1,a\n3,,1,b\n10,sand,2,b\n5,sand,2,\n4,clay,3,a\n"


def test_rows_are_left_out_only_for_the_columns_in_use(read):
    problem = make_problem(read(GAPPY), "group", ["x"])
    assert problem.X["x"].to_dict() == {1: 1, 3: 3, 4: 10, 6: 4}
    assert problem.y.to_dict() == {1: "a", 3: "b", 4: "b", 6: "a"}
    assert (problem.left_out, problem.filled) == (2, 0)
    assert problem.gappy is problem.X


def test_filling_uses_the_median_and_the_mode_but_never_fills_the_target(read):
    problem = make_problem(read(GAPPY), "group", ["x", "soil"], fill=True)
    assert (problem.X.loc[2, "x"], problem.X.loc[3, "soil"]) == (3.5, "clay")
    assert (problem.left_out, problem.filled) == (1, 2)
    assert problem.gappy.isna().sum().tolist() == [1, 1]


def test_fillers_come_from_the_training_rows_alone():
    train, test = pd.DataFrame({"x": [1.0, 2, 9]}), pd.DataFrame({"x": [np.nan, 1000]})
    assert fill_missing(test, train)["x"].tolist() == [2, 1000]
    with pytest.raises(InputError, match="“x”"):
        fill_missing(test, train[:0])


@pytest.mark.parametrize(
    "classes",
    [["2", "10"], ["-1", "+1"], ["01", "02", "10"], ["0.50", "1.50"], ["2", "10", "other"],
     ["B", "a", "c"]],
)  # fmt: skip
def test_classes_are_as_typed_and_in_order(column, classes):
    y = make_problem(column(classes[::-1] * 4), "v", ["group"]).y
    assert list(y.cat.categories) == classes
    assert y.tolist() == classes[::-1] * 4


def test_a_class_that_loses_all_its_rows_is_named(read):
    problem = make_problem(read("x,g\n1,a\n2,a\n,c\n3,b\n4,b"), "g", ["x"])
    assert list(problem.y.cat.categories) == ["a", "b"]
    assert "“c”" in problem.notes[0]


TABLE = Table.from_frame(
    pd.DataFrame(
        {
            "size": np.linspace(0, 1, 2040),
            "fifty": [f"c{at % 50}" for at in range(2040)],
            "more": [f"c{at % 51}" for at in range(2040)],
            "same": "a",
            "name": [f"n{at}" for at in range(2040)],
            "nothing": np.nan,
        }
    )
)


@pytest.mark.parametrize(
    ("target", "features", "regression", "cause"),
    [
        ("fifty", [], False, "no features"),
        ("fifty", ["gone"], False, "no column “gone”"),
        ("fifty", ["fifty"], False, "is the target"),
        ("fifty", ["nothing"], False, "No rows are left.*“nothing”"),
        ("fifty", ["name"], False, "“name” has 2,040 different labels"),
        ("same", ["size"], False, "only one class"),
        ("more", ["size"], False, "51 classes"),
        ("size", ["fifty"], False, "“size” is a measurement"),
        ("fifty", ["size"], True, "“fifty” holds text"),
    ],
)
def test_an_impossible_choice_gets_its_cause(target, features, regression, cause):
    with pytest.raises(InputError, match=cause):
        make_problem(TABLE, target, features, regression=regression)


def test_fifty_classes_and_a_measured_target_are_accepted():
    assert len(make_problem(TABLE, "fifty", ["size"]).y.cat.categories) == 50
    assert make_problem(TABLE, "size", ["fifty"], regression=True).y.dtype == float


@given(st.lists(st.sampled_from([1.5, 2.5, None]), min_size=4, max_size=30), st.booleans())
def test_every_row_is_used_or_counted(values, fill):
    x = [1.0, 2.0, *values]
    table = Table.from_frame(pd.DataFrame({"x": x, "g": np.resize(["a", "b"], len(x))}))
    problem = make_problem(table, "g", ["x"], fill=fill)
    assert len(problem.X) + problem.left_out == len(x)
    assert problem.left_out + problem.filled == values.count(None)
    assert problem.X.index.equals(problem.y.index)
