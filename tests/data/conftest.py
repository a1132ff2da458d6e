import io
from pathlib import Path

import pytest

from boundarylab.data import read_table


@pytest.fixture(scope="session")
def read():
    """Reads a table from text or bytes."""

    def read(content, **options):
        data = content.encode() if isinstance(content, str) else content
        return read_table(io.BytesIO(data), **options)

    return read


@pytest.fixture(scope="session")
def inputs():
    return Path(__file__).parents[1] / "inputs"


@pytest.fixture(scope="session")
def column(read):
    """Reads a table whose column "v" holds the given cells, beside a column of plain labels."""

    def column(cells, separator="\t", **options):
        rows = [f"{cell}{separator}{'ab'[at % 2]}" for at, cell in enumerate(cells)]
        return read("\n".join([f"v{separator}group", *rows]), **options)

    return column
