import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.neighbors import KNeighborsClassifier

from tests.answers import SAMPLE_FILES, dataset

BILL = ["bill_length_mm", "bill_depth_mm"]
MEASURES = [*BILL, "flipper_length_mm", "body_mass_g"]


def probe(tab, names=BILL):
    boxes = tab.page.get_by_test_id("stNumberInput")
    return [float(boxes.filter(has_text=name).locator("input").input_value()) for name in names]


def shading(tab):
    return tab.page.locator(".bl-map canvas").first.evaluate("canvas => canvas.toDataURL()")


def slider_ends(tab, label):
    box = tab.page.get_by_role("slider", name=label).bounding_box()
    return box["x"] + 8, box["x"] + box["width"] - 8, box["y"] + box["height"] / 2


def test_from_the_penguins_to_lda_against_qda_on_an_uploaded_file(tab):
    tab.open()
    box = tab.page.locator(".bl-map").bounding_box()
    assert box["y"] + box["height"] <= 768
    assert tab.page.locator(".bl-map .scatterlayer .point").count() == 342
    assert "2 left out for missing values" in tab.text

    before = shading(tab)
    tab.type("Neighbours K", 15).choose("Distance", "Manhattan").click_map(40.3, 15.75)
    assert shading(tab) != before
    assert probe(tab) == pytest.approx([40.3, 15.75], abs=0.06)
    penguins = dataset("penguins").dropna(subset=BILL)
    spread = penguins[BILL].std().to_numpy()
    peer = KNeighborsClassifier(15, p=1).fit(
        penguins[BILL].to_numpy() / spread, penguins["species"]
    )
    expected = peer.predict_proba([probe(tab) / spread])[0]
    assert 0 < expected.max() < 1
    assert list(tab.posteriors().values()) == pytest.approx(expected, abs=5e-4)

    tab.upload(SAMPLE_FILES / "Default.csv")
    assert "10,000 rows in 2 classes" in tab.text
    assert "2,000 of the 10,000 rows drawn" in tab.text
    tab.set_features("balance", "student").go("Compare")
    titles = tab.page.locator(".bl-title").all_text_contents()
    assert [title.split(" ·")[0] for title in titles] == ["LDA", "QDA"]
    assert tab.confusion(0) == [9644, 23, 252, 81]
    assert tab.confusion(1)[0] == 9637


def test_hovering_reads_the_posterior_and_a_row(tab):
    tab.open(method="lda", **{"probe.bill_length_mm": 40, "probe.bill_depth_mm": 15.9})
    tab.page.mouse.move(*tab.pixel(40, 15.9))
    readout = tab.page.locator(".bl-readout")
    expect(readout).to_be_visible()
    percents = [int(text[:-1]) for text in readout.locator("td + td").all_text_contents()]
    assert percents == pytest.approx([100 * p for p in tab.posteriors().values()], abs=4)
    tab.page.mouse.move(*tab.pixel(59.6, 17))
    expect(readout).to_contain_text("Row 186 · Gentoo")


def test_the_probe_moves_by_drag_by_keys_and_by_typing(tab):
    tab.open().drag(probe(tab), (52, 20))
    assert probe(tab) == pytest.approx([52, 20], abs=0.06)
    tab.page.keyboard.press("ArrowLeft")
    assert probe(tab.settle())[0] < 51.8
    tab.type("bill_length_mm", 35).type("bill_depth_mm", 19)
    assert tab.posteriors()["Adelie"] == 1
    assert tab.page.locator(".st-key-arithmetic tbody tr").count() >= 5
    assert tab.page.locator(".bl-marks .bl-near").count() == 2  # the ball and the spokes


def test_zoom_and_pan_survive_controls_pages_and_a_reload(tab):
    home = tab.open().spans()
    tab.click("Zoom in").drag((48, 19), (45, 18.5))
    zoomed = tab.spans()
    assert np.ptp(zoomed, axis=1) == pytest.approx(np.ptp(home, axis=1) / 2)
    assert np.mean(zoomed[0]) == pytest.approx(np.mean(home[0]) + 3, abs=0.1)
    grid = tab.page.locator(".bl-map").evaluate("map => map.parentNode.boundarylab.data.grid.axes")
    assert np.allclose([axis["span"] for axis in grid], zoomed)
    assert np.allclose(tab.choose("Method", "QDA").spans(), zoomed)
    assert np.allclose(tab.go("Compare").spans("2"), zoomed)
    tab.page.reload()
    tab.page.locator(".bl-map[data-paints]").wait_for()
    assert np.allclose(tab.settle().spans(), zoomed)
    assert np.allclose(tab.click("Show all the data").spans("2"), home)


