import csv
import io
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boundarylab.data import delimited
from boundarylab.errors import InputError

texts = st.text(alphabet='xy,;"\n|', max_size=6).map(lambda text: f"<{text}>")


@given(st.lists(texts, min_size=1, max_size=40), st.sampled_from(["\n", "\r\n", "\r"]))
def test_what_a_csv_writer_wrote_comes_back_however_it_is_cut(read, notes, line_end):
    rows = [[at + 0.5, note] for at, note in enumerate(["plain"] * 300 + notes)]
    file = io.StringIO()
    csv.writer(file, lineterminator=line_end, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [["x", "note"], *rows]
    )
    with patch.object(delimited, "PIECE_BYTES", 25):
        table = read(file.getvalue(), separator=",", keep_as_typed=["note"])
    assert table.frame.to_numpy().tolist() == rows
    assert table.row_numbers.tolist() == list(range(1, len(rows) + 1))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_faults_deep_in_a_file_are_named_by_line(read, monkeypatch, line_end):
    monkeypatch.setattr(delimited, "PIECE_BYTES", 500)
    lines = ["x,y,group"] + [f"{row}.5,{row}.25,{'ab'[row % 2]}" for row in range(1, 3001)]
    lines[700] = '700.5,700.25,"a' + line_end + 'b"'
    lines[1000] = ""
    lines[1500] = "1,2,3,4"
    lines[2500] = "about 5,2500.25,a"
    table = read(line_end.join(lines))
    assert "line 1502" in table.notes[0]
    assert "“about 5” on line 2502" in table.notes[1]
    known = table.frame["y"].notna()
    assert known.sum() == 2998
    assert (table.frame["y"] - 0.25 == table.row_numbers)[known].all()


@pytest.mark.parametrize("rows_before", [1, 1000])
@pytest.mark.parametrize("later", ["3.5,c", '3.5,"c'])
def test_an_open_quote_never_swallows_rows(read, rows_before, later):
    text = "x,group\n" + "1.5,a\n" * rows_before + f'2.5,"b\n{later}\n4.5,d\n'
    with pytest.raises(InputError, match=f"line {rows_before + 2} is not closed"):
        read(text)


def test_quotes_inside_a_cell_are_text(read):
    assert read('x,size\n1.5,5" nail\n2.5,6" nail').frame["size"].tolist() == ['5" nail', '6" nail']


def test_commas_in_labels_and_semicolons_in_tags_do_not_mislead(read):
    assert read("name;x\nLee, A;1\nRoe, B;2").frame["name"].tolist() == ["Lee, A", "Roe, B"]
    assert read("x,tags\n1,a;b\n2,c;d").frame["tags"].tolist() == ["a;b", "c;d"]
    assert read("x\n1,5\n2,5\n3,5").frame["x"].tolist() == [1.5, 2.5, 3.5]


def test_every_digit_of_a_float_survives(read):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(2000, 3)) * [1e-200, 1, 1e200], columns=list("abc"))
    assert read(frame.to_csv(index=False)).frame.equals(frame)
    assert read(frame.to_csv(index=False, sep=";", decimal=",")).frame.equals(frame)
