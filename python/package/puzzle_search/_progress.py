"""The progress of a running search."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from ._record import Record


class Progress(Record):
    """A running search, as a function given as `progress` sees it. `str` gives it as one line."""

    text: str
    expanded: int
    generated: int
    seconds: float
    peak_bytes: int
    steps: int
    """The moves made in a game."""
    lower_bound: float | None
    """What any route must cost, as far as is proved."""
    best_cost: float | None
    upper_bound: float | None
    best_reward: float | None
    tables_built: float | None
    """While tables are being derived, the fraction that is done."""

    def _headline(self) -> str:
        return self.text


class Observer:
    """Passes progress on to the user's function, or else shows it on a line that `close` clears."""

    def __init__(self, function: Callable[[Progress], object] | None) -> None:
        self.function = function
        self.width = 0

    def __call__(self, fields: dict[str, Any]) -> None:
        if self.function is not None:
            self.function(Progress(fields))
        else:
            self.width = max(self.width, len(fields["text"]))
            print(f"\r{fields['text']:{self.width}}", end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self.width:
            print(f"\r{'':{self.width}}\r", end="", file=sys.stderr, flush=True)
