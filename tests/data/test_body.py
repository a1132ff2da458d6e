import pytest

ROWS = "x,y,group\n1.5,2.5,a\n3.5,4.5,b\n"


def test_row_numbers_count_blank_rows_but_not_titles_or_line_breaks_in_cells(read):
    table = read('Title\nx,note\n1.5,"two\nlines"\n\n2.5,b\n3.5,c\n')
    assert table.row_numbers.tolist() == [1, 3, 4]


def test_a_short_row_is_padded_and_named(read):
    table = read(ROWS + "5.5,6.5\n7.5,8.5,a\n")
    assert table.frame.loc[2].isna().tolist() == [False, False, True]
    assert "line 4" in table.notes[0]


def test_a_long_row_is_not_guessed_at(read):
    table = read(ROWS + "5,5,6.5,a\n7.5,8.5,a\n")
    assert table.frame.loc[2].isna().all()
    assert table.frame.loc[3].tolist() == [7.5, 8.5, "a"]
    assert "line 4" in table.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y\nAl,1,5\nBo,2,3\nMax,9,9",
        "x,y,eclipse\n1,2,Total\n2,3,Partial\n3,5,Total",
        "x,y,grade\n1,2,Good\n2,3,Poor\n3,5,Average",
        "shop,x,group\nShell,1,a\nEsso,2,b\nTotal,3,a",
        "x,y,z\n1,1,1\n2,2,2\n3,3,3",
        "x,y,group\n1,2,a\n2,3,b\n,,c",
        "x,y,group\n1,2,a\n2,3,b\n7,,",
    ],
)
def test_a_last_row_of_data_is_not_taken_for_a_total(read, text):
    assert len(read(text).frame) == 3


def test_an_unnamed_first_column_of_data_is_kept(read):
    assert read(",x\na,1\nb,2\na,3").frame["column 1"].tolist() == ["a", "b", "a"]
    assert read(",x\n1.5,1\n2.5,2\n3.5,3").frame["column 1"].tolist() == [1.5, 2.5, 3.5]


def test_a_named_empty_column_is_reported(read):
    table = read("x,later,group\n1.5,,a\n2.5, ,b")
    assert list(table.frame) == ["x", "group"]
    assert "“later”" in table.notes[0]
