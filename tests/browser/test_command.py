import os
import subprocess
import sys
import zipfile

import psutil

from tests.answers import INPUTS
from tests.browser.driver import ROOT, Tab, free_port, running


def test_the_command_from_a_wheel_opens_a_file_on_loopback_only(tmp_path, browser):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    port = free_port()
    script = "import boundarylab.command as c; assert 'site' in c.__file__; c.main()"
    command = [sys.executable, "-c", script, INPUTS / "plain.csv", f"--port={port}", "--no-browser"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    with running(command, port, cwd=tmp_path, env=environment) as server:
        tab = Tab(browser, server.url).open("compare")
        assert tab.text.count("21 of 24 training rows right") == 2
        assert tab.faults == []
        sockets = psutil.Process(server.pid).net_connections()
        assert {end.ip for one in sockets for end in (one.laddr, one.raddr) if end} == {"127.0.0.1"}
