"""Each awkward file's right outcome, on screen. tests/inputs/README.md describes the files."""

import pytest

from tests.pages.screen import Screen, probe

PLAIN = {"lda": 0.584, "qda": 0.535, "naive_bayes": 0.633, "logistic": 0.575}
RAW = {"knn.k": 3, "knn.standardize": "no"}


@pytest.mark.parametrize("method", PLAIN)
@pytest.mark.parametrize(
    ("file", "point", "note"),
    [
        ("plain", {"x1": 5, "x2": 6}, None),
        ("tiny-scale", {"x1": 5e-6, "x2": 6e-6}, None),
        ("mixed-scales", {"x1": 0.005, "x2": 600_000}, None),
        ("constant-column", {"x1": 5, "x2": 6, "batch": 7}, "constant: batch"),
        (
            "collinear-columns",
            {"x1": 5, "x2": 6, "x1_cm": 12.7},
            "x1_cm is redundant: it follows from x1",
        ),
    ],
)
def test_these_give_the_results_of_the_plain_file(method, file, point, note):
    screen = Screen(file=file, method=method, features=list(point), **probe(**point))
    assert screen.posterior("b") == PLAIN[method]
    assert "21 of 24 training rows right" in screen.text
    assert note in screen.text if note else "class='bl-note" not in screen.markup


def test_tiny_means_keep_their_digits():
    assert "e−6" in Screen(file="tiny-scale", method="lda").text.partition("class means")[2][:120]


def test_knn_says_which_scale_it_uses():
    text = Screen(file="mixed-scales", **{"knn.k": 3}).text
    assert "21 of 24" in text
    assert "Standardized distances" in text
    text = Screen(file="mixed-scales", **RAW).text
    assert "18 of 24" in text
    assert "Raw distances" in text


def test_flat_in_one_class():
    for method in ("lda", "logistic"):
        assert "22 of 24" in Screen(file="flat-in-one-class", method=method).text
    for method in ("qda", "naive_bayes"):
        text = Screen(file="flat-in-one-class", method=method).text
        assert "No spread in x2 within class a, so the variance there is set to 0.01%" in text


def test_one_row_class():
    screen = Screen(file="one-row-class", method="lda", **probe(x1=9.5, x2=1.5))
    assert screen.verdict == "c"
    assert "22 of 25" in screen.text
    for method in ("qda", "naive_bayes"):
        assert "One row gives no spread, so class c borrows" in screen.set(method=method).text


def test_perfect_separation():
    screen = Screen(file="perfect-separation", method="logistic")
    assert "20 of 20" in screen.text
    assert "perfectly separated" in screen.text
    assert "standard error" not in screen.text


@pytest.mark.parametrize("file", ["knn-distance-ties", "knn-distance-ties-reversed"])
def test_tied_neighbours_share_the_votes(file):
    screen = Screen(file=file, **RAW, **probe(visits=1, items=1))
    assert (screen.verdict, screen.posterior("yes")) == ("yes", 0.625)
    assert "share the last 3 votes equally" in screen.text


@pytest.mark.parametrize("power", [100, "inf"])
def test_minkowski_does_not_overflow(power):
    minkowski = {"knn.distance": "minkowski", "knn.w": power}
    screen = Screen(file="minkowski-overflow", **RAW, **minkowski, **probe(price=7e6, debt=8e6))
    assert screen.verdict == "house"
    assert "16 of 16" in screen.text
    assert "9 house 290000 1 13 house 320000 1 12 house 330000 1" in screen.text


@pytest.mark.parametrize("method", ["lda", "qda", "naive_bayes"])
def test_a_far_point(method):
    assert Screen(file="far-point", method=method, **probe(x1=500, x2=500)).posterior("wide") == 1


def test_a_class_that_never_wins():
    screen = Screen(file="class-never-wins", method="lda")
    assert screen.confusion == [23, 0, 2, 2, 0, 2, 3, 0, 22]
    assert "45 of 54" in screen.text
    assert "precision 82.1% undefined" in screen.text


def test_labels_stay_as_typed():
    screen = Screen(file="labels-na-none", method="lda", **probe(x1=6, x2=2))
    assert (screen.verdict, screen.confusion) == ("NA", [8, 0, 0, 0, 8, 0, 0, 0, 8])
    screen = Screen(file="labels-numeric-looking", method="lda")
    assert screen.confusion[::5] == [7] * 4
    assert "01 02 10 99 recall" in screen.text
    assert Screen(file="labels-1-vs-1.0", method="lda").confusion == [10, 0, 0, 10]


def test_numbered_classes_keep_their_order_and_their_priors():
    rows = [f"{at % 7},{at % 5},{(2, 10, 1)[at % 3]}" for at in range(45)]
    file = "\n".join(["u,v,class", *rows]).encode()
    screen = Screen(file=file, method="lda", task="classes", **{"lda.priors": [0, 1, 0]})
    assert "1 2 10 recall" in screen.text
    assert screen.verdict == "2"


def test_the_data_page_says_what_was_renamed():
    screen = Screen("data", file="duplicate-headers")
    assert screen.app.dataframe[0].value["column"].is_unique
    assert "renamed" in screen.text


def test_an_identifier_is_no_default_and_brings_a_warning():
    screen = Screen(file="id-column")
    assert screen.app.multiselect[0].value == ["x1", "x2"]
    assert "looks like an identifier" in screen.set(features=["sample_id", "x1"]).text


def test_a_european_file():
    screen = Screen("data", file="semicolon-decimal-comma")
    assert "16 rows in 2 classes" in screen.text
    assert "früh" in screen.text
    assert list(screen.app.dataframe[1].value.iloc[0][["Länge", "Höhe"]]) == [0.517, 1.476]


def test_a_model_that_cannot_be_fitted_does_not_stop_the_others():
    counts = {"naive_bayes.distributions": "multinomial"}
    screen = Screen("compare", data="smarket", models=["naive_bayes", "lda"], **counts)
    assert (
        "Naive Bayes, Multinomial cannot be fitted. Negative values in Lag1 and Lag2" in screen.text
    )
    assert sum(screen.confusion) == 1250
