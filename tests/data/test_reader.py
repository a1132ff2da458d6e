"""Ways to save one table, which must all give that table."""

import csv
import gzip
import io
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boundarylab.data import make_problem, read_table, suggest_features, suggest_target
from boundarylab.errors import InputError

TRUTH = pd.DataFrame(
    {
        "length": [4.35, 5.1, 0.517, 7.25, 6.5, 3.75, 5.5, 4.25],
        "mass": [3750, 4200, 950, 12500, 5100, 3300, 4800, 4050],
        "kind": ["early", "late", "early", "late", "late", "early", "late", "early"],
    }
)
CLEAN = TRUTH.to_csv(index=False, lineterminator="\n")
HEADER, *ROWS = CLEAN.splitlines()
BODY = "\n".join(ROWS) + "\n"


def spelled(separator, decimal, thousands):
    marks = str.maketrans({".": decimal, ",": thousands})
    text = TRUTH.assign(
        length=[str(value).translate(marks) for value in TRUTH["length"]],
        mass=[f"{value:,}".translate(marks) for value in TRUTH["mass"]],
    )
    return text.to_csv(index=False, sep=separator)


def each_row(template):
    return "".join(template.format(row=row, at=at) + "\n" for at, row in enumerate(ROWS, start=1))


SAME_TABLE = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": TRUTH.to_string(index=False),
    "printed with its index": TRUTH.to_string(),
    "markdown": "| length | mass | kind |\n|---:|---:|:---|\n"
    + each_row("|{row}|").replace(",", " | "),
    "code fence": f"```csv\n{CLEAN}```\n",
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "unusual sep line": "sep=^\r\n" + CLEAN.replace(",", "^"),
    "marked utf-8": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "unmarked utf-16": CLEAN.encode("utf-16-le"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 3),
    "no last line end": CLEAN.rstrip(),
    "dos end mark": CLEAN + "\x1a",
    "title": "Field survey\n" + CLEAN,
    "title with a comma": "Field survey, spring\n" + CLEAN,
    "title with two commas": "Field survey, spring, north\n\n" + CLEAN,
    "title with commas over semicolons": "Survey, spring, north\n" + spelled(";", ",", ""),
    "padded title": "Field survey,,\n,,\n" + CLEAN,
    "export notes": "Exported,2024-01-05\nRows,8\nBy,Lab 3\n" + CLEAN,
    "padded export notes": "Exported:,2024-01-05,\nRows:,8,\n,,\n" + CLEAN,
    "wide export notes": "Exported,today,by,the,lab\n\n" + CLEAN,
    "many comments": "# a note, with a comma\n" * 40 + CLEAN,
    "comment among rows": f"{HEADER}\n{ROWS[0]}\n# checked\n" + "\n".join(ROWS[1:]),
    "group names": "Size,Size,Class\n" + CLEAN,
    "merged group names": "Size,,Class\n" + CLEAN,
    "units": f"{HEADER}\ncm,g,\n{BODY}",
    "units in every column": f"{HEADER}\n[cm],[g],label\n{BODY}",
    "dashes for units": f"{HEADER}\n-,-,\n{BODY}",
    "total": CLEAN + "37.217,38650,Total\n",
    "total in a numeric column": CLEAN + "Total,38650,\n",
    "total in another language": CLEAN + "37.217,38650,Razem\n",
    "total without a label": CLEAN + "37.217,38650,\n",
    "statistics": CLEAN + ",,\nMean,4831.25,\nMax,12500,\n",
    "subtotals": f"{HEADER}\n{ROWS[0]}\n4.35,3750,early Total\n"
    + "\n".join(ROWS[1:])
    + "\n37.217,38650,Grand Total",
    "footnote": CLEAN + "\nSource: the lab\n",
    "footnotes with commas": CLEAN + "\nNotes: dry, cold\nRows:,8\nMade by us, in spring,\n",
    "total of all": CLEAN + "Total,38650,all\n",
    "units with digits": f"{HEADER}\n1/s,10^3/uL,\n{BODY}",
    "notes longer than the table": "".join(f"Key{at},{at}\n" for at in range(25)) + "\n" + CLEAN,
    "header twice": f"{CLEAN[: CLEAN.index(ROWS[4])]}{HEADER}\n" + "\n".join(ROWS[4:]),
    "blank lines": "\n\n" + CLEAN.replace("\n", "\n \n"),
    "rows of separators": CLEAN + ",,\n,,\n",
    "empty columns": f",,{HEADER},\n" + each_row(",,{row},"),
    "separator after each row": f"{HEADER}\n" + each_row("{row},"),
    "separator after the header": f"{HEADER},\n{BODY}",
    "stray spaces": CLEAN.replace(",", " , "),
    "all quoted": TRUTH.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "single quotes": TRUTH.to_csv(index=False, quoting=csv.QUOTE_ALL, quotechar="'"),
    "each line in quotes": "".join(f'"{line}"\r\n' for line in CLEAN.splitlines()),
    "two marked files joined": f"\ufeff{HEADER}\n{ROWS[0]}\n\ufeff{HEADER}\n" + "\n".join(ROWS[1:]),
    "spaces round quotes": TRUTH.to_csv(index=False, quoting=csv.QUOTE_ALL).replace(",", " , "),
    "decimal comma": spelled(";", ",", ""),
    "quoted decimal comma": spelled(",", ",", ""),
    "pasted decimal comma": spelled("\t", ",", ""),
    "thousands commas": spelled(",", ".", ","),
    "thousands points": spelled(";", ",", "."),
    "thousands spaces": spelled(";", ",", "\u202f"),
    "thousands apostrophes": spelled(";", ".", "'"),
    "pandas index": TRUTH.to_csv(),
    "pandas index twice": f",Unnamed: 0,{HEADER}\n" + each_row("{at},{at},{row}"),
    "shuffled pandas index": TRUTH.set_axis([5, 9, 2, 40, 7, 1, 3, 8]).to_csv(),
    "write.csv": f'"",{HEADER}\n' + each_row('"{at}",{row}'),
    "write.table": (f"{HEADER}\n" + each_row('"{at}",{row}')).replace(",", " "),
    "write.table with names": (f"{HEADER}\n" + each_row("bird{at},{row}")).replace(",", "\t"),
    "numpy header": "# " + CLEAN.replace(",", " "),
}


