"""Sensible first choices of a target and of features."""

import re
from itertools import combinations, pairwise

import numpy as np
import pandas as pd

from boundarylab.data.kinds import FEW_CODES, are_codes, is_whole
from boundarylab.data.limits import MAX_CLASSES
from boundarylab.data.table import Table

JUDGED_ROWS = 2_000
SHORTLIST = 12

_TARGET_NAME = re.compile(
    r"(?i)(.*[\W_])?(class|target|label|species|outcome|diagnosis|response|result|survived"
    r"|churn|default)|y|group"
)


def is_measurement(table: Table, column: str) -> bool:
    """Whether a column holds a quantity, as opposed to labels or class codes."""
    return table.kinds[column] == "number" and not are_codes(table.frame[column].to_numpy())


def suggest_target(table: Table) -> str:
    """The likeliest column of classes, or the last measurement if none holds classes."""
    names = list(table.frame.columns)

    def promise(name: str) -> tuple[bool, ...]:
        classes = table.frame[name].nunique()
        is_text = table.kinds[name] == "category"
        return (
            classes <= MAX_CLASSES,
            is_text or is_whole(table.frame[name].to_numpy()),
            bool(_TARGET_NAME.fullmatch(name)) and not (name == "y" and "x" in names),
            name == names[-1] and (is_text or classes == 2),
            is_text and name == names[0],
            is_text and classes <= FEW_CODES,
            name == names[-1],
            classes == 2,
        )

    candidates = [
        name
        for name in reversed(names)
        if table.kinds[name] in ("category", "number") and not is_measurement(table, name)
    ]
    numbers = [name for name in names if table.kinds[name] == "number"]
    if len(candidates) == 1:  # spares counting its classes
        return candidates[0]
    return max(candidates, key=promise, default=(numbers or names)[-1])


def suggest_features(table: Table, target: str) -> list[str]:
    """Up to two features, in the file's order: the measurements that tell most about the target."""
    frame = table.frame
    if len(frame) > JUDGED_ROWS:
        frame = frame.iloc[np.random.default_rng(0).integers(len(frame), size=JUDGED_ROWS)]
    others = [name for name in frame.columns if name != target]
    numbers = [name for name in others if table.kinds[name] == "number"]
    categories = [
        name
        for name in others
        if table.kinds[name] == "category" and frame[name].nunique() <= MAX_CLASSES
    ]
    complete = [name for name in numbers if frame[name].notna().mean() >= 0.7]
    measurements = [name for name in complete if is_measurement(table, name)]
    if len(measurements) > 2:
        measurements = _best_pair(frame, measurements, target, is_measurement(table, target))
    chosen = list(dict.fromkeys(measurements + complete + categories + numbers))[:2]
    return sorted(chosen, key=others.index)


def _best_pair(frame: pd.DataFrame, names: list[str], target: str, is_quantity: bool) -> list[str]:
    """The pair with the largest share of its variance explained by the target (Pillai's trace)."""
    frame = frame.dropna(subset=[target])
    codes, classes = pd.factorize(frame[target], sort=True)
    if len(frame) < 3 or (not is_quantity and len(classes) > MAX_CLASSES):
        return names[:2]
    values = frame[names].to_numpy(dtype=float)
    features = _unit_columns(values)
    if is_quantity:
        directions = _unit_columns(frame[[target]].to_numpy(dtype=float))
    else:
        members = codes[:, None] == np.arange(len(classes))
        directions = members / np.sqrt(members.sum(axis=0))
    explained = directions.T @ features
    strength = np.round((explained**2).sum(axis=0), 9)
    shortlist = sorted(np.argsort(-strength, kind="stable")[:SHORTLIST])
    fair = [at for at in shortlist if not _gives_away(values[:, at], codes)]

    def merit(pair: tuple[int, int]) -> float:
        correlation = features[:, pair[0]] @ features[:, pair[1]]
        if abs(correlation) > 0.99:  # one column in two units
            return -1
        total = np.array([[1, correlation], [correlation, 1]])
        between = explained[:, pair].T @ explained[:, pair]
        return round(np.trace(np.linalg.solve(total, between)), 4)

    best = max(combinations(fair if len(fair) > 1 else shortlist, 2), key=merit)
    return [names[at] for at in best]


def _unit_columns(values: np.ndarray) -> np.ndarray:
    """Centred columns of length 1, with 0 for what is missing or constant."""
    with np.errstate(invalid="ignore"):
        values = values / np.fmax.reduce(np.abs(values))
        values -= np.nansum(values, axis=0) / np.isfinite(values).sum(axis=0)
        return np.nan_to_num(values / np.sqrt(np.nansum(values**2, axis=0)))


def _gives_away(feature: np.ndarray, codes: np.ndarray) -> bool:
    """Whether the classes are just ranges of this column, with no gap, as when made from it."""
    if len(feature) < 100 or codes.max() >= MAX_CLASSES:
        return False
    known = ~np.isnan(feature)
    halves, codes = feature[known] / 2, codes[known]  # their differences cannot overflow
    groups = (halves[codes == code] for code in np.unique(codes))
    ranges = sorted((group.min(), group.max()) for group in groups)
    gaps = (low - high for (_, high), (low, _) in pairwise(ranges))
    return all(0 <= gap < 0.02 * np.ptp(halves) for gap in gaps)
