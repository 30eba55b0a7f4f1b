"""Searches as people write them in Python. Every side of a race gets these same functions."""

import math
import random
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

Board = tuple[int, ...]
Square = tuple[int, int]


@dataclass
class Problem:
    start: Hashable
    successors: Callable[[Any], Iterable[Any]]
    is_goal: Callable[[Any], bool]
    # With one, the successors come with their costs.
    heuristic: Callable[[Any], float] | None = None


def tiles(start: Board, is_informed: bool) -> Problem:
    side = math.isqrt(len(start))
    goal, places = (*range(1, len(start)), 0), [divmod(place, side) for place in range(len(start))]
    apart = [[abs(row - r) + abs(col - c) for r, c in places] for row, col in places]
    near = [[other for other, steps in enumerate(row) if steps == 1] for row in apart]
    distances = [[0, *row[:-1]] for row in apart]

    def slides(board: Board) -> Iterator[Board]:
        blank = board.index(0)
        for place in near[blank]:
            after = list(board)
            after[blank], after[place] = after[place], 0
            yield tuple(after)

    def priced(board: Board) -> list[tuple[Board, int]]:
        return [(after, 1) for after in slides(board)]

    def manhattan(board: Board) -> int:
        return sum([distances[place][tile] for place, tile in enumerate(board)])

    if is_informed:
        return Problem(start, priced, lambda board: board == goal, manhattan)
    return Problem(start, slides, lambda board: board == goal)


def maze(side: int) -> Problem:
    dice = random.Random(1)
    free = [[dice.random() > 0.2 or abs(row - col) < 2 for col in range(side)] for row in range(side)]
    goal = (side - 1, side - 1)

    def steps(square: Square) -> list[Square]:
        row, col = square
        around = ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1))
        return [(r, c) for r, c in around if 0 <= r < side and 0 <= c < side and free[r][c]]

    return Problem((0, 0), steps, lambda square: square == goal)


def hills(side: int, has_floats: bool = False) -> Problem:
    dice = random.Random(1)
    costs = [[dice.uniform(1, 9) if has_floats else dice.randint(1, 9) for _ in range(side)] for _ in range(side)]
    goal = (side - 1, side - 1)

    def steps(square: Square) -> Iterator[tuple[Square, float]]:
        row, col = square
        for r, c in ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)):
            if 0 <= r < side and 0 <= c < side:
                yield (r, c), costs[r][c]

    return Problem((0, 0), steps, lambda square: square == goal, lambda square: 2 * side - 2 - square[0] - square[1])


def hanoi(discs: int) -> Problem:
    tower = tuple(range(discs, 0, -1))
    pairs = [(source, target) for source in range(3) for target in range(3) if source != target]

    def lifts(pegs: tuple[Board, ...]) -> Iterator[tuple[Board, ...]]:
        for source, target in pairs:
            if pegs[source] and (not pegs[target] or pegs[source][-1] < pegs[target][-1]):
                after = list(pegs)
                after[source], after[target] = pegs[source][:-1], pegs[target] + pegs[source][-1:]
                yield tuple(after)

    return Problem((tower, (), ()), lifts, lambda pegs: pegs[2] == tower)


def keys(side: int, count: int) -> Problem:
    """Collect every key in a room. A state holds a frozenset, so it is kept as an object."""
    dice = random.Random(1)
    places = set(dice.sample([(row, col) for row in range(side) for col in range(side)], count))

    def steps(state: tuple[Square, frozenset[Square]]) -> Iterator[tuple[Square, frozenset[Square]]]:
        (row, col), held = state
        for square in ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)):
            if 0 <= square[0] < side and 0 <= square[1] < side:
                yield square, held | {square} if square in places else held

    return Problem(((0, 0), frozenset()), steps, lambda state: len(state[1]) == count)


# How each is made, and how often it is searched in one run.
PROBLEMS: dict[str, tuple[Callable[[], Problem], int]] = {
    "BFS, 8-puzzle": (lambda: tiles((8, 6, 7, 2, 5, 4, 3, 0, 1), False), 1),
    "BFS, maze of 1500x1500": (lambda: maze(1500), 1),
    "BFS, Hanoi as three tuples": (lambda: hanoi(12), 1),
    "BFS, keys in a frozenset": (lambda: keys(30, 10), 1),
    "BFS, maze of 60x60": (lambda: maze(60), 50),
    "BFS, maze of 5x5": (lambda: maze(5), 10_000),
    # The 12th of Korf's instances, turned so that the blank belongs last.
    "A*, 15-puzzle": (lambda: tiles((1, 3, 5, 6, 0, 13, 14, 9, 11, 4, 8, 12, 10, 7, 15, 2), True), 1),
    "A*, hills of 800x800": (lambda: hills(800), 1),
    "A*, hills of 800x800 in floats": (lambda: hills(800, True), 1),
    "A*, hills of 60x60": (lambda: hills(60), 30),
}
