import pytest

from boundarylab.errors import InputError


@pytest.mark.parametrize(
    ("text", "first_row"),
    [
        ("5.1,3.5,a\n4.9,3.0,a\n6.2,2.9,b\n5.9,3.2,b", [5.1, 3.5, "a"]),
        ("5.1,3.5,c\n4.9,3.0,a\n6.2,2.9,a\n5.9,3.2,a", [5.1, 3.5, "c"]),
        ("1.5,3.5,c\n4.9,3.0,a\n6.2,2.9,a\n5.9,3.2,a", [1.5, 3.5, "c"]),
        ("1,2,0\n3,4,1\n5,6,0", [1, 2, 0]),
        ("1,5;2,5\n3,5;4,5\n5,5;6,5", [1.5, 2.5]),
        ("Survey\n5.1,3.5,a\n4.9,3.0,a\n6.2,2.9,b", [5.1, 3.5, "a"]),
        ("red,big,yes\nred,small,no\nblue,big,no\nblue,small,yes", ["red", "big", "yes"]),
    ],
)
def test_without_a_header_the_first_row_is_kept(read, text, first_row):
    table = read(text)
    assert table.frame.loc[0].tolist() == first_row
    assert list(table.frame)[:2] == ["column 1", "column 2"]
    assert table.reading.header_row == 0
    assert table.row_numbers[0] == 1


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("2019,2020,region", "1.5,2.5,a\n3.5,4.5,a\n5.5,6.5,b\n7.5,8.5,b"),
        ("450.5,451.5,452.5,class", ".1,.2,.3,a\n.3,.4,.5,a\n.5,.6,.1,b\n.7,.8,.2,b"),
        ("0,1,2", "1.5,2.5,0\n3.5,4.5,1\n5.5,6.5,1"),
        ("0,1,target", "1.5,2.5,0\n3.5,4.5,1\n5.5,6.5,1"),
        ("id,2019,2020", "1,2.5,7\n2,4.5,8\n3,6.5,9"),
        ("colour,size,class", "red,big,yes\nred,small,no\nblue,big,class"),
        ("x,name", "unknown,Al\n2.5,Bo\n3.5,Cy\n4.5,Di"),
        ("x,y,group", "about 3,2.5,a\n1.5,3.5,b\n2.5,4.5,b\n3.5,5.5,b"),
        ("x,y,group", "lost,2.5,a\n1.5,3.5,b\n2.5,4.5,b\n3.5,5.5,b"),
        ("x,y,group", "NA,NA,a\n1.5,3.5,b\n2.5,4.5,b"),
        ("x,y", "1.5,2.5"),
        ("x", "1.5\n2.5"),
        ("city", "New York\nLos Angeles\nSan Diego\nParis"),
        ("# rooms,price:,=kind", "1,2.5,a\n2,3.5,b\n3,4.5,b"),
        ("<b>x</b>,$y$,%{x},![a](b)", "1,2.5,3,a\n2,3.5,4,b"),
        ("NA,None,group", "1.5,2.5,a\n3.5,4.5,a\n5.5,6.5,b\n7.5,8.5,b"),
    ],
)
def test_unusual_names_are_a_header_and_no_row_is_lost(read, header, rows):
    frame = read(f"{header}\n{rows}").frame
    assert list(frame) == header.split(",")
    assert len(frame) == len(rows.splitlines())


@pytest.mark.parametrize("above", ["Survey", "Survey,,", "By,me\n", "Author:,me", "# by, me"])
@pytest.mark.parametrize("rows", ["red,big,yes\nred,small,no\nblue,big,no", "1,2,3\n4,5,6\n7,8,9"])
def test_titles_above_tables_of_only_text_or_only_numbers(read, above, rows):
    frame = read(f"{above}\na,b,c\n{rows}").frame
    assert (list(frame), len(frame)) == (["a", "b", "c"], 3)


@pytest.mark.parametrize("above", ["Author:,me", "Author,me\n", "Rows,3\nBy,me\n"])
def test_export_notes_as_wide_as_the_table(read, above):
    frame = read(f"{above}\nx,group\n1.5,a\n2.5,b\n3.5,a").frame
    assert frame.to_dict("list") == {"x": [1.5, 2.5, 3.5], "group": ["a", "b", "a"]}


def test_the_header_row_can_be_chosen(read):
    text = "1,2\n3,4\n5,6\n"
    assert read(text, header_row=2).frame.to_dict("list") == {"3": [5], "4": [6]}
    assert read("a,b\nc,d\n", header_row=0).frame["column 1"].tolist() == ["a", "c"]
    with pytest.raises(InputError, match="Line 2"):
        read("a,b\n\n1,2", header_row=2)


def test_repeated_and_missing_names_never_collide(read):
    table = read("a,a,a (2),,column 4\n1.5,2.5,3.5,4.5,5.5\n")
    assert list(table.frame) == ["a", "a (3)", "a (2)", "column 4 (2)", "column 4"]
    assert table.frame.loc[0].tolist() == [1.5, 2.5, 3.5, 4.5, 5.5]


def test_one_column_beside_an_index(read):
    assert read(",x\n0,1.5\n1,2.5\n2,3.5").frame.to_dict("list") == {"x": [1.5, 2.5, 3.5]}
