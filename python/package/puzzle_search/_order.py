"""Turns keyword arguments into what the extension module runs."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

from ._progress import Observer
from ._types import Options, Path, ShippedOptions

LIMITS = ("time", "memory", "nodes", "depth", "cost", "steps", "disk")
_NO_LIMIT = (None, float("inf"))
SETTINGS = ("seed", "games", "closest", "past_goals", "work_dir")
_NO_OPTIONS = {*LIMITS, *SETTINGS, "config", "progress", "text", "input", "data", "instance"}
ENGINE_OPTIONS = Options.__optional_keys__ - _NO_OPTIONS
PUZZLE_OPTIONS = ShippedOptions.__optional_keys__ - Options.__optional_keys__ - _NO_OPTIONS

# RON writes these in its own ways, where Python has only strings.
_NAMES = {"algorithm", "heuristic", "metric", "want"}
_CHARACTERS = {"decimal", "wall"}


class Name(str):
    """Text that RON writes without quotes."""


class Order:
    """One run. The extension module reads the attributes."""

    config_file: Path | None = None
    config_text: str | None = None
    puzzle: Sequence[str] = ()
    engines: Sequence[str] = ()
    engine_options: str | None = None
    files: Sequence[Path] = ()
    text: tuple[str, str] | None = None
    queries: str | None = None
    only_input: str | None = None
    instances: str | None = None
    seed: int | None = None
    games: int | None = None
    closest: bool | None = None
    past_goals: bool | None = None
    work_dir: Path | None = None
    threads: int = 0
    progress: Observer | None = None

    def __init__(self, options: Mapping[str, Any], engines: str | Sequence[str] | None = None) -> None:
        self.limits = [(name, _amount(options[name])) for name in LIMITS if options.get(name) not in _NO_LIMIT]
        vars(self).update({name: options[name] for name in SETTINGS if name in options})
        if progress := options.get("progress"):
            self.progress = Observer(None if progress is True else progress)
        if engines is not None:
            self.engines = [engines] if isinstance(engines, str) else list(engines)
        config = options.get("config")
        if isinstance(config, str) and ("(" in config or not config.strip()) and not os.path.isfile(config):
            self.config_text = config
        else:
            self.config_file = config
        # Without an engine, `threads` holds for whichever is the default.
        own = {name: value for name, value in options.items() if name in ENGINE_OPTIONS}
        if len(self.engines) != 1:
            self.threads = own.pop("threads", 0)
        if own:
            self.engine_options = ron_fields(own)

    def __enter__(self) -> Order:
        return self

    def __exit__(self, *_: object) -> None:
        if self.progress is not None:
            self.progress.close()
            self.progress = None


def refuse_unknown(function: str, options: Mapping[str, Any], known: frozenset[str]) -> None:
    """Raise the error that Python would, had the function listed its keywords."""
    for name in options.keys() - known:
        import difflib

        advice = "".join(f"; did you mean {near!r}?" for near in difflib.get_close_matches(name, known, 1))
        raise TypeError(f"{function}() got an unexpected keyword argument {name!r}{advice}")


def _amount(value: Any) -> str:
    if hasattr(value, "total_seconds"):
        return str(value.total_seconds())
    if isinstance(value, str):
        return value
    is_whole = abs(value) < 2**64 and value == int(value)
    return str(int(value) if is_whole else float(value))


def ron_fields(options: Mapping[str, Any]) -> str:
    """Write options as a config would."""

    def field(name: str, value: Any) -> str:
        if name in _NAMES and isinstance(value, str) and value.isidentifier():
            return f"{name}: {value}"
        if name in _CHARACTERS and value is not None:
            return f"{name}: " + _quoted(str(value), "'")
        return f"{name}: {_ron(value)}"

    return f"({', '.join(field(name, value) for name, value in options.items())})"


def _quoted(text: str, quote: str) -> str:
    return quote + text.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote


def _ron(value: Any) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, bool):
        return str(value).lower()
    if value is None or isinstance(value, int | float | Name):
        return str(value)
    if isinstance(value, str | os.PathLike):
        return _quoted(os.fspath(value), '"')
    if not isinstance(value, Sequence):
        raise TypeError(f"an option cannot be {value!r:.100}")
    items = [_ron(item) for item in value]
    is_pair = isinstance(value, Pair)
    return f"({', '.join(items)})" if is_pair else f"[{', '.join(items)}]"


class Pair(list[Any]):
    """A sequence that RON writes as a tuple, such as a row and a column."""
