"""Runs the shipped puzzles' work without the interpreter's lock."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from . import _native
from ._order import Order, ron_fields

T = TypeVar("T")

# How often the caller's thread looks for news and for Ctrl-C, in seconds.
_POLL = 0.01
# A job that is cancelled gets this long to end, and otherwise ends in the background.
_PATIENCE = 0.03


@contextmanager
def job_of(order: Order) -> Iterator[_native.Job]:
    """Make a job, with a file for any queries."""
    if order.queries is None:
        yield _native.Job(order)
        return
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "queries")
        with open(path, "w", encoding="utf-8") as file:
            file.write(order.queries)
        order = copy.copy(order)
        order.puzzle = [*order.puzzle, ron_fields({"queries": path})]
        yield _native.Job(order)


def in_thread(job: _native.Job, work: Callable[[], T], take_news: Callable[[], None]) -> T:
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
