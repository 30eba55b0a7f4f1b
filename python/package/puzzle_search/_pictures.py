"""Draws a report when somebody looks at it, since that can take longer than the search."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import _native
from ._jobs import in_thread, job_of
from ._order import Order

# A kind of picture, and the arguments that draw it. It is plain data, so a report's pickle names nothing private.
Sketch = tuple[str, tuple[Any, ...]]


def draw(sketch: Sketch) -> tuple[str, str]:
    """Give the picture as SVG, and as text."""
    kind, arguments = sketch
    if kind == "picture":
        return arguments[0], arguments[1]
    return _states(*arguments) if kind == "states" else _route(*arguments)


def _states(titles: Sequence[str], states: Sequence[Any], are_drawn: bool) -> tuple[str, str]:
    return _native.draw_texts(list(zip(titles, states if are_drawn else map(repr, states), strict=True)))


def _route(settings: dict[str, Any], input_name: str | None, instance: int, moves: Sequence[str]) -> tuple[str, str]:
    """Read a shipped puzzle's input again, and replay the moves on it."""
    order = Order({})
    vars(order).update(settings, only_input=input_name, instances=str(instance))
    with job_of(order) as job:
        return in_thread(job, lambda: job.draw(moves), lambda: None)
