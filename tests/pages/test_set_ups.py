"""What follows the user from one table to another, and what waits for their return."""

import io
import re

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsRegressor

from tests.answers import blobs
from tests.pages.screen import Screen

RULE = {"value.positive": "c00", "value.threshold": "0.2"}


def table(seed, rows=80):
    return pd.concat(blobs(seed, rows, classes=2), axis=1).to_csv(index=False).encode()


def stored(screen):
    return dict(screen.app.session_state["settings"])


def choose_data(screen, key):
    screen.app.sidebar.selectbox[0].select(key).run()
    return screen.check()


def press(screen, label):
    next(one for one in screen.app.button if one.label.startswith(label)).click().run()
    return screen.check()


def upload(screen, content, at=0):
    uploaders = (screen.app.sidebar, screen.app.main)[at].get("file_uploader")
    uploaders[0].set_value(("new.csv", content, "text/csv")).run()
    return screen.check()


def test_a_changed_model_says_so_in_its_name():
    changed = {"qda.pooling": 0.75, "knn.distance": "manhattan"}
    text = Screen("evaluate", **changed).text
    assert "QDA, pooling = 0.75" in text
    assert "KNN, K = 5, Manhattan" in text


def test_tuning_stays_with_its_table():
    screen = press(Screen("evaluate", data="iris"), "Tune every method")
    tuned = stored(screen)
    assert tuned["qda.pooling"] != ["0"]
    choose_data(screen, "smarket").set(**{"evaluate.split": "column"})
    assert "pooling =" not in screen.text
    assert "151" in screen.text  # R's, for plain QDA
    assert tuned.items() <= stored(choose_data(screen, "iris")).items()


def test_a_look_at_a_sample_loses_nothing():
    screen = Screen(file=table(0), features=["f2", "f0", "f1"], **RULE)
    before = stored(screen)
    assert "value.threshold" not in stored(choose_data(screen, "iris"))
    assert stored(choose_data(screen, "file")) == before


def test_an_upload_can_be_taken_back():
    screen = Screen(file=table(0), features=["f2", "f0", "f1"], **RULE)
    before, matrix = stored(screen), screen.confusion
    assert sum(upload(screen, table(1, 30)).confusion) == 30
    press(screen, "Back to")
    assert (stored(screen), screen.confusion) == (before, matrix)


def test_a_link_holds_the_rule_but_not_its_label():
    screen = Screen("evaluate", file=table(0), **{"evaluate.tab": "errors"})
    next(one for one in screen.app.selectbox if one.label == "Positive class").select("c00").run()
    words = screen.set(**{"value.threshold": 0.2}).text
    link = dict(screen.app.query_params)
    assert "c00" not in str(link)
    assert Screen("evaluate", file=table(0), **link).text == words


def test_explore_says_that_it_leaves_the_threshold_out():
    assert "without Evaluate's threshold" in Screen(file=table(0), **RULE).text
    assert "threshold" not in Screen(file=table(0)).text


def test_tuning_on_one_split_never_sees_its_test_rows():
    X, y = blobs(2, 120, classes=2)
    picks = []
    for late in (y[90:], y[90:][::-1]):
        frame = X.assign(time=np.arange(120) // 30, kind=[*y[:90], *late])
        split = {"evaluate.split": "column", "evaluate.column": "time", "value.split": 3}
        chosen = {"target": "kind", "features": list(X), "evaluate.tab": "tuning"}
        screen = Screen("evaluate", frame.to_csv(index=False).encode(), **split, **chosen)
        picks.append(re.search(r"lowest held-out error.*? at K = (\d+)", screen.text).group(0, 1))
    assert picks[0] == picks[1]
    press(screen, "Use K").set(**{"evaluate.tab": "errors"})
    right = re.search(r"(\d+) of 30", screen.text)[1]
    assert f"{right} of 30 held-out" in screen.set(**{"evaluate.hold": "yes"}).go("explore").text


def test_rows_from_a_lesson_say_where_to_get_them_again():
    screen = Screen(data="file", **{"lesson.origin": "lessons"})
    assert "made on Lessons" in screen.refusals[0]


def test_a_second_file_with_the_target_is_checked_against_it():
    first, second = (pd.read_csv(io.BytesIO(table(0, 160)))[part] for part in np.s_[:100, 100:])
    content, new = (one.to_csv(index=False).encode() for one in (first, second))
    features = ["f0", "f1"]
    screen = upload(Screen("predict", content, method="lda", features=features), new, 1)
    peer = LinearDiscriminantAnalysis().fit(first[features], first["class"])
    right = (peer.predict(second[features]) == second["class"]).sum()
    assert f"Of the 60 scored rows with a known class, {right} (" in screen.text

    screen.set(target="f2", **{"knn_regression.standardize": "no"})
    said = KNeighborsRegressor().fit(first[features], first["f2"]).predict(second[features])
    assert f"RMSE is {np.sqrt(np.mean((said - second['f2']) ** 2)):.4g}." in screen.text
