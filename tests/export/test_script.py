import importlib
import re
import runpy

import numpy as np
import pandas as pd
import pytest

import boundarylab as bl
from boundarylab.data import SAMPLES, make_problem
from boundarylab.evaluation.comparison import compare
from boundarylab.evaluation.folds import ByColumn, HoldOut, KFold, LeaveOneOut
from boundarylab.export.analysis import Analysis, Rule, Source
from boundarylab.export.report import report
from boundarylab.export.script import code, script
from boundarylab.methods.registry import METHODS
from tests.answers import blobs, close

ODD = ['say "hi"\nprint(1/0)', "it's \\ {{ 7*7 }} '''", "</script><b>bold</b>"]
FILE = "it's odd.csv"


def validated(analysis, table):
    problem = analysis.problem
    folds = analysis.scheme.folds(problem, table)
    return {
        title: bl.cross_validate(
            model, problem.gappy, problem.y, folds, tune=title in analysis.tuned, fill=analysis.fill
        )
        for title, model in analysis.models.items()
    }


def run(analysis, folder):
    (folder / "analysis.py").write_text(script(analysis), encoding="utf-8")
    return runpy.run_path("analysis.py")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def odd(folder):
    X, y = blobs(0, rows=40, classes=2)
    X.columns = ODD
    X.iloc[3, 0] = np.nan
    X.assign(**{"<i>class</i>": y.replace("c01", "<img src=x>")}).to_csv(FILE, index=False, sep=";")
    table = bl.read_table(FILE, separator=";")
    assert list(table.frame)[:3] == ODD
    problem = make_problem(table, "<i>class</i>", ODD, fill=True)
    models = {
        "KNN": bl.KNN(3, "minkowski", np.inf),
        'Bayes "naive"': bl.NaiveBayes({ODD[0]: "kernel"}, priors=[0.4, 0.6]),
    }
    source = Source(FILE, options={"separator": ";"})
    rule = Rule(0, [0.8, 0.2])
    return table, Analysis(source, problem, True, KFold(3, 5), models, ["KNN"], "KNN", rule, FILE)


def test_the_script_repeats_an_analysis_with_odd_names(odd, folder, capsys):
    table, analysis = odd
    ran, expected = run(analysis, folder), validated(analysis, table)
    for title, result in expected.items():
        close(ran["results"][title].posterior, result.posterior, 0, 0)
    flagged = expected["KNN"].posterior[:, 0] >= 0.2 - 1e-12
    assert list(ran["scores"].winners == 0) == list(flagged)
    assert f"{ran['scores'].right} of 40 held-out rows" in capsys.readouterr().out
    scored = pd.read_csv("it's odd predictions.csv", sep=";")
    assert list(scored["prediction"] != "c00") == list(scored["P(<img src=x>)"] > 0.2 - 1e-12)


@pytest.mark.parametrize("scheme", [ByColumn("Year", 2005), HoldOut(0.3, 2), LeaveOneOut()])
def test_the_script_repeats_each_scheme_on_a_sample(scheme, folder):
    table = SAMPLES["smarket"].load()
    problem = make_problem(table, "Direction", ["Lag1", "Lag2"])
    source = Source("Stock market (Smarket)", "smarket")
    analysis = Analysis(source, problem, False, scheme, {"QDA": bl.QDA()}, [], "QDA")
    close(run(analysis, folder)["scores"].posterior, validated(analysis, table)["QDA"].posterior)


def test_regression_has_a_script_and_a_report(folder):
    table = SAMPLES["auto"].load()
    problem = make_problem(table, "mpg", ["weight", "year", "origin"], regression=True)
    models = {"KNN": bl.KNNRegressor(9)}
    analysis = Analysis(Source("Cars (Auto)", "auto"), problem, False, KFold(), models, [], "KNN")
    results = validated(analysis, table)
    assert run(analysis, folder)["scores"].rmse == results["KNN"].rmse
    assert f"RMSE {results['KNN'].rmse:.4g}" in report(analysis, compare(results, problem.y))


@pytest.mark.parametrize("kind", METHODS.values())
def test_every_method_can_be_written_out(kind):
    assert eval(code(kind())).get_params() == kind().get_params()


def test_a_method_from_elsewhere_is_imported(folder, monkeypatch):
    (folder / "own_method.py").write_text("import boundarylab\nclass Own(boundarylab.QDA): pass")
    monkeypatch.syspath_prepend(folder)
    models = {"Own": importlib.import_module("own_method").Own(pooling=1), "LDA": bl.LDA()}
    problem = make_problem(SAMPLES["iris"].load(), "species", ["sepal length (cm)"])
    analysis = Analysis(Source("Iris", "iris"), problem, False, KFold(), models, [], "Own")
    results = run(analysis, folder)["results"]
    close(results["Own"].posterior, results["LDA"].posterior)


def test_the_report_keeps_users_text_as_text(odd):
    table, analysis = odd
    html = report(analysis, compare(validated(analysis, table), analysis.problem.y), ["<u>"])
    assert html.count("</script>") == 2
    ours = re.sub(r"<script>.*?</script>", "", html, count=1, flags=re.DOTALL)  # all but plotly.js
    assert not re.search("<b>|<i>|<u>|<img", ours)
    assert "&lt;img src=x&gt; is predicted when its posterior is at least 0.2." in ours
