"""Pieces of the sentences in notes and errors. They are plain text, never Markdown."""

from collections.abc import Iterable

from boundarylab.digits import listed

LONGEST_QUOTE = 60


def quoted(text: object) -> str:
    text = str(text)
    return f"“{text[:LONGEST_QUOTE]}…”" if len(text) > LONGEST_QUOTE else f"“{text}”"


def named(names: Iterable[object]) -> str:
    return listed(map(quoted, names))


def on_lines(lines: Iterable[int]) -> str:
    lines = list(lines)
    return f"line{'' if len(lines) == 1 else 's'} {listed(lines, total=len(lines))}"
