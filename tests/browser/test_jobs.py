"""A student's job and an analyst's, each from start to end. A teacher's is in test_simulate.py."""

import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.datasets import load_breast_cancer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.answers import HERE, dataset

PENGUIN = {"bill_depth_mm": 19, "bill_length_mm": 40, "flipper_length_mm": 185, "body_mass_g": 3345}
MALIGNANT, BENIGN = "bösartig", "gutartig"


def numbers(row):
    return [float(text.replace("−", "-")) for text in row.locator("td").all_text_contents()]


def cells(page, selector):
    rows = page.locator(selector).first.locator("tbody tr").all()
    return [row.locator("th, td").all_text_contents() for row in rows]


def smarket_in_r(title):
    """R's fit to the days before 2005. Its first query is Lag1 = 1.2, Lag2 = 1.1."""
    book = json.loads((HERE / "reference" / "islr_chapter4.json").read_text(encoding="utf-8"))
    return next(one for one in book["cases"] if one["id"] == f"smarket-{title.lower()}")["expected"]


def european(frame):
    title = "Gewebeproben März" + ";" * (frame.shape[1] - 1)
    body = frame.to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
    return f"{title}\r\n{body}".encode("cp1252")


def biopsies():
    cancer = load_breast_cancer(as_frame=True)
    X = cancer.data.copy()
    for row, column in [(3, 1), (50, 23), (200, 24), (300, 0), (540, 7)]:
        X.iloc[row, column] = np.nan
    return X, pd.Series(np.where(cancer.target, BENIGN, MALIGNANT))


