import io
import json
import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.stats import norm

from boundarylab.methods.registry import methods_for

EVERY_METHOD = {"models": list(methods_for())}


def simulate(tab, also=None, **settings):
    named = {f"simulate.{name.replace('__', '.')}": value for name, value in settings.items()}
    return tab.open("simulate", **named, **also or {})


def link(tab):
    return parse_qs(urlsplit(tab.page.url).query)


def errors(tab):
    """Each panel's error, in percent, by model."""
    titles = tab.page.locator(".bl-title").all_text_contents()
    return {title.split(" · ")[0]: float(title.split()[-1][:-1]) for title in titles}


def bayes_error(tab):
    return float(re.search(r"Bayes, true error ([\d.]+)%", tab.text)[1])


def marks(tab):
    return tab.page.locator(".bl-marks path").evaluate_all(
        "all => all.map(p => p.getAttribute('d'))"
    )


def press(tab, name):
    tab.page.get_by_role("radio", name=name, exact=True).click()
    return tab.settle()


def drawn(tab):
    return pd.read_csv(io.BytesIO(tab.download("Download CSV")))


def test_a_dragged_mean_gives_the_closed_form_bayes_error(tab):
    simulate(tab, preset="equal")
    tab.drag((1.2, 0.6), (3, -2))
    mean = [float(link(tab)[f"simulate.equal.B.mean{side}"][0]) for side in (1, 2)]
    assert mean == pytest.approx([3, -2], abs=0.06)
    gap, covariance = np.add(mean, [1.2, 0.6]), 1.4**2 * np.array([[1, -0.3], [-0.3, 1]])
    expected = 100 * norm.cdf(-np.sqrt(gap @ np.linalg.solve(covariance, gap)) / 2)
    assert bayes_error(tab) == pytest.approx(expected, abs=0.07)
    assert min(errors(tab).values()) >= bayes_error(tab)


def test_a_teacher_shows_when_qda_beats_lda_and_sends_the_link(tab, new_tab):
    simulate(tab)
    press(tab, "Resample")
    assert errors(tab)["QDA"] < errors(tab)["LDA"]
    assert marks(tab)[0].count("M") >= 30
    press(tab, "Error by n")
    expect(tab.page.get_by_text(re.compile("LDA from n = 10 .* QDA from .* 1000"))).to_be_visible()
    press(tab, "Resample").choose("The truth to sample from", "Equal covariances")
    tab.type("Sample size n", 20).type("Seed", 4)
    assert errors(tab)["LDA"] < errors(tab)["QDA"]

    clean = marks(press(tab, "One sample"))
    tab.page.get_by_text("Outlier", exact=True).click()
    tab.settle().drag((5, 4), (5, -5))
    place = [*map(float, link(tab)["simulate.equal.outlier"])]
    assert place == pytest.approx([5, -5], abs=0.06)
    assert marks(tab)[0] != clean[0] == marks(tab)[1]

    student = new_tab().open("simulate", **link(tab))
    assert (errors(student), marks(student)) == (errors(tab), marks(tab))


def test_each_preset_keeps_its_own_edits(tab):
    simulate(tab, preset="equal")
    tab.page.get_by_text("Shapes and priors").click()
    tab.settle().type("Prior π of B", 0.2).type("Correlation ρ", 0.9)
    edited = bayes_error(tab)
    tab.choose("The truth to sample from", "XOR")
    assert bayes_error(tab) == pytest.approx(200 * norm.cdf(-2) * norm.cdf(2), abs=0.07)
    assert bayes_error(tab.choose("The truth to sample from", "Equal covariances")) == edited
    assert link(tab)["simulate.equal.priors"] == ["0.8", "0.2"]
    assert bayes_error(tab.click("Restore this preset")) != edited


@pytest.mark.parametrize("view", ["sample", "resample"])
def test_every_method_appears_even_on_the_smallest_sample(tab, view):
    simulate(tab, EVERY_METHOD, view=view, preset="three", three__n=6)
    assert len(errors(tab)) == len(methods_for())
    assert "nan" not in tab.text.lower()


def test_a_model_that_cannot_be_fitted_leaves_the_others(tab):
    simulate(tab, {"models": ["naive_bayes", "lda"], "naive_bayes.distributions": "multinomial"})
    assert "Naive Bayes, Multinomial cannot be fitted. Negative values" in tab.text
    assert "LDA · true error" in tab.text


def test_resampling_explains_itself_when_no_model_can_be_fitted(tab):
    slots = ["naive_bayes", "naive_bayes-2"]
    counts = {f"{slot}.distributions": "multinomial" for slot in slots}
    simulate(tab, {"models": slots, **counts}, view="resample")
    assert tab.text.count("cannot be fitted") == 2 and bayes_error(tab) > 0


