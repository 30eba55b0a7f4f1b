"""A user's program, which `mypy --strict` must pass with these very types. An ignored line must be an error."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import puzzle_search as ps
from typing_extensions import assert_type

Square = tuple[int, int]


def steps(square: Square) -> Iterator[Square]:
    yield square[0] + 1, square[1]


def priced(square: Square) -> list[tuple[Square, Fraction]]:
    return [(after, Fraction(1, 3)) for after in steps(square)]


class Walk:
    def start(self) -> Square:
        return 0, 0

    def moves(self, square: Square) -> Iterator[tuple[str, Square]]:
        yield from (("on", after) for after in steps(square))

    def is_goal(self, square: Square) -> bool:
        return square[0] == 3


class Priced(ps.Puzzle[int, str]):
    start = 0

    def moves(self, state: int) -> list[tuple[str, int, float]]:
        return [("on", state + 1, 0.5)]

    def is_goal(self, state: int) -> bool:
        return state == 3


def show(progress: ps.Progress) -> None:
    assert_type(progress.expanded, int)


route = ps.bfs((0, 0), steps, lambda square: square[0] == 3, time="1s", progress=show)
assert_type(route, ps.Route[Square, int] | None)
loose: ps.Route[Square] | None = route
cheapest = ps.astar((0, 0), priced, lambda square: (3 - square[0]) / 3, Walk().is_goal)
assert cheapest is not None
assert_type(cheapest.cost, Fraction)
roads = {"a": {"b": 2}, "b": {"a": 2}}
assert_type(ps.dijkstra("a", lambda town: roads[town].items(), lambda town: town == "b"), ps.Route[str, int] | None)
assert_type(ps.dijkstra(0, lambda n: [(n + 1, 0.5)], lambda n: n == 3), ps.Route[int, float] | None)
assert_type(next(ps.bfs_reach((0, 0), steps)), Square)

report = ps.solve(Walk(), engine="AStar", weight=2, time=1.5)
assert_type(report.moves, list[str])
assert_type(report.states, list[Square])
assert_type(ps.solve(Priced()).states, list[int])
assert_type(ps.count(Walk(), routes=True).routes, int | None)
assert_type(ps.check(Walk()).is_sound, bool)
assert_type(ps.compare(Walk(), ["Bfs"]).best, str | None)
assert_type(ps.run("Maze", text="S.G")[0].moves, list[Any])
assert_type(ps.run("Maze", data=[[0, 0]], wall=1, start=(0, 0), goal=(0, 1))[0].status, str)


def mistakes() -> None:
    ps.solve(Walk(), tmie=1)  # type: ignore[call-arg]
    ps.solve(object())  # type: ignore[arg-type]
    print(report.costs)  # type: ignore[attr-defined]
