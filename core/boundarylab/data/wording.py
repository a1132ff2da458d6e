"""Pieces of the sentences in notes and errors. They are plain text, never Markdown."""

from collections.abc import Iterable
from itertools import islice

SHOWN = 5
LONGEST_QUOTE = 60


def quoted(text: object) -> str:
    text = str(text)
    return f"“{text[:LONGEST_QUOTE]}…”" if len(text) > LONGEST_QUOTE else f"“{text}”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], total: int) -> str:
    """The first few of `total` items, as in "a, b and 3 more"."""
    shown = list(islice(items, SHOWN))
    if total > len(shown):
        shown.append(f"{total - len(shown):,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def named(names: Iterable[object]) -> str:
    names = list(names)
    return listed(map(quoted, names), len(names))


def on_lines(lines: Iterable[int]) -> str:
    lines = list(lines)
    return f"line{'' if len(lines) == 1 else 's'} {listed(map(str, lines), len(lines))}"