def test_error_against_k_has_its_lowest_point_inside(tab):
    simulate(tab, view="k")
    assert 3 < int(re.search(r"lowest at K = (\d+)", tab.text)[1]) < 45


def test_binary_features_are_a_table_of_posteriors(tab):
    simulate(tab, preset="binary")
    cold, flu = 0.7 * 0.2 * 0.5 * 0.8, 0.3 * 0.85 * 0.7 * 0.3
    last = tab.page.locator(".bl-outcomes tbody tr").last.locator("td").all_text_contents()
    assert last[:3] == ["1", "1", "1"]
    assert last[5] == f"{flu / (cold + flu):.3f} cold"


def test_a_damaged_link_names_the_bad_parts_and_applies_the_rest(tab):
    simulate(tab, preset="rare", rare__A__spread1=-3, rare__priors=[2, 1], rare__outlier=[99, 0])
    for part in ("A.spread1", "priors", "outlier"):
        assert f"simulate.rare.{part}" in tab.text
    assert "A rare class" in tab.text and len(errors(tab)) == 2


def test_the_sample_becomes_the_data_but_never_silently_replaces_a_file(tab):
    simulate(tab, preset="three").click("Use this sample as the data")
    assert "/compare" in tab.page.url and "150 rows in 3 classes" in tab.text
    tab.upload(("mine.csv", b"p,q,kind\n1,2,a\n2,1,a\n3,5,b\n4,4,b\n5,9,b\n")).go("Simulate")
    tab.click("Use this sample as the data")
    assert "take the place of mine.csv" in tab.text + tab.page.locator("body").inner_text()
    assert "150 rows in 3 classes" in tab.click("Replace my file").text


def test_drawing_with_every_tool_and_undo(tab):
    simulate(tab, view="draw").drag((-4, -3), (-4, 3))
    press(tab, "B").drag((3, -3), (3, 3))
    sprayed = drawn(tab)
    assert sprayed.groupby("class")["x1"].mean().round().to_dict() == {"A": -4, "B": 3}
    assert errors(tab) == {"LDA": 0, "QDA": 0}

    press(tab, "Add").click_map(0, 5)
    before = marks(tab)
    press(tab, "Move").drag((0, 5), (-5.5, -5))
    assert drawn(tab).iloc[-1, :2].tolist() == pytest.approx([-5.5, -5], abs=0.06)
    assert marks(tab) != before and errors(tab)["LDA"] > 0
    press(tab, "Erase").click_map(-5.5, -5)
    assert drawn(tab).equals(sprayed)
    assert marks(tab.click("Undo").click("Undo")) == before
    assert drawn(tab.click("Redo").click("Redo")).equals(sprayed)
    assert not any(name.startswith("workspace") for name in link(tab))
    assert f"{len(sprayed)} rows in 2 classes" in tab.click("Use it as the data").text


def test_no_quick_click_is_lost(tab):
    simulate(tab, {"draw.tool": "add"}, view="draw")
    for pixel in [tab.pixel(at - 5, at % 3) for at in range(11)]:
        tab.page.mouse.click(*pixel)
    expect(tab.page.get_by_text("Your drawing: 11 points")).to_be_visible()


def test_drawing_by_keyboard(tab):
    simulate(tab, {"draw.tool": "add"}, view="draw")
    tab.page.locator(".bl-stage").focus()
    for key in ("ArrowUp", "ArrowUp", "Space"):
        tab.page.keyboard.press(key)
    ((x, y, _),) = drawn(tab.settle()).to_numpy()
    press(tab, "Move").page.locator(".bl-stage").focus()
    tab.page.keyboard.down("Shift")
    for _ in range(3):
        tab.page.keyboard.press("ArrowRight")
    tab.page.keyboard.up("Shift")
    ((moved, same, _),) = drawn(tab.settle()).to_numpy()
    assert (x, y > 0.3, moved > 0.5, same) == (0, True, True, y)


def test_a_copy_of_the_users_data_stays_text_and_is_kept_in_a_workspace(tab, new_tab):
    rows = "".join(f"{at},{at * 7 % 5},{'=1+1' if at < 5 else '<b>*x*'}\n" for at in range(10))
    simulate(tab, view="draw").upload(("mine.csv", f"=p,q,kind\n{rows}".encode())).go("Simulate")
    tab.page.get_by_text("Two columns of the data").click()
    copy = drawn(tab.settle().click("Copy them"))
    assert tab.page.get_by_role("radio", name="<b>*x*").is_visible()
    assert len(copy) == 10
    assert not any(text.startswith("=") for text in [*copy, *copy["kind"]])

    saved = tab.download("Save workspace")
    assert drawn(simulate(new_tab()).upload(("saved.json", saved))).equals(copy)
    damaged = json.loads(saved)
    damaged["settings"]["workspace.drawing"] = ["{"]
    assert "the drawing is damaged" in tab.upload(("bad.json", json.dumps(damaged).encode())).text
