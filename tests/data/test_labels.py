import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("label", "other"),
    [
        ("Adelie", "adelie"),
        ("Adelie", " Adelie "),
        ("No", "NO"),
        ("New York", "New\u00a0 York"),
        ("New York", "NewYork"),
        ("früh", "fru\u0308h"),
        ("Type A", "Ｔｙｐｅ Ａ"),
        ("1", "1.0"),
    ],
)
def test_spellings_merge_with_a_note_and_an_undo(column, label, other):
    cells = [label, other, label, "rest"]
    table = column(cells, types={"v": "text"})
    assert table.frame["v"].tolist() == [label, label, label, "rest"]
    assert table.tidied == ("v",)
    assert "“v”" in table.notes[0]
    undone = column(cells, types={"v": "text"}, keep_as_typed=["v"])
    assert (undone.frame["v"].tolist(), undone.notes, undone.tidied) == (cells, [], ("v",))


@pytest.mark.parametrize(
    "cells",
    [["AA", "Aa", "aa"], ["AABB", "AaBb", "aabb"], ["AAA", "Aaa"], ["M", "m"], ["01", "1", "x"],
     ["1 2", "12", "x", "y"], ["Maße", "Masse"], ["=1+1", "<b>a</b>", "$x$", "%{x}"]],
)  # fmt: skip
def test_codes_and_different_words_stay_apart(column, cells):
    table = column(cells, types={"v": "text"})
    assert (table.frame["v"].tolist(), table.tidied) == (cells, ())


def test_na_is_a_label_unless_the_numbers_use_it(read):
    text = "x,region\n1.5,EU\n{},NA\n3.5,None\n4.5,\n"
    assert read(text.format("?")).frame["region"][:3].tolist() == ["EU", "NA", "None"]
    table = read(text.format("NA"))
    assert table.frame["region"].isna().tolist() == [False, True, False, True]
    assert table.tidied == ("region",)
    assert "“region”" in table.notes[0]
    undone = read(text.format("NA"), keep_as_typed=["region"])
    assert undone.frame["region"].fillna("gap").tolist() == ["EU", "NA", "None", "gap"]
    assert undone.frame["x"].isna().sum() == 1


@given(st.permutations(["Yes", "yes", "YES ", "no", "No", "maybe"]))
def test_the_chosen_spelling_does_not_depend_on_row_order(read, cells):
    text = "x,v\n" + "".join(f"{at}.5,{cell}\n" for at, cell in enumerate(cells))
    assert set(read(text).frame["v"]) == {"YES", "No", "maybe"}