@pytest.mark.parametrize(("method", "label"), [("knn", "Neighbours K"), ("qda", "Pooling")])
def test_the_map_follows_a_slider_before_it_is_released(tab, method, label):
    left, right, y = slider_ends(tab.open(method=method), label)
    tab.page.mouse.move(left, y)
    tab.page.mouse.down()
    seen = set()
    for part in (0.3, 0.6, 1):
        tab.page.mouse.move(left + part * (right - left), y, steps=3)
        seen.add(shading(tab.settle()))
    assert len(seen) == 3
    tab.page.mouse.up()
    assert ("knn.k=50" if method == "knn" else "qda.pooling=1") in tab.settle().page.url


def test_a_prior_moves_the_threshold_to_where_the_formula_puts_it(tab):
    tab.open(method="lda", target="sex", features="body_mass_g").click("Priors")
    tab.type("Prior π of female", 0.8)
    mass = dataset("penguins").dropna(subset=["sex", "body_mass_g"]).groupby("sex")["body_mass_g"]
    variance = (mass.var() * (mass.size() - 1)).sum() / (mass.size().sum() - 2)
    threshold = mass.mean().mean() + variance * np.log(4) / np.ptp(mass.mean())
    assert set(tab.texts(".bl-marks text")) == {f"{threshold:.0f}", "female", "male"}


def test_a_value_out_of_range_is_refused_and_the_old_one_stays(tab):
    tab.open(**{"knn.k": 7}).type("Neighbours K", 0)
    assert "k must be a whole number from 1 up" in tab.text
    assert "knn.k=7" in tab.page.url


def test_clicking_a_row_moves_the_slice_to_it(tab):
    tab.open(features=MEASURES, method="lda")
    assert "A slice of the 4-feature model" in tab.text
    assert probe(tab.click_map(59.6, 17), MEASURES) == [59.6, 17, 230, 6050]
    assert "Fisher's plane" in tab.choose("View of the 4 features", "Fisher plane").text
    text = tab.choose("View of the 4 features", "Refit").text
    assert "with these two features" in text
    assert "with all 4 features" in text


def test_a_measurement_as_target_gives_regression(tab):
    tab.open().choose("Target", "body_mass_g")
    assert "Predicted body_mass_g" in tab.text
    assert "RMSE" in tab.text


def test_compare_takes_one_method_twice_and_overlays(tab):
    tab.open("compare")
    for _ in range(2):
        tab.click("Add a model").click("KNN", "menuitem")
    tab.click("KNN 2").type("Neighbours K", 40)
    tab.page.keyboard.press("Escape")
    titles = [title.split(" ·")[0] for title in tab.page.locator(".bl-title").all_text_contents()]
    assert titles == ["LDA", "QDA", "KNN, K = 5", "KNN, K = 40"]
    tab.click_map(35, 14, panel="3")
    assert probe(tab) == pytest.approx([35, 14], abs=0.1)
    assert tab.page.locator(".bl-marks .bl-probe").count() == 4
    tab.page.get_by_text("Overlay").click()
    assert "Models disagree" in tab.settle().text
    assert "The models disagree on" in tab.text


def test_a_popover_opened_by_keyboard_takes_the_focus(tab):
    tab.open(method="lda").page.get_by_role("button", name="Priors").press("Enter")
    expect(tab.page.get_by_role("slider", name="Prior π of Adelie")).to_be_focused()


def test_many_rows_are_drawn_where_they_lie(tab):
    tab.open(data="default", method="lda")
    rows = tab.page.locator(".bl-map canvas").nth(1)
    ink = """(canvas, [x, y]) => {
      const box = canvas.getBoundingClientRect();
      return canvas.getContext("2d").getImageData(x - box.left, y - box.top, 1, 1).data[3];
    }"""
    for _ in range(2):
        # Many accounts have a balance of exactly 0, and none has less.
        assert any(rows.evaluate(ink, tab.pixel(0, 1000 * at)) for at in range(30, 45))
        assert not any(rows.evaluate(ink, tab.pixel(-90, 1000 * at)) for at in range(30, 45))
        tab.click("Zoom out")


def test_many_rows_of_a_measurement_take_the_colours_of_its_scale(tab):
    rows = (f"{x},{y},{x / 7}" for x in range(40) for y in range(30))
    tab.open().upload(("plane.csv", "\n".join(["x,y,height", *rows]).encode()))
    tab.choose("Target", "height").set_features("x", "y")
    colour = """(canvas, [x, y]) => {
      const box = canvas.getBoundingClientRect();
      return [...canvas.getContext("2d").getImageData(x - box.left, y - box.top, 1, 1).data];
    }"""
    canvas = tab.page.locator(".bl-map canvas").nth(1)
    for x, viridis in ((0, [68, 1, 84]), (39, [253, 231, 37])):
        assert canvas.evaluate(colour, tab.pixel(x, 5))[:3] == pytest.approx(viridis, abs=12)
    expect(tab.page.locator(".bl-map .colorbar")).to_contain_text("height")
