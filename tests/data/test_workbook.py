import datetime
import io
import random
import zipfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest

from boundarylab.data import SAMPLES, limits, make_problem, suggest_features, suggest_target
from boundarylab.errors import InputError

ROWS = [["x", "code", "group"], [1.234, "01", 1], [2.345, "02", 2], [3.456, "10", 1]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def test_a_table_under_a_title_and_off_the_corner(read):
    table = read(workbook(data=[[], [None, "Survey"], [], *([None, *row] for row in ROWS)]))
    assert [list(table.frame), *table.frame.to_numpy().tolist()] == ROWS
    assert (table.reading.format, table.reading.header_row) == ("workbook", 4)
    assert table.notes == ["Text above the table was skipped: line 2."]


def test_a_cover_sheet_is_passed_over_and_any_sheet_can_be_chosen(read):
    data = workbook(blank=[], about=[["Read me"]], data=ROWS, more=[["y"], [7]])
    reading = read(data).reading
    assert (reading.sheet, reading.sheets) == ("data", ("blank", "about", "data", "more"))
    assert read(data, sheet="more").frame["y"].tolist() == [7]
    with pytest.raises(InputError, match="no sheet “gone”"):
        read(data, sheet="gone")
    with pytest.raises(InputError, match="empty"):
        read(data, sheet="blank")


def test_errors_dates_and_truth_values(read):
    day = datetime.date(2024, 1, 5)
    rows = [["x", "day", "ok"], [1.5, day, True], ["#DIV/0!", day.replace(day=6), False]]
    table = read(workbook(data=rows))
    assert table.frame["x"].isna().tolist() == [False, True]
    assert table.kinds["day"] == "date"
    assert table.frame["ok"].tolist() == ["TRUE", "FALSE"]


def test_numbers_saved_as_text_do_not_change_real_numbers(read):
    table = read(workbook(data=[["x", "y"], [1.234, "2,5"], ["3,5", 1.476]]))
    assert table.frame.to_numpy().tolist() == [[1.234, 2.5], [3.5, 1.476]]


def test_an_ambiguous_number_saved_as_text_is_named(read):
    assert "“3,950” on line 3" in read(workbook(data=[["x"], [12], ["3,950"]])).notes[0]


def test_a_far_off_cell_is_refused_before_the_sheet_is_loaded(read):
    book = openpyxl.load_workbook(io.BytesIO(workbook(data=ROWS)))
    book.active["CA1000000"] = 1
    book.save(file := io.BytesIO())
    with pytest.raises(InputError, match="1,000,000 rows by 79 columns"):
        read(file.getvalue())


def test_the_unpacked_size_is_capped(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks"):
        read(workbook(data=ROWS))


def test_another_kind_of_archive_is_named(read):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("data.csv", "x\n1")
    with pytest.raises(InputError, match="archive"):
        read(file.getvalue())


def test_a_damaged_workbook_gives_the_table_or_an_input_error(read):
    data, rng = workbook(data=ROWS), random.Random(0)
    for _ in range(200):
        at = rng.randrange(4, len(data))
        with suppress(InputError):
            assert read(data[:at] + rng.randbytes(1) + data[at + 1 :]).frame.shape == (3, 3)


@pytest.mark.parametrize("form", ["xlsx", "csv"])
def test_the_breast_cancer_data_from_a_european_spreadsheet(read, form):
    truth = SAMPLES["breast_cancer"].load().frame.rename(columns={"mean area": "Fläche"})
    truth.iloc[[0, 7, 300], 20] = None
    truth.insert(0, "ID", range(842_302, 842_302 + 7 * len(truth), 7))
    if form == "csv":
        title = "Befunde, Frühjahr" + ";" * 31 + "\r\n"
        data = (title + truth.to_csv(sep=";", decimal=",", index=False)).encode("cp1252")
    else:
        rows = truth.astype(object).where(truth.notna(), None).to_numpy().tolist()
        data = workbook(data=[["Befunde"], list(truth), *rows])
    table = read(data)
    assert table.frame.equals(truth)
    assert suggest_target(table) == "diagnosis"
    assert table.kinds["ID"] == "identifier"
    assert "ID" not in suggest_features(table, "diagnosis")
    assert make_problem(table, "diagnosis", ["worst radius"]).left_out == 3


def test_an_old_xls_workbook(read):
    """The file was written with xlwt: a cover sheet, then a title above these cells."""
    data = Path(__file__).with_name("survey.xls").read_bytes()
    table = read(data)
    assert table.frame.fillna({"Länge": -1}).to_dict("list") == {
        "Länge": [1.234, -1, 3.5],  # the second is #DIV/0!
        "code": ["01", "02", "10"],
        "day": ["2024-01-05", "2024-01-06", "2024-01-07"],
        "ok": ["TRUE", "FALSE", "TRUE"],
        "group": ["früh", "spät", "früh"],
    }
    assert (table.reading.sheets, table.reading.header_row) == (("about", "data"), 3)
    with pytest.raises(InputError, match="damaged"):
        read(data[:1000])
