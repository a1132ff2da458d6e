"""Text columns: which spellings are one label, and which cells are missing."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from boundarylab.wording import listed, named, quoted

SPACES = " \t\r\n\0\x1a\u00a0\u2007\u2009\u200b\u202f\u3000\ufeff"
SPREADSHEET_ERROR = r"#(N/A|NV|[A-Z/0_¡¿]+[!?])"
MOST_LABELS = 20_000  # a column with more holds names or prose, which are only trimmed

_SHORT_WORDS = frozenset({"no", "up", "on", "ok", "ja", "si", "sí", "да"})
_POINT_ZERO = re.compile(r"^(-?\d+)\.0+$")
_DOUBLED_LETTERS = re.compile(r"(?:(.)\1){1,4}|(.)\2\2")


def trimmed(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip(SPACES)).replace("\u00a0", " ")


def read_labels(
    name: str, cells: pa.ChunkedArray, markers: Collection[str], as_typed: bool
) -> tuple[pa.ChunkedArray, list[str]]:
    """The labels, and notes on what is tidied in them (or would be, if not kept as typed).

    `markers` are the words that stand for a missing value in the file's numeric columns.
    """
    is_prose = pc.count_distinct(cells[: 2 * MOST_LABELS]).as_py() > MOST_LABELS
    counts = None if is_prose else pc.value_counts(cells.drop_null())
    spellings = cells if counts is None else counts.field("values")
    labels = pc.utf8_trim(spellings, SPACES)
    suspects = labels.filter(
        pc.or_(pc.is_in(labels, pa.array([*markers], pa.string())), pc.starts_with(labels, "#"))
    )
    missing = sorted(
        text
        for text in pc.unique(suspects).to_pylist()
        if text in markers or re.fullmatch(SPREADSHEET_ERROR, text)
    )
    notes = []
    if missing:
        notes.append(
            f"In {quoted(name)}, {named(missing)} is read as a missing value, as in columns of "
            "numbers. If it is a label, keep the column as typed."
        )
    gaps = ["", *missing]
    if counts is not None and len(counts) <= MOST_LABELS:
        typed = dict(zip(spellings.to_pylist(), counts.field("counts").to_pylist(), strict=True))
        groups = _group({text: n for text, n in typed.items() if trimmed(text) not in gaps})
        label_of = {text: label for label, texts in groups.items() for text in texts}
        labels = pa.array([label_of.get(text, "") for text in typed], pa.string())
        notes += merge_notes(name, groups)
    if as_typed and notes:
        return pc.if_else(pc.equal(pc.utf8_trim(cells, SPACES), ""), None, cells), notes
    labels = pc.if_else(pc.is_in(labels, pa.array(gaps)), None, labels)
    if counts is None:
        return labels, notes
    return cells if labels.equals(spellings) else labels.take(pc.index_in(cells, spellings)), notes


def merge_notes(name: str, groups: dict[str, list[str]]) -> list[str]:
    merged = [" = ".join(map(quoted, sorted(texts)[:4])) for texts in groups.values() if texts[1:]]
    if not merged:
        return []
    return [
        f"In {quoted(name)}, spellings of one value were merged: {listed(merged)}. "
        "If they differ, keep the column as typed."
    ]


def _group(counts: dict[str, int]) -> dict[str, list[str]]:
    """Each label, in its commonest spelling, with all the spellings of it."""
    alike = defaultdict(list)
    for text in counts:
        alike[_essence(text)].append(text)
    groups = {}
    for texts in alike.values():
        votes: Counter[str] = Counter()
        for text in texts:
            votes[trimmed(text)] += counts[text]
        ranks = [(bool(_POINT_ZERO.match(label)), -n, label) for label, n in votes.items()]
        groups[min(ranks)[-1]] = texts
    return groups


def _essence(text: str) -> str:
    """What is left of a label without the differences that do not count."""
    text = " ".join(unicodedata.normalize("NFKC", trimmed(text)).split())
    text = re.sub(r"(?<!\d) | (?!\d)", "", text)
    text = _POINT_ZERO.sub(r"\1", text)
    return text if _is_short_code(text.lower()) else text.lower()


def _is_short_code(lower: str) -> bool:
    """In a code, case carries meaning: the genotypes Aa and AaBb, the rating Baa1."""
    if lower in _SHORT_WORDS:
        return False
    is_mixed = len(lower) <= 4 and not lower.isalpha()
    return len(lower) <= 2 or is_mixed or bool(_DOUBLED_LETTERS.fullmatch(lower))
