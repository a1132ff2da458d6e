"""Column names: trimmed, never empty and never repeated."""

from boundarylab.data.labels import trimmed
from boundarylab.wording import listed, quoted


def unique_names(typed: list[str]) -> tuple[list[str], list[str]]:
    """The names, and a note on those that had to change."""
    typed = [trimmed(name) for name in typed]
    taken = set(typed)
    seen: set[str] = set()
    names, renamed = [], []
    for position, original in enumerate(typed, start=1):
        name = stem = original or f"column {position}"
        if not original or original in seen:
            copy = 1
            while name in taken:
                copy += 1
                name = f"{stem} ({copy})"
            taken.add(name)
        seen.add(original)
        if original and name != original:
            renamed.append(f"{quoted(original)} in column {position} to {quoted(name)}")
        names.append(name)
    if not renamed:
        return names, []
    return names, [f"Repeated column names were renamed: {listed(renamed)}."]
