"""Searches of plain functions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from types import GenericAlias
from typing import TYPE_CHECKING, Any, Generic, SupportsFloat, TypeVar

from . import _native
from ._errors import Stopped
from ._order import Order, refuse_unknown
from ._record import Record
from ._tasks import count_routes
from ._types import Limits, S

if TYPE_CHECKING:
    import typing_extensions
    from typing_extensions import Unpack

    C = typing_extensions.TypeVar("C", bound=SupportsFloat, default=Any)
else:
    C = TypeVar("C")

# Given one type for a lambda, mypy takes a start of (0, 0) to mean that `state[0] == 3` can never hold.
Test = Callable[[S], object] | Callable[[S], bool]
Priced = Iterable[tuple[S, C]] | Mapping[S, C]


class Route(Record, Generic[S, C]):
    """The states from the start to a goal, with both ends, and what the moves between them cost."""

    def __init__(self, states: list[S], cost: C) -> None:
        self.states = states
        self.cost = cost

    def __class_getitem__(cls, parameters: Any) -> GenericAlias:
        # `Route[State]` may leave the cost out, which `Generic` allows only from Python 3.13.
        return GenericAlias(cls, parameters)

    def __repr__(self) -> str:
        shown = [
            repr(state) for state in (self.states[:4] + self.states[-4:] if len(self.states) > 12 else self.states)
        ]
        if len(shown) < len(self.states):
            shown.insert(4, f"... {len(self.states) - 8} more")
        return f"Route(states=[{', '.join(shown)}], cost={self.cost!r})"

    __str__ = __repr__


def _search(function: Callable[..., Any], limits: Limits, *arguments: object) -> Any:
    if not limits:
        return function(*arguments, None)
    refuse_unknown(function.__name__, limits, Limits.__optional_keys__)
    with Order(limits) as order:
        return function(*arguments, order)


def _by_moves(states: list[S] | None) -> Route[S, int] | None:
    return None if states is None else Route(states, len(states) - 1)


def _by_cost(found: tuple[list[S], C] | None) -> Route[S, C] | None:
    return None if found is None else Route(*found)


def _items(search: _native.Lazy, successors: object) -> Iterator[Any]:
    try:
        while item := search.advance(successors):
            yield item[0]
    finally:
        # A traceback keeps this frame, and should not keep the states.
        del search


def bfs(
    start: S, successors: Callable[[S], Iterable[S]], is_goal: Test[S], **limits: Unpack[Limits]
) -> Route[S, int] | None:
    """Find a route of the fewest moves, or `None` if there is none.

    `successors` returns or yields the states that one move can reach. States are any hashable values.
    Of equal routes it gives the first in that order. A limit on `time`, `memory` or `nodes` raises `Stopped`.

    >>> bfs(1, lambda n: [n * 2, n + 1], lambda n: n == 10)
    Route(states=[1, 2, 4, 5, 10], cost=4)
    """
    return _by_moves(_search(_native.bfs, limits, start, successors, is_goal))


def dijkstra(
    start: S, successors: Callable[[S], Priced[S, C]], is_goal: Test[S], **limits: Unpack[Limits]
) -> Route[S, C] | None:
    """Find a cheapest route, or `None` if there is none.

    `successors` gives pairs of a state and a cost, or a `dict` from states to costs. A cost is an `int` of any size,
    a `float` or a `Fraction`, from zero up. A move of infinite cost is never taken.

    >>> roads = {"a": {"b": 2, "c": 9}, "b": {"c": 3}, "c": {}}
    >>> dijkstra("a", roads.__getitem__, lambda town: town == "c")
    Route(states=['a', 'b', 'c'], cost=5)
    """
    return _by_cost(_search(_native.dijkstra, limits, start, successors, is_goal))


def astar(
    start: S,
    successors: Callable[[S], Priced[S, C]],
    heuristic: Callable[[S], SupportsFloat],
    is_goal: Test[S],
    **limits: Unpack[Limits],
) -> Route[S, C] | None:
    """Find a route as `dijkstra` does, but sooner. It is a cheapest one if `heuristic` never overestimates.

    >>> astar(0, lambda n: [(n + 1, 2), (n + 3, 5)], lambda n: abs(6 - n), lambda n: n == 6)
    Route(states=[0, 3, 6], cost=10)
    """
    return _by_cost(_search(_native.astar, limits, start, successors, heuristic, is_goal))


def idastar(
    start: S,
    successors: Callable[[S], Priced[S, C]],
    heuristic: Callable[[S], SupportsFloat],
    is_goal: Test[S],
    **limits: Unpack[Limits],
) -> Route[S, C] | None:
    """Find a route as `astar` does, in almost no memory. It needs a good heuristic, and few ways to each state."""
    return _by_cost(_search(_native.idastar, limits, start, successors, heuristic, is_goal))


def dfs(
    start: S, successors: Callable[[S], Iterable[S]], is_goal: Test[S], **limits: Unpack[Limits]
) -> Route[S, int] | None:
    """Find some route, depth first, or `None` if there is none."""
    return _by_moves(_search(_native.dfs, limits, start, successors, is_goal))


def iddfs(
    start: S, successors: Callable[[S], Iterable[S]], is_goal: Test[S], **limits: Unpack[Limits]
) -> Route[S, int] | None:
    """Find a route of the fewest moves as `bfs` does, more slowly and in almost no memory."""
    return _by_moves(_search(_native.iddfs, limits, start, successors, is_goal))


def bfs_loop(start: S, successors: Callable[[S], Iterable[S]], **limits: Unpack[Limits]) -> Route[S, int] | None:
    """Find a route of the fewest moves, and at least one, from the start back to it."""
    return _by_moves(_search(_native.bfs_loop, limits, start, successors))


def bfs_bidirectional(
    start: S,
    goal: S,
    successors: Callable[[S], Iterable[S]],
    predecessors: Callable[[S], Iterable[S]],
    **limits: Unpack[Limits],
) -> Route[S, int] | None:
    """Find a route of the fewest moves from both its ends. `predecessors` gives the states that lead to one."""
    return _by_moves(_search(_native.bfs_bidirectional, limits, start, goal, successors, predecessors))


def dijkstra_bidirectional(
    start: S,
    goal: S,
    successors: Callable[[S], Priced[S, C]],
    predecessors: Callable[[S], Priced[S, C]],
    **limits: Unpack[Limits],
) -> Route[S, C] | None:
    """Find a cheapest route from both its ends. `predecessors` gives the states that lead to one, with costs."""
    return _by_cost(_search(_native.dijkstra_bidirectional, limits, start, goal, successors, predecessors))


def astar_bag(
    start: S,
    successors: Callable[[S], Priced[S, C]],
    heuristic: Callable[[S], SupportsFloat],
    is_goal: Test[S],
    **limits: Unpack[Limits],
) -> Iterator[Route[S, C]]:
    """Give every cheapest route. The search runs at once, and the routes are made as you take them."""
    found = _search(_native.astar_bag, limits, start, successors, heuristic, is_goal)
    return iter(()) if found is None else (Route(states, found[1]) for states in _items(found[0], None))


def yen(
    start: S, successors: Callable[[S], Priced[S, C]], is_goal: Test[S], k: int, **limits: Unpack[Limits]
) -> list[Route[S, C]]:
    """Find up to `k` cheapest routes that visit no state twice, the cheapest first."""
    return [Route(*found) for found in _search(_native.yen, limits, start, successors, is_goal, k)]


def dijkstra_all(start: S, successors: Callable[[S], Priced[S, C]], **limits: Unpack[Limits]) -> dict[S, tuple[S, C]]:
    """Give each reachable state but the start, nearest first, with its parent and its least cost."""
    ways: dict[S, tuple[S, C]] = _search(_native.dijkstra_all, limits, start, successors)
    return ways


def build_path(target: S, ways: Mapping[S, tuple[S, object]]) -> list[S]:
    """Give the states from the start to `target`, out of what `dijkstra_all` found.

    A target that was not reached raises `KeyError`.
    """
    states = [target]
    while states[-1] in ways:
        states.append(ways[states[-1]][0])
    if len(states) == 1 and ways and all(parent != target for parent, _ in ways.values()):
        raise KeyError(target)
    return states[::-1]


def bfs_reach(start: S, successors: Callable[[S], Iterable[S]]) -> Iterator[S]:
    """Yield each reachable state once, nearest first. It is lazy, so the space may be endless."""
    return _items(_native.bfs_reach(start), successors)


def dfs_reach(start: S, successors: Callable[[S], Iterable[S]]) -> Iterator[S]:
    """Yield each reachable state once, depth first."""
    return _items(_native.dfs_reach(start), successors)


def dijkstra_reach(start: S, successors: Callable[[S], Priced[S, C]]) -> Iterator[tuple[S, C]]:
    """Yield each reachable state with its least cost, nearest first. It is lazy, so the space may be endless."""
    return _items(_native.dijkstra_reach(start), successors)


def count_paths(start: S, successors: Callable[[S], Iterable[S]], is_goal: Test[S], **limits: Unpack[Limits]) -> int:
    """Count the routes, however many. A route ends at its first goal, and no moves may form a cycle."""
    refuse_unknown("count_paths", limits, Limits.__optional_keys__)
    counted = count_routes(start, successors, is_goal, limits)
    if counted.routes is None:
        raise Stopped(str(counted.reason), f"the search stopped without an answer ({counted.reason})")
    return counted.routes
