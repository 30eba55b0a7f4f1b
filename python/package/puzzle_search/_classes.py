"""Runs a task on a puzzle that is a Python object."""

from __future__ import annotations

from typing import Any

from . import _native
from ._errors import InputError
from ._order import Order
from ._protocol import Methods, method, with_advice
from ._reports import Report, read_fields

# A longer route or a game of chance is drawn in a dozen frames, as the command does.
_MOST_FRAMES = 200


def run_class(task: str, puzzle: object, order: Order) -> tuple[list[dict[str, Any]], _native._Tables | None]:
    """Give the fields of each result, and the tables of a comparison."""
    methods = Methods(puzzle)
    with order:
        try:
            (answers, comparison), denominator = _native.run_class(task, methods, order)
        except InputError as error:
            # One that the user's own code raised has a longer traceback.
            if error.__traceback__ is not None and error.__traceback__.tb_next is None:
                error.args = (with_advice(str(error)),)
            raise
    results = []
    for line, text, summary, values in answers:
        fields = {**read_fields(line, text, summary), **values}
        if denominator > 1:
            units = f" (costs are in units of 1/{denominator})"
            if "warning" in fields:
                fields["warning"] += units
            for finding in fields.get("findings", ()):
                fields["text"] = fields["text"].replace(finding["detail"], finding["detail"] + units)
                finding["detail"] += units
        results.append(fields)
    return results, comparison


def with_picture(fields: dict[str, Any], puzzle: object) -> Report[Any, Any]:
    """Make a report that can be drawn without its puzzle, which may not pickle."""
    report: Report[Any, Any] = Report(fields)
    route = report.closest or report
    if route.states:
        draw, count = method(puzzle, "draw_state"), len(route.moves)
        gaps = min(count, 11) if count > _MOST_FRAMES or report.score is not None else count
        steps = [gap * count // max(gaps, 1) for gap in range(gaps + 1)]
        titles = [f"{step}: {route.moves[step - 1]}" if step else "start" for step in steps]
        states = [str(draw(route.states[step])) if draw else route.states[step] for step in steps]
        report._sketch = "states", (titles, states, draw is not None)
    return report
