"""Our scripts, and plotly's, served by the dashboard itself so that it needs no network."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from ui import navigation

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


def routes() -> list[BaseRoute]:
    plotly = _Uncompressed(directory=str(files("plotly") / "package_data"))
    return [
        Mount(f"{_root()}/plotly", plotly),
        Mount(_root(), StaticFiles(directory=STATIC)),
        *(Route(f"{_base()}/{name}", _page) for name in ("", *navigation.NAMES)),
    ]


async def _page(_: Request) -> HTMLResponse:
    """Streamlit's own page, told to load the map's scripts while Python is still busy."""
    early = (
        f'<link rel="preload" as="script" href="{_root()}/plotly/plotly.min.js">'
        f'<script type="module" async src="{_root()}/map.js"></script></head>'
    )
    page = (files("streamlit") / "static" / "index.html").read_text("utf-8")
    return HTMLResponse(page.replace("</head>", early), headers={"Cache-Control": "no-cache"})


def component(name: str) -> Callable[..., Any]:
    """The component in static/NAME.js. A rerun sends only a line that loads it."""
    script = _LOADER % (_root(), name)
    return st.components.v2.component(f"boundarylab_{name}", js=script, isolate_styles=False)


def _root() -> str:
    return f"{_base()}/boundarylab"


def _base() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
