"""Numbers as people read them."""

import math
from collections.abc import Iterable


def plain(value: float, digits: int = 4) -> str:
    """`value` to `digits` significant digits, never rounding its whole part."""
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    whole = 10 ** (digits - 1) <= abs(value) < 1e15
    text = f"{value:.0f}" if whole else f"{value + 0:.{digits}g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")


def latex(value: float, digits: int = 4) -> str:
    """`plain`, for a typeset formula."""
    text = plain(value, digits).replace("−", "-").replace("∞", r"\infty")
    mantissa, _, exponent = text.partition("e")
    return rf"{mantissa}{{\times}}10^{{{exponent}}}" if exponent else text


def latex_exp(logarithm: float, digits: int = 4) -> str:
    """e to the `logarithm`, left as a power where a float could not hold it."""
    if abs(logarithm) < 700 or math.isinf(logarithm):
        return latex(math.exp(logarithm), digits)
    return f"e^{{{latex(logarithm, 6)}}}"


def latex_sum(terms: Iterable[str], most: int = 8) -> str:
    """Terms joined by their signs, with the middle of a long sum left out."""
    shown = list(terms)
    if len(shown) > most:
        shown[most - 2 : -1] = [r"\dots"]
    return " + ".join(shown).replace("+ -", "- ")
