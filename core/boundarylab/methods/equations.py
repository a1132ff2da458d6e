"""The equations of linear and quadratic boundaries, typeset."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from boundarylab.arrays import Floats, Labels
from boundarylab.digits import latex, latex_sum
from boundarylab.methods.account import Section
from boundarylab.wording import listed

MOST_PAIRS = 6
_MOST_TERMS = 12


def boundary_section(
    gaps: Mapping[tuple[int, int], Sequence[Any]], classes: Labels, names: list[str]
) -> Section:
    """`gaps[a, b]` is the log odds of class b against a: constant, linear and quadratic parts."""
    formulas = {
        f"{classes[b]} against {classes[a]}": _polynomial(*parts) + " = 0"
        for (a, b), parts in gaps.items()
        if all(np.isfinite(part).all() for part in parts)
    }
    symbols = (f"x{_subscript(at + 1)} is {name}" for at, name in enumerate(names))
    text = "The left side is the log odds of the class named first. "
    text += f"Here {listed(symbols, _MOST_TERMS)}." if names else ""
    if len(gaps) < len(classes) * (len(classes) - 1) // 2:
        text += f" These are the first {len(gaps)} pairs of classes."
    return Section("Where two classes are equally likely", text=text, formulas=formulas)


def _polynomial(constant: float, linear: Floats, quadratic: Floats | None = None) -> str:
    terms = [latex(constant), *(rf"{latex(b)}\,x_{{{at + 1}}}" for at, b in enumerate(linear))]
    if quadratic is not None:
        rows, columns = np.nonzero(np.triu(quadratic))
        # The sum is cut short anyway, so only its first terms and its last are spelled.
        for at in sorted({*range(len(rows))[:_MOST_TERMS], *range(len(rows))[-1:]}):
            i, j = rows[at], columns[at]
            product = f"x_{{{i + 1}}}^2" if i == j else f"x_{{{i + 1}}} x_{{{j + 1}}}"
            terms.append(rf"{latex(quadratic[i, j] * (1 if i == j else 2))}\,{product}")
    return latex_sum(terms, _MOST_TERMS)


def _subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
