import pytest

from boundarylab.data import SAMPLES, make_problem, suggest_target

# The class sizes that the data's own documentation gives.
CLASS_SIZES = {
    "penguins": {"Adelie": 152, "Chinstrap": 68, "Gentoo": 124},
    "iris": {"setosa": 50, "versicolor": 50, "virginica": 50},
    "wine": {"cultivar 1": 59, "cultivar 2": 71, "cultivar 3": 48},
    "breast_cancer": {"benign": 357, "malignant": 212},
    "default": {"No": 9667, "Yes": 333},
    "smarket": {"Down": 602, "Up": 648},
    "auto": {1: 245, 2: 68, 3: 79},
}


@pytest.mark.parametrize("key", SAMPLES)
def test_a_sample_has_its_classes_and_opens_without_warnings(key):
    sample = SAMPLES[key]
    table = sample.load()
    assert table.frame[sample.target].value_counts().to_dict() == CLASS_SIZES[key]
    assert suggest_target(table) == sample.target
    assert make_problem(table, sample.target, sample.features).notes == []


def test_the_penguins_of_unknown_sex_are_missing_with_an_undo():
    table = SAMPLES["penguins"].load()
    assert len(table.frame.dropna()) == 333
    assert table.tidied == ("sex",)
