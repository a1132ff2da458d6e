"""The shape of the project: which way imports point, and the docs' examples."""

import ast
import graphlib
import re
import subprocess
import sys

import pytest

from tests.answers import HERE

ROOT = HERE.parent


def imports():
    """Each module of the library and the dashboard, with the modules that it imports."""
    found = {}
    for base, package in ((ROOT / "core", "boundarylab"), (ROOT, "ui")):
        for path in (base / package).rglob("*.py"):
            name = ".".join(path.relative_to(base).with_suffix("").parts).removesuffix(".__init__")
            found[name] = [*ast.walk(ast.parse(path.read_text(encoding="utf-8")))]

    def targets(node):
        if isinstance(node, ast.ImportFrom):
            whole = (f"{node.module}.{alias.name}" for alias in node.names)
            return [name if name in found else node.module for name in whole]
        return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []

    return {name: {one for node in nodes for one in targets(node)} for name, nodes in found.items()}


def test_data_flows_one_way():
    order = ["data", "methods", "maps", "evaluation", "simulation", "figures", "export"]
    graph = imports()
    for name, used in graph.items():
        if not name.startswith("boundarylab."):
            continue
        layer = name.split(".")[1]
        barred = ["streamlit", "ui.", *["plotly"] * (layer not in ("figures", "export"))]
        if layer in order:
            barred += [f"boundarylab.{later}" for later in order[order.index(layer) + 1 :]]
        assert not [one for one in used if one.startswith(tuple(barred))], name
    graphlib.TopologicalSorter(graph).prepare()  # raises on a circle


def test_importing_the_library_leaves_streamlit_out():
    check = "import sys, boundarylab; sys.exit('streamlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


@pytest.mark.parametrize(
    "page", ["README.md", "docs/python.md", "docs/evaluation.md", "docs/teaching.md"]
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL
    )
    assert blocks
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks), {})
