"""What can be done with a puzzle: your own object, or a shipped one by its name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from . import _native
from ._classes import run_class, with_picture
from ._order import Order, refuse_unknown
from ._reports import Checked, Comparison, Count, Listing, Report, StateSpace, need_networkx
from ._shipped import Shipped
from ._types import Limits, Options, Puzzle, S, ShippedOptions

if TYPE_CHECKING:
    import networkx
    from typing_extensions import Unpack

M = TypeVar("M")
T = TypeVar("T")

Routes = bool | Literal["shortest", "all"]


def _order(function: str, options: Mapping[str, Any], engines: str | Sequence[str] | None = None) -> Order:
    refuse_unknown(function, options, Options.__optional_keys__)
    return Order(options, engines)


def _shipped(
    function: str, puzzle: str | None, options: Mapping[str, Any], engines: str | Sequence[str] | None
) -> Shipped:
    if not isinstance(puzzle, str | None):
        raise TypeError(f"{function}() takes the name of a shipped puzzle; your own goes to solve()")
    refuse_unknown(function, options, ShippedOptions.__optional_keys__)
    return Shipped(puzzle, options, engines)


def _one_engine(engine: str | None) -> str | None:
    if not isinstance(engine, str | None):
        raise TypeError(f'`engine` must be a name such as "AStar", not {engine!r:.60}; compare() takes several')
    return engine


def solve(puzzle: Puzzle[S, M], engine: str | None = None, **options: Unpack[Options]) -> Report[S, M]:
    """Solve your own puzzle, or play one game of it.

    `engine` is a name from `engines()`, perhaps with its options as in "AStar(weight: 2)". The default is "Auto".
    The keywords are limits such as `time="10s"`, the engine's options such as `weight=2`, or a `config`.
    Reaching a limit gives a report whose status is "stopped".

    >>> class Numbers:
    ...     start = 1
    ...     def moves(self, n): return [("double", n * 2), ("add one", n + 1)]
    ...     def is_goal(self, n): return n == 5
    >>> solve(Numbers()).moves
    ['double', 'double', 'add one']
    """
    order = _order("solve", options, _one_engine(engine))
    order.games = 1
    return with_picture(run_class("solve", puzzle, order)[0][0], puzzle)


def run(
    puzzle: str | None = None, *, engine: str | None = None, **options: Unpack[ShippedOptions]
) -> list[Report[None, Any]]:
    """Solve a shipped puzzle as the `solve` command does, and give a report for each instance or game.

    `puzzle` is a name from `puzzles()`, perhaps with its options as in "Maze(start: (0, 0))".
    The input is `text`, an `input` file, or Python's own `data`. The other keywords are the puzzle's options, and
    those of `solve`. Other threads run meanwhile.

    >>> run("Maze", text="S.#\\n#.G")[0].moves
    ['>', 'v', '>']
    """
    shipped = _shipped("run", puzzle, options, _one_engine(engine))
    return shipped.run("solve", shipped.report)[0]


def _each(
    function: str, task: str, puzzle: object, options: Mapping[str, Any], make: Callable[[Any], T]
) -> T | list[T]:
    if isinstance(puzzle, str):
        return _shipped(function, puzzle, options, None).run(task, make)[0]
    return make(run_class(task, puzzle, _order(function, options))[0][0])


@overload
def count(puzzle: str, *, routes: Routes = False, **options: Unpack[ShippedOptions]) -> list[Count]: ...
@overload
def count(puzzle: Puzzle[S, M], *, routes: Routes = False, **options: Unpack[Options]) -> Count: ...
def count(puzzle: object, *, routes: Routes = False, **options: Any) -> Count | list[Count]:
    """Count the states at each depth, through goals too. A shipped puzzle gives a list, with each instance's count.

    `routes=True` counts the routes of the fewest moves instead, and `routes="all"` counts every route.
    """
    tasks: dict[object, str] = {False: "count", True: "shortest", "shortest": "shortest", "all": "all"}
    if routes not in tasks:
        raise ValueError(f'`routes` must be True, "shortest" or "all", not {routes!r:.60}')
    return _each("count", tasks[routes], puzzle, options, Count)


def count_routes(
    start: S, successors: Callable[[S], Iterable[S]], is_goal: Callable[[S], object], limits: Limits
) -> Count:
    """Count every route of plain functions."""

    def moves(state: S) -> Iterable[tuple[int, S]]:
        return enumerate(successors(state))

    puzzle = SimpleNamespace(start=lambda: start, moves=moves, is_goal=is_goal)
    return Count(run_class("all", puzzle, Order(limits))[0][0])


@overload
def check(puzzle: str, **options: Unpack[ShippedOptions]) -> list[Checked[None, str]]: ...
@overload
def check(puzzle: Puzzle[S, M], **options: Unpack[Options]) -> Checked[S, M]: ...
def check(puzzle: object, **options: Any) -> Checked[Any, Any] | list[Checked[Any, Any]]:
    """Test a puzzle against its contracts, such as that its heuristic never overestimates.

    With no limit it stops after 200,000 states or 10 seconds. A shipped puzzle gives a list.
    """
    return _each("check", "check", puzzle, options, Checked)


@overload
def compare(
    puzzle: str, engines: Sequence[str] | None = None, **options: Unpack[ShippedOptions]
) -> Comparison[None, Any]: ...
@overload
def compare(
    puzzle: Puzzle[S, M], engines: Sequence[str] | None = None, *, games: int | None = None, **options: Unpack[Options]
) -> Comparison[S, M]: ...
def compare(puzzle: object, engines: Sequence[str] | None = None, **options: Any) -> Comparison[Any, Any]:
    """Run these engines, or all that fit, and say which suits the puzzle.

    The limits are for each engine, and the time is 30 seconds unless you give one.
    A game is played `games` times, and one with an opponent as matches between the engines.
    """
    if isinstance(puzzle, str):
        shipped = _shipped("compare", puzzle, options, engines)
        reports, tables = shipped.run("compare", shipped.report)
    else:
        games = options.pop("games", None)
        order = _order("compare", options, engines)
        order.games = games
        cells, tables = run_class("compare", puzzle, order)
        reports = [with_picture(fields, puzzle) for fields in cells]
    return Comparison({"reports": reports, **dict(zip(("best", "alarms", "text", "html"), tables or (), strict=True))})


def state_space(
    puzzle: Puzzle[S, M], *, past_goals: bool | None = None, **options: Unpack[Options]
) -> StateSpace[S, M]:
    """List every reachable state and move, with the goals and the dead ends. No symmetry is applied.

    A goal's moves are left out unless `past_goals` is true.
    A limit on `nodes` or `depth` gives a part of the space, and one on `time` or `memory` raises `Stopped`.
    """
    order = _order("state_space", options)
    order.past_goals = past_goals
    return StateSpace(run_class("graph", puzzle, order)[0][0])


def graph(
    puzzle: Puzzle[S, M], *, past_goals: bool | None = None, **options: Unpack[Options]
) -> networkx.MultiDiGraph[S]:
    """Give the `state_space` as a `networkx` graph, which must be installed.

    A node is a state, with its `depth` and `is_goal`. An edge has its `move`, and any cost as its `weight`.
    If `nodes` or `depth` cut the graph short, its own attribute `status` is "stopped".
    """
    need_networkx()
    return state_space(puzzle, past_goals=past_goals, **options).to_networkx()


def _listings(place: int) -> list[Listing]:
    return [Listing({"name": own[0], "defaults": own[1], "about": own[2]}) for own in _native.listings()[place]]


def puzzles() -> list[Listing]:
    """List the shipped puzzles, with their options."""
    return _listings(0)


def engines() -> list[Listing]:
    """List the engines, with their options."""
    return _listings(1)