@pytest.mark.parametrize("way", SAME_TABLE)
def test_every_way_of_saving_gives_the_same_table(read, way):
    pd.testing.assert_frame_equal(read(SAME_TABLE[way]).frame, TRUTH)


def test_a_clean_file_has_no_notes_and_says_how_it_was_read(read):
    table = read(CLEAN)
    assert table.notes == []
    assert vars(table.reading) == {
        "format": "text",
        "encoding": "utf-8",
        "separator": ",",
        "decimal": ".",
        "header_row": 1,
        "sheet": None,
        "sheets": None,
    }


@pytest.mark.parametrize("way", SAME_TABLE)
def test_the_reported_settings_give_the_same_table_again(read, way):
    settings = vars(read(SAME_TABLE[way]).reading)
    options = {key: settings[key] for key in ("encoding", "separator", "decimal", "header_row")}
    pd.testing.assert_frame_equal(read(SAME_TABLE[way], **options).frame, TRUTH)


@pytest.mark.parametrize(
    ("way", "line"), [("title", 1), ("units", 2), ("total", 10), ("footnote", 11)]
)
def test_what_is_skipped_is_named_by_line(read, way, line):
    (note,) = read(SAME_TABLE[way]).notes
    assert f"line {line}." in note


def test_the_frame_can_be_edited(read):
    frame = read(CLEAN).frame
    frame.loc[0] = [1.5, 2, "new"]
    assert frame.loc[0].tolist() == [1.5, 2, "new"]


def test_a_file_object_can_be_read_twice():
    file = io.BytesIO(CLEAN.encode())
    assert read_table(file).frame.equals(read_table(file).frame)


