import math
import re

import pytest

PARTS = [
    ("distances", None, "compare"),
    ("k", "votes", "explore"),
    ("k", "overfitting", "explore"),
    ("k", "regression", "explore"),
    ("bayes", None, "explore"),
    ("covariances", "lda", "compare"),
    ("covariances", "naive", "compare"),
    ("fisher", None, "explore"),
    ("logistic", "odds", "explore"),
    ("logistic", "likelihood", "explore"),
]


def lesson(tab, topic, part=None, **also):
    return tab.open("lessons", **{"lesson.topic": topic, "lesson.part": part or []}, **also)


def formulas(tab):
    return " ".join(tab.texts(".katex annotation"))


def criterion(tab):
    return float(re.search(r"J = .* = ([\d.]+)", formulas(tab))[1])


@pytest.mark.parametrize(("topic", "part", "page"), PARTS)
def test_each_lesson_answers_and_opens_whatever_the_sidebar_holds(tab, topic, part, page):
    lesson(tab, topic, part, data="file")
    asked = len(tab.text)
    tab.page.get_by_text("Show the answer").click()
    assert len(tab.settle().text) > asked + 100
    assert not re.search(r"\bnan\b", tab.text, re.IGNORECASE) and not tab.texts(".katex-error")
    tab.click(f"Open in {page.title()}")
    tab.page.wait_for_url(lambda url: "/lessons" not in url)
    assert tab.settle().paints() and not tab.texts(".bl-refusal")


def test_votes_are_probabilities_here_and_in_explore(tab):
    lesson(tab, "k")
    assert [text[:6] for text in tab.texts(".bl-bars b")] == [
        "2 of 5",
        "3 of 5",
        "0 of 5",
        "0 of 5",
    ]
    assert tab.click_map(-4, 3).texts(".bl-bars b")[0] == "5 of 5 = 1.00"
    tab.click("Reset").click("Open in Explore")
    assert tab.posteriors() == {"Blue": 0.4, "Gold": 0.6, "Green": 0, "Rose": 0}


def test_the_prior_moves_the_boundary_as_the_formula_says(tab):
    lesson(tab, "bayes").type("Prior π of B", 0.2)
    assert f"Boundary at x = {math.log(4) / 2.5:.3f};" in tab.text
    assert "No boundary in view" in tab.type("Mean μ of B", -1.25).text


@pytest.mark.parametrize(("part", "dial"), [("lda", "Pooling"), ("naive", "Shrinkage")])
def test_a_slider_turns_qda_into_the_other_method(tab, part, dial):
    assert "posteriors is 0.000" not in lesson(tab, "covariances", part).text
    assert "posteriors is 0.000" in tab.type(dial, 1).text


def test_the_line_turns_by_hand_and_fishers_is_best(tab):
    lesson(tab, "fisher").drag((4, 2), (0, 4))
    assert "lesson.angle=90" in tab.page.url
    by_hand, means = criterion(tab), criterion(tab.click("Through the two means"))
    assert criterion(tab.click("Fisher's line")) > max(by_hand, means)


def test_the_sigmoid_and_the_climb(tab):
    assert "probability P = 0.953" in lesson(tab, "logistic").texts(".bl-title")
    assert tab.click_map(-2.5, 0).texts(".bl-title")[1:] == ["odds = 1", "probability P = 0.5"]
    tab.page.get_by_role("radio", name="Likelihood", exact=True).click()
    tab.settle().click("Start the climb")
    heights = [float(formulas(tab).split()[-1])]
    while "This is the top" not in tab.text:
        heights.append(float(formulas(tab.click("Take step")).split()[-1]))
    assert heights[0] == round(40 * math.log(0.5), 2)
    assert heights == sorted(heights)
    assert float(formulas(tab.click_map(1, 3)).split()[-1]) < heights[-1]
