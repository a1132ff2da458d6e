"""One HTML file, needing no network, with an analysis's data, settings, figures and results."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from boundarylab.data import SAMPLES
from boundarylab.errors import InputError
from boundarylab.evaluation.comparison import Comparison
from boundarylab.evaluation.fitting import varied
from boundarylab.evaluation.thresholds import curves
from boundarylab.export import summary
from boundarylab.export.analysis import Analysis
from boundarylab.export.script import code, script
from boundarylab.export.tables import confusion_html, table_html
from boundarylab.export.templating import render
from boundarylab.figures.decisions import CURVES
from boundarylab.figures.style import FONT, Picture, picture
from boundarylab.maps.grids import decision_map
from boundarylab.wording import counted

_MOST_SECTIONS = 40


def report(analysis: Analysis, comparison: Comparison, notes: Sequence[str] = ()) -> str:
    """`comparison` holds the validations of `analysis.models`; `notes` are about the data."""
    from markupsafe import Markup
    from plotly.io.json import to_json_plotly
    from plotly.offline import get_plotlyjs

    problem, rule = analysis.problem, analysis.rule
    model = varied(analysis.models[analysis.chosen]).fit(problem.X, problem.y)
    scores = comparison.results[analysis.chosen]
    if not problem.regression:
        scores = scores.at_costs(rule.costs)
    charts = _charts(analysis, scores)
    pictures = {f"chart-{at}": drawn for at, drawn in enumerate(charts.values())}
    titles = dict(zip(pictures, charts, strict=True))
    pictures |= {"comparison": picture(comparison), "map": picture(_map(analysis, model))}
    return render(
        "report.html",
        {"table": lambda frame: Markup(table_html(frame))},
        target=problem.y.name,
        chosen=analysis.chosen,
        rule="" if problem.regression else rule.words(scores.classes),
        headline=summary.headline(scores, "held-out"),
        facts=_facts(analysis, scores.folds.description),
        data_notes=[*notes, *problem.notes],
        comparison=comparison,
        table=summary.comparison_table(comparison),
        conventions=summary.conventions(comparison),
        method_notes=list(summary.validation_notes(comparison)),
        confusion="" if problem.regression else confusion_html(scores),
        charts=titles,
        model=model,
        sections=[part for part in model.summary() if part.table is not None][:_MOST_SECTIONS],
        script=script(analysis),
        font=FONT,
        plotly=get_plotlyjs(),
        pictures=json.loads(to_json_plotly(pictures)),
    )


def _facts(analysis: Analysis, held_out: str) -> dict[str, str]:
    problem, source = analysis.problem, analysis.source
    rows = f"{len(problem.y):,} in use, {problem.left_out:,} left out for missing values"
    if problem.filled:
        rows += f", {problem.filled:,} with gaps filled from the training rows"
    facts = {"Data": source.name}
    if source.sample:
        facts["Credit"] = SAMPLES[source.sample].credit
    facts |= {"Rows": rows, "Target": str(problem.y.name)}
    if not problem.regression:
        sizes = problem.y.value_counts(sort=False).items()
        facts["Classes"] = ", ".join(f"{label} ({counted(n, 'row')})" for label, n in sizes)
    return facts | {
        "Features": ", ".join(problem.X.columns),
        "Held-out rows": held_out.removeprefix("a "),
        "Models": "\n".join(code(model).removeprefix("bl.") for model in analysis.models.values()),
    }


def _charts(analysis: Analysis, scores: Any) -> dict[str, Picture]:
    if analysis.problem.regression:
        return {"Residuals": picture(scores)}
    try:
        found = curves(scores, analysis.rule.positive)
    except InputError:  # the held-out rows lack one side
        return {}
    return {summary.curve_remark(key, found): draw(found, scores) for key, draw in CURVES.items()}


def _map(analysis: Analysis, model: Any) -> Any:
    """With many features, a projection of them all if there is one."""
    problem = analysis.problem
    options: dict[str, Any] = {"resolution": 240, "y": problem.y, "costs": analysis.rule.costs}
    if problem.X.shape[1] > 2:
        with suppress(InputError):
            plane = "principal" if problem.regression else "fisher"
            return decision_map(model, problem.X, plane, **options)
    return decision_map(model, problem.X, **options)