def test_a_student_does_the_homework(tab):
    # The penguin, by three distances.
    known = dataset("penguins").dropna(subset=list(PENGUIN))[list(PENGUIN)]
    nearest = [cdist([[*PENGUIN.values()]], known, "minkowski", p=w).min() for w in (1, 2, 5)]
    shown = tab.open().go("Lessons").texts(".bl-rankings tbody tr:first-child td:last-child")
    assert [*map(float, shown)] == pytest.approx(nearest, abs=5e-4)
    assert tab.texts(".bl-by-k td") == (["Chinstrap"] * 3 + ["tie"] + ["Adelie"] * 6) * 3
    tab.page.get_by_text("Standardize", exact=True).click()
    assert tab.settle().texts(".bl-rankings td:nth-child(3)") == ["Adelie"] * 30
    tab.click("Reset").type("Neighbours K", 5)
    assert tab.texts(".bl-rankings p b") == ["Adelie, 3 of 5"] * 3
    titles = tab.click("Open in Compare").texts(".bl-title")
    assert [title.endswith("Adelie 0.600") for title in titles] == [True] * 3

    # The stock market lab, with the textbook's results.
    tab.choose("Data", "Stock market (Smarket)").go("Evaluate").choose(
        "Held-out rows", "Split by a column"
    )
    assert "training on Year before 2005" in tab.text
    for title, right in {"LDA": 141, "QDA": 151, "Always Up": 141}.items():
        expect(tab.row(title)).to_contain_text(f"{right} of 252")
    assert tab.click("Choose QDA").click("Errors", "tab").matrix() == [["30", "81"], ["20", "121"]]

    # One posterior of each of those very models, by hand from the screen and against R's.
    tab.click("Methods", "tab").click("Explore this fit").type("Lag1", 1.2).type("Lag2", 1.1)
    assert "Fitted on 998 rows only, by a split, training on Year before 2005" in tab.text
    for title, right in {"QDA": 151, "LDA": 141}.items():
        assert f"{right} of 252 held-out rows right" in tab.choose("Method", title).text
        r = smarket_in_r(title)
        assert tab.confusion() == np.ravel(r["test_confusion"]).tolist()
        priors, densities, posteriors = (
            numbers(tab.row(name).first) for name in ("prior π", "density f", "posterior")
        )
        spreads = r.get("covariances") or [r["pooled_covariance"]] * 2
        normals = map(multivariate_normal, r["means"], spreads)
        assert priors == pytest.approx(r["priors"], rel=1e-3)
        assert densities == pytest.approx([normal.pdf([1.2, 1.1]) for normal in normals], rel=1e-3)
        products = np.multiply(priors, densities)
        assert posteriors == pytest.approx(products / products.sum(), abs=2e-4)
        assert posteriors == pytest.approx(r["posterior"][0], abs=5e-5)

    # A sharp, labelled figure.
    tab.choose("Data", "Penguins").choose("Method", "QDA").set_features(
        "bill_length_mm", "bill_depth_mm"
    )
    image = Image.open(io.BytesIO(tab.download("Save as PNG")))
    assert image.width > 1800
    red, _, blue = image.convert("RGB").getpixel((image.width // 8, image.height // 6))
    assert blue > red + 30  # Adelie's region is shaded
    drawing = tab.download("Save as SVG").decode()
    assert all(
        word in drawing for word in ("QDA.", "bill_depth_mm", "Chinstrap", "<image", "js-line")
    )


def test_an_analyst_goes_from_a_spreadsheet_to_a_report_and_a_script(tab, tmp_path):
    X, y = biopsies()
    sheet = X.assign(Diagnose=y)
    sheet.insert(0, "Patient ID", range(84001, 84001 + len(y)))
    first, second = tmp_path / "proben.csv", tmp_path / "neu.csv"
    first.write_bytes(european(sheet[:500]))
    second.write_bytes(european(sheet[500:].drop(columns="Diagnose")))
    X, y, new = X[:500], y[:500], X[500:]

    # The features and the method.
    tab.open().upload(first).go("Features")
    assert "Judging 30 columns of 31 on 496 rows" in tab.text
    tab.page.get_by_text("Fill gaps").click()
    assert "are the best pair" in tab.settle().text
    tab.click("Importance", "tab").click("Use all 30")
    assert "500 rows in 2 classes; 4 with filled gaps" in tab.text
    tab.choose("Method", "Logistic regression").click("Settings").type("Penalty λ", 1)
    tab.page.keyboard.press("Escape")
    assert "Logistic regression, λ = 1 has the lowest held-out error" in tab.settle().text
    methods = cells(tab.page, ".st-key-wide-methods")
    peer = make_pipeline(
        SimpleImputer(strategy="median"), StandardScaler(), LogisticRegression(tol=1e-9)
    )
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    risk = cross_val_predict(peer, X, y, cv=folds, method="predict_proba")[:, 0]
    malignant = (y == MALIGNANT).to_numpy()
    assert methods[0][3] == f"{np.sum((risk > 0.5) == malignant)} of 500"

    # The highest threshold that catches 98%.
    tab.click("Errors", "tab").click("Set by a goal")
    tab.page.get_by_label("Catch this % of").fill("98")
    tab.click("Catch them")
    needed = np.sort(risk[malignant])[int(0.02 * malignant.sum())]
    counts = confusion_matrix(~malignant, risk < needed)
    outcome = f"catches {counts[0, 0]} of {malignant.sum()}, with {counts[1, 0]} false alarms"
    expect(tab.page.get_by_text(outcome)).to_be_visible()
    tab.page.keyboard.press("Escape")
    assert tab.matrix() == counts.astype(str).tolist()
    (headline,) = tab.texts(".bl-conclusion")
    threshold = float(tab.page.get_by_label("Threshold, typed").input_value())

    # The second file comes back in its own format.
    assert "69 of 69 rows scored" in tab.go("Predict").upload(second, "stMain").text
    download = tab.download("Download predictions")
    scored = pd.read_csv(io.BytesIO(download), sep=";", decimal=",", encoding="utf-8-sig")
    expected = peer.fit(X, y).predict_proba(new)[:, 0]
    assert list(scored["Patient ID"]) == list(sheet["Patient ID"][500:])
    assert list(scored[f"P({MALIGNANT})"]) == pytest.approx(expected, abs=2e-3)
    assert list(scored["prediction"]) == list(np.where(expected >= threshold, MALIGNANT, BENIGN))

    # The script and the report give the screen's numbers.
    tab.click("Take it away")
    (tmp_path / "analysis.py").write_bytes(tab.download("Python script"))
    (tmp_path / "report.html").write_bytes(tab.download("Report"))
    command = [sys.executable, "-X", "utf8", "analysis.py"]
    printed = " ".join(subprocess.check_output(command, cwd=tmp_path, encoding="utf-8").split())
    by_class = [f"{label} {a} {b}" for label, (a, b) in zip(sorted({*y}), counts, strict=True)]
    for line in [headline, *map(" ".join, methods), *by_class]:
        assert line in printed
    assert (tmp_path / "neu predictions.csv").read_bytes() == download
    tab.url = (tmp_path / "report.html").as_uri()  # any other request counts as a fault
    tab.page.goto(tab.url)
    expect(tab.page.locator(".js-plotly-plot")).to_have_count(5)
    expect(tab.page.locator(".lead")).to_contain_text(headline)
    assert cells(tab.page, ".bl-table") == methods
    assert tab.confusion() == counts.ravel().tolist()
