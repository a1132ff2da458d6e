"""`python -m benchmarks [GROUP ...]` prints each group as a Markdown table."""

import argparse
import os
import platform

from benchmarks import browser, classroom, controls, library, validation

GROUPS = {
    "maps": library.maps,
    "fits": library.fits,
    "validation": validation.validation,
    "files": library.files,
    "browser": browser.interactions,
    "large": browser.large_tables,
    "controls": controls.every_control,
    "classroom": classroom.classroom,
}

parser = argparse.ArgumentParser("python -m benchmarks")
parser.add_argument("groups", nargs="*", help=f"of {', '.join(GROUPS)}; by default all")
chosen = parser.parse_args().groups or list(GROUPS)
if unknown := set(chosen) - set(GROUPS):
    parser.error(f"no group {unknown.pop()}")
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
for name in chosen:
    print(f"\n### {name.title()}\n\n| Work | Ours | Peer | Ratio | Target |\n|---|--:|--:|--:|--:|")
    for row in GROUPS[name]():
        print(row, flush=True)
