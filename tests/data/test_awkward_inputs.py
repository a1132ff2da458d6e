"""What the reader owes to the files in tests/inputs."""

from pathlib import Path

import pandas as pd
import pytest

from boundarylab.data import make_problem, read_table, suggest_features, suggest_target

INPUTS = Path(__file__).parents[1] / "inputs"
READ_DIFFERENTLY_BY_PANDAS = ("labels-", "semicolon-", "duplicate-")
PLAIN = sorted(
    p for p in INPUTS.rglob("*.csv") if not p.name.startswith(READ_DIFFERENTLY_BY_PANDAS)
)


def problem_of(name):
    table = read_table(INPUTS / name)
    target = suggest_target(table)
    return make_problem(table, target, suggest_features(table, target))


@pytest.mark.parametrize("path", PLAIN, ids=lambda path: str(path.relative_to(INPUTS)))
def test_plain_files_agree_with_pandas_and_open_on_their_two_measurements(path):
    table, expected = read_table(path), pd.read_csv(path)
    pd.testing.assert_frame_equal(table.frame, expected, check_dtype=False, check_exact=True)
    assert table.notes == []
    problem = problem_of(path)
    assert problem.y.name == expected.columns[-1]
    assert list(problem.X) == [name for name in expected if name != "sample_id"][:2]


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("labels-na-none.csv", {"EU": 8, "NA": 8, "None": 8}),
        ("labels-numeric-looking.csv", {"01": 7, "02": 7, "10": 7, "99": 7}),
        ("labels-1-vs-1.0.csv", {"0": 10, "1": 10}),
    ],
)
def test_labels(name, sizes):
    assert problem_of(name).y.value_counts().to_dict() == sizes


def test_merging_1_with_1_point_0_can_be_undone():
    path = INPUTS / "labels-1-vs-1.0.csv"
    assert read_table(path).tidied == ("outcome",)
    kept = read_table(path, keep_as_typed=["outcome"]).frame["outcome"]
    assert set(kept) == {"0", "0.0", "1", "1.0"}


def test_duplicate_headers():
    table = read_table(INPUTS / "duplicate-headers.csv")
    assert table.frame.iloc[:, :3].mean().tolist() == pytest.approx(
        [1.849, 10.901, 101.717], abs=6e-4
    )
    assert "“size” in column 2" in table.notes[0]


def test_semicolons_and_decimal_commas():
    problem = problem_of("semicolon-decimal-comma.csv")
    assert problem.X.loc[1].to_dict() == {"Länge": 0.517, "Höhe": 1.476}
    assert problem.X.mean().tolist() == pytest.approx([0.722, 1.339], abs=6e-4)
    assert (len(problem.y), list(problem.y.cat.categories)) == (16, ["früh", "spät"])


@pytest.mark.parametrize(
    ("name", "feature", "warning"),
    [
        ("id-column.csv", "sample_id", "“sample_id” looks like an identifier"),
        ("constant-column.csv", "batch", "“batch” is constant"),
        ("one-row-class.csv", "x2", "Class “c” has only one row"),
    ],
)
def test_warnings(name, feature, warning):
    (note,) = make_problem(read_table(INPUTS / name), "group", ["x1", feature]).notes
    assert note.startswith(warning)
