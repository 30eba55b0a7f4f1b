"""What all results share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


class Record:
    """Fields as attributes. One that does not apply is `None`. Records pickle, and compare by their fields."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # A pickle then holds the public name, which later releases keep.
        if cls.__module__.startswith("puzzle_search."):
            cls.__module__ = "puzzle_search"

    def __init__(self, fields: Mapping[str, Any]) -> None:
        vars(self).update(fields)

    def as_dict(self) -> dict[str, Any]:
        """Give the fields that apply."""
        fields = {name: value for name, value in vars(self).items() if value is not None and not name.startswith("_")}
        return {name: value.as_dict() if isinstance(value, Record) else value for name, value in fields.items()}

    def _headline(self) -> str:
        return ", ".join(f"{name}={value!r:.100}" for name, value in self.as_dict().items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.as_dict() == other.as_dict()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._headline()}>"

    def __str__(self) -> str:
        return self._headline()
