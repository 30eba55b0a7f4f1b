"""The package's exceptions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


class Error(Exception):
    """The base of this package's exceptions."""

    __module__ = "puzzle_search"


class Stopped(Error):
    """A limit ended a search that has no report to say so. `reason` names the limit, such as "time"."""

    __module__ = "puzzle_search"

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[1])


class InputError(Error, ValueError):
    """An option, a config or an input is wrong, or the engine does not fit the puzzle."""

    __module__ = "puzzle_search"

    results: Sequence[Any] = ()
    """If only some instances of an input were bad, the results of the others."""


class Fault(Error, RuntimeError):
    """A puzzle broke a contract, such as by giving other moves for the same state, or an engine failed."""

    __module__ = "puzzle_search"
