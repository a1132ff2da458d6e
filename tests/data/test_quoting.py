import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

DIALECTS = {
    "single": {"quotechar": "'"},
    "single, escaped": {"quotechar": "'", "doublequote": False, "escapechar": "\\"},
    "double": {},
    "double, escaped": {"doublequote": False, "escapechar": "\\"},
}
texts = st.text(alphabet="xy ,;'\"\n", max_size=6).map(lambda text: f"<{text}>")


@pytest.mark.parametrize("dialect", DIALECTS)
@given(
    notes=st.lists(texts, min_size=1, max_size=8),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
)
def test_what_a_csv_writer_wrote_comes_back(read, dialect, notes, separator, quoting):
    rows = [[at + 0.5, note, "ab"[at % 2]] for at, note in enumerate(["one", "two", *notes])]
    writer = csv.writer(
        file := io.StringIO(), delimiter=separator, quoting=quoting, **DIALECTS[dialect]
    )
    writer.writerows([["x", "note", "group"], *rows])
    frame = read(file.getvalue(), keep_as_typed=["note"]).frame
    assert [list(frame), *frame.to_numpy().tolist()] == [["x", "note", "group"], *rows]


@pytest.mark.parametrize("rows_before", [0, 1000])
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("'a, b'", "a, b"),
        (" 'a, b' ", "a, b"),
        ("'no checking'", "no checking"),
        ("'O'Brien, Pat'", "O'Brien, Pat"),
        ("'O''Brien'", "O'Brien"),
        (r"'O\'Brien'", "O'Brien"),
        ("'say \"hi\"'", 'say "hi"'),
        (r"'C:\data\'", "C:\\data\\"),
        (r'"say \"hi\""', 'say "hi"'),
        (r'"say \"hi\", twice"', 'say "hi", twice'),
        (r"say \"hi\"", 'say "hi"'),
        (r'"5\""', '5"'),
        (r'"a\", b"', 'a", b'),
        (r'"\"C:\data\" \\ D"', r'"C:\data" \ D'),
        (r'"C:\data\"', "C:\\data\\"),
        (r'"a \""b\"""', r"a \"b\""),
        ("\"'a, b'\"", "'a, b'"),
        ("\"one,'two',three\"", "one,'two',three"),
    ],
)
def test_a_quoted_cell_anywhere_in_a_file(read, rows_before, typed, meant):
    table = read("x,note,y\n" + "1.5,plain,2\n" * rows_before + f"2.5,{typed},3\n3.5,last,4\n")
    assert table.frame[-2:].to_numpy().tolist() == [[2.5, meant, 3], [3.5, "last", 4]]
    assert len(table.notes) == typed.strip().startswith("'")
    assert all("Single quotes" in note for note in table.notes)


APOSTROPHES = ["O'Brien", "'t Hooft", "5'", "'90s", "Jones'", "5'10\"", "'Gala' or 'Fuji'", "Lee"]


@given(
    st.lists(st.tuples(*[st.sampled_from(APOSTROPHES)] * 2), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
)
def test_apostrophes_in_ordinary_text_stay(read, pairs, separator):
    rows = [["first", "second", "x"], *([*pair, f"{at}.5"] for at, pair in enumerate(pairs))]
    table = read("\n".join(map(separator.join, rows)))
    assert table.frame[["first", "second"]].to_numpy().tolist() == list(map(list, pairs))
    assert table.notes == []


def test_quotes_and_apostrophes_in_one_file(read):
    frame = read("name,x\n'Lee, A',1\n't Hooft,2\n\"O'Brien, P\",3\nJones',4").frame
    assert frame["name"].tolist() == ["Lee, A", "'t Hooft", "O'Brien, P", "Jones'"]


@pytest.mark.parametrize("separator", [",", ";", "\t", " ", ", "])
def test_single_quotes_do_not_hide_the_separator(read, separator):
    rows = [["'full name'", "x"], ["'Lee, A; B'", "1.5"], ["'Roe, C; D'", "2.5"]]
    frame = read("\n".join(map(separator.join, rows))).frame
    assert frame.to_dict("list") == {"full name": ["Lee, A; B", "Roe, C; D"], "x": [1.5, 2.5]}


def test_lines_in_quotes_are_unwrapped_but_a_column_of_quoted_cells_is_not(read):
    frame = read('"x,""name"""\n"1.5,""Lee, A"""\n"2.5,Roe"\n').frame
    assert frame.to_dict("list") == {"x": [1.5, 2.5], "name": ["Lee, A", "Roe"]}
    frame = read('"size, cm"\n"1,5"\n"2,5"\n').frame
    assert frame.to_dict("list") == {"size, cm": [1.5, 2.5]}


def test_many_quotes_that_enclose_nothing_stay(read):
    frame = read("x,note\n1.5,'one'\n" + "2.5,''two\n3.5,'t Hooft\n" * 10_000).frame
    assert frame["note"].tolist() == ["one", *["''two", "'t Hooft"] * 10_000]
