"""Results to plotly figures. Nothing here fits a model.

Each module builds a `Picture`, plotly's own dict form, which is far quicker to make than a
validated `Figure`. A result type joins `figure` with `@picture.register`.
"""

from typing import TYPE_CHECKING, Any

# These modules register their result types.
from boundarylab.figures import charts, decisions, errors, maps, ranking  # noqa: F401
from boundarylab.figures.style import picture

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def figure(result: Any, **options: Any) -> "Figure":
    """A plotly figure of a map, a dict of maps by title, or another of the library's results."""
    from plotly.graph_objects import Figure

    drawn = Figure(picture(result, **options))
    return drawn.update_layout(template="none")
