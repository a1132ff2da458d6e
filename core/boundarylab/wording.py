"""Pieces of the sentences in notes and errors. They are plain text, never Markdown."""

from collections.abc import Iterable
from itertools import islice

LONGEST_QUOTE = 60


def listed(names: Iterable[object], most: int = 6, total: int | None = None) -> str:
    """'a, b and c', cut short after `most` names. Given their `total`, it reads only those."""
    words = [str(name) for name in (names if total is None else islice(names, most))]
    total = len(words) if total is None else total
    if total > most:
        words[most - 1 :] = [f"{total - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    """'1 row', '2,000 rows'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: object) -> str:
    text = str(text)
    return f"“{text[:LONGEST_QUOTE]}…”" if len(text) > LONGEST_QUOTE else f"“{text}”"


def named(names: Iterable[object]) -> str:
    return listed(map(quoted, names))


def on_lines(lines: Iterable[int]) -> str:
    lines = list(lines)
    return f"line{'' if len(lines) == 1 else 's'} {listed(lines, total=len(lines))}"
