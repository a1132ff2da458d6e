"""The `boundarylab` command."""

import argparse
import os
import runpy
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

FILE_VARIABLE = "BOUNDARYLAB_FILE"  # the file that each new tab opens on
_LOOPBACK = "127.0.0.1"


def main() -> None:
    parser = argparse.ArgumentParser("boundarylab", description="Open the Boundary Lab dashboard.")
    parser.add_argument("file", nargs="?", type=Path, help="a table to open, such as a CSV file")
    parser.add_argument("--port", type=int, default=8501, help="default: %(default)s")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    arguments = parser.parse_args()
    if not 0 < arguments.port < 2**16:
        parser.error("the port must be from 1 to 65535")
    if arguments.file:
        if not arguments.file.is_file():
            parser.error(f"there is no file {arguments.file}")
        os.environ[FILE_VARIABLE] = str(arguments.file.resolve())
    if not arguments.no_browser:
        threading.Thread(target=_open_when_ready, args=[arguments.port], daemon=True).start()
    sys.argv = ["streamlit", "run", str(_dashboard()), "--server.port", str(arguments.port)]
    runpy.run_module("streamlit", run_name="__main__")


def _dashboard() -> Path:
    """A wheel holds the dashboard inside the package; a checkout holds it at the top."""
    package = Path(__file__).parent
    return (
        package / "_app" if (package / "_app").exists() else package.parents[1]
    ) / "dashboard.py"


def _open_when_ready(port: int) -> None:
    for _ in range(600):
        time.sleep(0.1)
        with suppress(OSError), socket.create_connection((_LOOPBACK, port), timeout=1):
            webbrowser.open(f"http://{_LOOPBACK}:{port}")
            return
