"""What the extension module calls."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fractions import Fraction

    from ._native import Leftovers


def breathe() -> None:
    """Do nothing. On entering a function, the interpreter runs its signal handlers and its other threads."""


def items(answer: object) -> object:
    """Give a mapping's pairs, and anything else as it is."""
    return answer.items() if isinstance(answer, Mapping) else answer


def fraction(numerator: int, denominator: int) -> Fraction:
    """Make a fraction. Its module is slow to import, and few searches need it."""
    import fractions

    return fractions.Fraction(numerator, denominator)


def exact_sum(cost: float | Fraction, other: float | Fraction) -> int | Fraction:
    """Add without rounding."""
    first, second = (fraction(*own.as_integer_ratio()) if isinstance(own, float) else own for own in (cost, other))
    return first + second


def plain_number(value: Any) -> float | tuple[int, int]:
    """Give the `int`, the `float`, or the numerator and denominator, that equal a number of another type."""
    if hasattr(value, "__index__"):
        return operator.index(value) + 0
    if hasattr(value, "denominator"):
        return int(value.numerator), int(value.denominator)
    if not hasattr(value, "as_integer_ratio"):
        raise TypeError(f"a cost or an estimate must be an int, a float or a Fraction, not {value!r:.100}")
    # A Decimal adds exactly even where a float could hold it.
    is_decimal = hasattr(value, "is_finite") and value.is_finite()
    if value != value or (float(value) == value and not is_decimal):
        return float(value)
    numerator, denominator = value.as_integer_ratio()
    return int(numerator), int(denominator)


def release_later(leftovers: Leftovers) -> None:
    """Release a late search's objects in the background."""
    import threading

    def release() -> None:
        while leftovers.release_some():
            pass

    threading.Thread(target=release, name="puzzle_search cleanup", daemon=True).start()
