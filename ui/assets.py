"""Our scripts, and plotly's, served by the dashboard itself so that it needs no network."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

STATIC = Path(__file__).parent / "static"
_LOADER = """export default async function (component) {
  (await import(location.origin + "%s/%s.js")).default(component);
}"""


class _Uncompressed(StaticFiles):
    """Compressing plotly.js for each new visitor would take the server half a second."""

    def file_response(self, *args: Any, **options: Any) -> Any:
        response = super().file_response(*args, **options)
        response.headers["Content-Encoding"] = "identity"
        return response


def routes() -> list[Mount]:
    plotly = _Uncompressed(directory=str(files("plotly") / "package_data"))
    return [Mount(f"{_root()}/plotly", plotly), Mount(_root(), StaticFiles(directory=STATIC))]


def component(name: str) -> Callable[..., Any]:
    """The component in static/NAME.js. A rerun sends only a line that loads it."""
    script = _LOADER % (_root(), name)
    return st.components.v2.component(f"boundarylab_{name}", js=script, isolate_styles=False)


def _root() -> str:
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base}/boundarylab" if base else "/boundarylab"
