"""Runs a task on a shipped puzzle, without the interpreter's lock."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from . import _native
from ._data import Converted, convert
from ._errors import InputError
from ._order import PUZZLE_OPTIONS, Name, Order, Pair, ron_fields
from ._reports import Report, read_fields

T = TypeVar("T")

# How often the caller's thread looks for news and for Ctrl-C, in seconds.
_POLL = 0.01
# A job that is cancelled gets this long to end, and otherwise ends in the background.
_PATIENCE = 0.03
_NAMED_GOALS = ("BlankLast", "BlankFirst", "Snail")


class Shipped:
    """A shipped puzzle with its input. A report keeps it, so that it can be drawn later."""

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
        self.labels, self.queries = converted.labels, converted.queries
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

    @contextmanager
    def _job(self, order: Order) -> Iterator[_native.Job]:
        if self.queries is None:
            yield _native.Job(order)
            return
        import tempfile

        with tempfile.TemporaryDirectory() as folder:
            path, order = os.path.join(folder, "queries"), copy.copy(order)
            with open(path, "w", encoding="utf-8") as file:
                file.write(self.queries)
            order.puzzle = [*order.puzzle, ron_fields({"queries": path})]
            yield _native.Job(order)

    def run(self, task: str, make: Callable[[dict[str, Any]], T]) -> tuple[list[T], _native._Tables | None]:
        """Give a result for each answer, and the tables of a comparison."""
        results: list[T] = []
        with self.order as order, self._job(order) as job:

            def take_news() -> None:
                answers, progress = job.news()
                for line, text, summary, picture in answers:
                    fields = read_fields(line, text, summary)
                    if picture is not None:
                        fields["_picture"] = picture
                    results.append(make(fields))
                if progress is not None and order.progress is not None:
                    order.progress(progress)

            try:
                return results, _in_thread(job, lambda: job.run(task), take_news)
            except InputError as error:
                error.results = results
                raise

    def report(self, fields: dict[str, Any]) -> Report[Any, Any]:
        """Make a report whose moves are the user's own labels."""
        routes = [fields, *(fields[name] for name in ("best_so_far", "closest") if name in fields)]
        if "seed" not in fields:
            names = fields.get("closest", fields)["moves"]
            fields["_picture"] = Replay(self, fields["input"], fields["instance"], tuple(names))
        for route in routes if self.labels else ():
            route["moves"] = [self.labels.get(name, name) for name in route["moves"]]
        return Report(fields)

    def draw(self, input_name: str | None, instance: int, moves: Sequence[str]) -> tuple[str, str]:
        """Read the input again, and draw a route on it."""
        order = copy.copy(self.order)
        order.only_input, order.instances = input_name, str(instance)
        with self._job(order) as job:
            return _in_thread(job, lambda: job.draw(moves), lambda: None)


class Replay:
    """Draws a route when somebody looks at it, since that can take longer than finding it."""

    def __init__(self, puzzle: Shipped, input_name: str | None, instance: int, moves: Sequence[str]) -> None:
        self.puzzle, self.input_name, self.instance, self.moves = puzzle, input_name, instance, moves

    def __call__(self) -> tuple[str, str]:
        return self.puzzle.draw(self.input_name, self.instance, self.moves)


def _in_thread(job: _native.Job, work: Callable[[], T], take_news: Callable[[], None]) -> T:
    """Do the work in another thread, so that this one hears Ctrl-C whatever the job is doing."""
    import threading

    results: list[T] = []
    errors: list[BaseException] = []
    running = threading.Lock()

    def run() -> None:
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)
        finally:
            running.release()

    running.acquire()
    is_over = False
    try:
        threading.Thread(target=run, name="puzzle_search job").start()
        while not is_over:
            is_over = running.acquire(timeout=_POLL)
            take_news()
    except BaseException:
        has_checkpoint = job.cancel()
        while not (results or errors or running.acquire(timeout=_PATIENCE)) and has_checkpoint:
            pass
        raise
    if errors:
        raise errors.pop()
    return results[0]
