"""Runs a task on a shipped puzzle."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from . import _native
from ._data import Converted, convert
from ._errors import InputError
from ._jobs import in_thread, job_of
from ._order import PUZZLE_OPTIONS, Name, Order, Pair, ron_fields
from ._reports import Report, read_fields

T = TypeVar("T")

_NAMED_GOALS = ("BlankLast", "BlankFirst", "Snail")


class Shipped:
    """A shipped puzzle with its input."""

    def __init__(self, puzzle: str | None, options: Mapping[str, Any], engines: str | Sequence[str] | None) -> None:
        if puzzle is None and options.get("config") is None:
            raise TypeError("name a shipped puzzle, or give a `config` that does")
        given = [name for name in ("text", "input", "data") if options.get(name) is not None]
        if len(given) > 1:
            raise TypeError(f"both `{given[0]}` and `{given[1]}` are given; keep one")
        order = self.order = Order(options, engines)
        kind = (puzzle or "").partition("(")[0].strip().lower()
        own = {name: value for name, value in options.items() if name in PUZZLE_OPTIONS}
        converted = convert(kind, options["data"], own) if given == ["data"] else Converted("")
        self.labels, order.queries = converted.labels, converted.queries
        if given == ["input"]:
            files = options["input"]
            order.files = [files] if isinstance(files, str | os.PathLike) else list(files)
            if not order.files:
                raise InputError("`input` names no file")
        elif given:
            order.text = given[0], options["text"] if given == ["text"] else converted.text
            if not isinstance(order.text[1], str):
                raise TypeError("`text` must be a str; give a file as `input`, and a list or an array as `data`")
        if options.get("instance") is not None:
            order.instances = str(options["instance"])
        if kind == "tiles" and isinstance(own.get("goal"), str) and own["goal"] in _NAMED_GOALS:
            own["goal"] = Name(own["goal"])
        for name in own.keys() & ({"start", "goal"} if kind in ("maze", "grid", "") else {"ends"}):
            if not isinstance(own[name], str | int | None):
                own[name] = Pair(own[name])
        order.puzzle = ([] if puzzle is None else [puzzle]) + ([ron_fields(own)] if own else [])
        self.settings = {name: value for name, value in vars(order).items() if name != "progress"}

    def run(self, task: str, make: Callable[[dict[str, Any]], T]) -> tuple[list[T], _native._Tables | None]:
        """Give a result for each answer, and the tables of a comparison."""
        results: list[T] = []
        with self.order as order, job_of(order) as job:

            def take_news() -> None:
                answers, progress = job.news()
                for line, text, summary, picture in answers:
                    fields = read_fields(line, text, summary)
                    if picture is not None:
                        fields["_sketch"] = "picture", picture
                    results.append(make(fields))
                if progress is not None and order.progress is not None:
                    order.progress(progress)

            try:
                return results, in_thread(job, lambda: job.run(task), take_news)
            except InputError as error:
                error.results = results
                raise

    def report(self, fields: dict[str, Any]) -> Report[Any, Any]:
        """Make a report whose moves are the user's own labels."""
        routes = [fields, *(fields[name] for name in ("best_so_far", "closest") if name in fields)]
        if "seed" not in fields:
            names = fields.get("closest", fields)["moves"]
            fields["_sketch"] = "route", (self.settings, fields["input"], fields["instance"], tuple(names))
        for route in routes if self.labels else ():
            route["moves"] = [self.labels.get(name, name) for name in route["moves"]]
        return Report(fields)
