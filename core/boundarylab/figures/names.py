"""Users' long names in a figure's tight places. The dashboard spells them out on hover."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from html import unescape
from itertools import pairwise, zip_longest

from boundarylab.figures.style import Picture, literal

LONGEST_NAME = 30  # characters, in a legend or on a map
LONGEST_TITLE = 50  # of an axis
_LEAD_IN = 9  # characters before a difference, for the word that it belongs to


def shortened(names: Iterable[object], most: int = LONGEST_NAME) -> dict[str, str]:
    """Each name in at most `most` characters, by its full text. No two come out the same."""
    alike = defaultdict(list)
    for name in dict.fromkeys(map(str, names)):
        alike[_ends(name, most)].append(name)
    short = {}
    for ends, group in alike.items():
        group.sort()
        splits = [_first_difference(*pair) for pair in pairwise(group)]
        for name in group:
            plain = not splits or len(name) <= most
            short[name] = ends if plain else _around(name, min(splits), max(splits), most)
    return _numbered(short, most)


def _ends(name: str, most: int) -> str:
    """Without its middle, since long names most often differ at the end."""
    tail = most // 3
    return name if len(name) <= most else f"{name[: most - tail - 1]}…{name[-tail:]}"


def _first_difference(one: str, other: str) -> int:
    return next(at for at, (a, b) in enumerate(zip_longest(one, other)) if a != b)


def _around(name: str, first: int, last: int, most: int) -> str:
    """Its start, and the words from `first` to `last`, where it differs from names like it."""
    breaks = [gap.start() for gap in re.finditer(r"[\W_]", name)]
    lead = max((at for at in breaks if most // 5 <= at <= most // 3), default=most // 3)
    room = most - lead - 2
    end = min(next((at for at in breaks if at >= max(last, first + 1)), len(name)), first + room)
    start = max(end - room, first - _LEAD_IN, lead)
    start = next((at + 1 for at in breaks if start - 1 <= at < first), start)
    return f"{name[:lead].rstrip()}{'…' * (start > lead)}{name[start:end]}{'…' * (end < len(name))}"


def _numbered(short: dict[str, str], most: int) -> dict[str, str]:
    """The last resort, for names that differ in more places than can be shown."""
    uses, number = Counter(short.values()), 0
    for name, text in short.items():
        while text != name and uses[short[name]] > 1:
            number += 1
            short[name] = f"{text[: most - len(str(number)) - 3]}… #{number}"
            uses[short[name]] += 1
    return short


def abridged(
    picture: Picture,
    classes: Iterable[object] = (),
    titles: int = LONGEST_TITLE,
    ticks: int = LONGEST_NAME,
) -> Picture:
    """Shortens class names, labels, axis titles and named ticks, in place.

    The layout's `meta` then holds each full name, by its short form.
    """
    layout, spelled = picture["layout"], {}

    def cuts(texts: Iterable[str], most: int) -> dict[str, str]:
        short = shortened(map(unescape, texts), most)
        changed = {name: text for name, text in short.items() if text != name}
        spelled.update({text: name for name, text in changed.items()})
        return {literal(name): literal(text) for name, text in changed.items()}

    of_classes = cuts(map(literal, classes), LONGEST_NAME)
    for trace in picture["data"]:
        if trace.get("name") in of_classes:
            trace["name"] = of_classes[trace["name"]]
    worded = [trace for trace in picture["data"] if trace.get("mode") == "text"]
    others = (text for trace in worded for text in trace["text"] if text not in of_classes)
    of_labels = cuts(others, LONGEST_NAME) | of_classes
    for trace in worded:
        trace["text"] = [of_labels.get(text, text) for text in trace["text"]]

    axes = [axis for key, axis in layout.items() if key[1:5] == "axis"]
    of_titles = cuts((axis["title"]["text"] for axis in axes), titles)
    of_ticks = cuts((text for axis in axes for text in axis.get("ticktext", ())), ticks)
    for axis in axes:
        axis["title"]["text"] = of_titles.get(axis["title"]["text"], axis["title"]["text"])
        if "ticktext" in axis:
            axis["ticktext"] = [of_ticks.get(text, text) for text in axis["ticktext"]]
    if spelled:
        layout["meta"] = spelled
    return picture
