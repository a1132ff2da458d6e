"""What the pages say about where a number or a note comes from."""

from tests.pages.screen import Screen


def test_a_note_from_some_folds_says_so():
    # Only the row at 3.5 keeps the classes from being separated.
    rows = [f"{x},{'ab'[x > 5]}" for x in range(12)]
    file = "\n".join(["x,kind", *rows, "3.5,b"]).encode()
    screen = Screen(file=file, method="logistic", **{"evaluate.split": "loo"})
    assert "perfectly separated" not in screen.text
    assert "Logistic regression, in 1 of 13 folds: " in screen.go("evaluate").text
    assert "In 1 of 13 folds: " in screen.set(**{"evaluate.tab": "errors"}).text


def test_a_lone_pair_is_not_called_the_best():
    screen = Screen("features", file="plain")
    assert "x1 and x2 are the only pair" in screen.text
    assert "optimistic" not in screen.text
    assert "the best of 6 pairs is optimistic" in Screen("features", data="iris").text


def test_predict_says_that_a_workspace_leaves_its_rows_out():
    assert "workspace does not hold" in Screen("predict", **{"predict.tab": "typed"}).text