def test_a_path_is_not_a_pattern_and_its_ending_is_ignored(tmp_path):
    path = tmp_path / "[a] copy.xlsx"
    path.write_text(CLEAN)
    assert read_table(str(path)).frame.equals(TRUTH)


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "empty"),
        (" \n,,\n", {}, "empty"),
        (HEADER, {}, "no rows"),
        ("x,y,g\n1,5,2,5,a\n3,5,4,5,b", {}, "3 names, but the rows below it have 5 cells"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "not a table"),
        ('[{"a": 1, "b": 2}]', {}, "JSON"),
        ('\ufeff[{"a": 1, "b": 2}]', {}, "JSON"),
        ("{\\rtf1\\ansi\nx,y\\\n1,2}", {}, "rich text"),
        (gzip.compress(CLEAN.encode(), mtime=0), {}, "gzip"),
        ("x kind\n1.5 Iris setosa\n2.5 Iris virginica", {}, "2 names, but .* have 3 cells"),
        ("sepal length kind\n1.5 a\n2.5 b\n3.5 a", {}, "names that hold a space"),
        ("<!DOCTYPE html><html></html>", {}, "HTML"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        (b"PAR1\0 cut short", {}, "damaged"),
        (CLEAN, {"header_row": 99}, "Line 99"),
        (CLEAN, {"separator": "::"}, "one character"),
        (CLEAN, {"decimal": ";"}, "point or a comma"),
        (CLEAN, {"encoding": "no such"}, "encoding"),
        (CLEAN, {"types": {"mass": "date"}}, "mass"),
        (CLEAN, {"types": {"kind": "number"}}, "“kind” holds no numbers"),
    ],
)
def test_what_cannot_be_read_gets_its_cause(read, content, options, cause):
    with pytest.raises(InputError, match=cause):
        read(content, **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv"):
        read_table(tmp_path / "gone.csv")


FRAGMENTS = [
    *',,,,;;\t| ""\n\n\n\r#.-+%$\0\ufeff\u00a0é１−',
    *"''\\()",
    *["1", "0", "01", "2.5", "3,950", "1.0", "1e999", "1e308", "9" * 25, "NA", "inf", "#N/A"],
    *["a", "A", "name", "Total", "Mean", " kg", "sep=", "---", "2024-01-05", "Unnamed: 0"],
]
cells = st.lists(st.sampled_from(FRAGMENTS), max_size=2).map("".join)
files = st.one_of(
    st.binary(max_size=60),
    st.lists(st.sampled_from(FRAGMENTS), max_size=60).map("".join),
    st.lists(st.lists(cells, min_size=2, max_size=4).map(",".join), max_size=12).map("\n".join),
    st.tuples(st.sampled_from(list(SAME_TABLE.values())), st.integers(0, 200), cells).map(
        lambda p: p[0][: p[1]] + p[2] + p[0][p[1] + 1 :] if isinstance(p[0], str) else p[0][: p[1]]
    ),
)
options = st.fixed_dictionaries(
    {},
    optional={
        "separator": st.sampled_from(",; \t"),
        "decimal": st.sampled_from(".,"),
        "header_row": st.integers(-1, 3),
        "types": st.dictionaries(
            st.sampled_from(["a", "mass", "column 1"]), st.sampled_from(["number", "text"])
        ),
        "keep_as_typed": st.just(["a", "kind", "column 1"]),
    },
)


@settings(max_examples=300)
@given(files, options, st.booleans())
def test_any_bytes_give_a_sound_table_or_an_input_error(read, content, options, fill):
    with suppress(InputError):
        table = read(content, **options)
        assert table.frame.columns.is_unique
        assert len(table.row_numbers) == len(table.frame) > 0
        assert set(table.frame.dtypes.astype(str)) <= {"int64", "float64", "str"}
        target = suggest_target(table)
        problem = make_problem(table, target, suggest_features(table, target), fill=fill)
        assert problem.X.notna().all(axis=None)
