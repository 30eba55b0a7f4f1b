"""The types of arguments."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Protocol, SupportsFloat, TypedDict, TypeVar

if TYPE_CHECKING:
    from datetime import timedelta

    from ._progress import Progress

S = TypeVar("S", bound=Hashable)
M_co = TypeVar("M_co", covariant=True)

Path = str | PathLike[str]


class Puzzle(Protocol[S, M_co]):
    """Any object with `start`, `moves` and `is_goal`. It need not inherit from this.

    `start` is a method that returns the first state, or that state itself. States are any hashable values.

    More methods unlock more engines:

    - `cost(state, move, next)`, `heuristic(state)`, `guess(state)`, `is_unsolvable(state)`, `other_starts()`
    - `canonical(state)` for a symmetry, and `dominates(state, other)` with `dominance_key(state)`
    - `goals()` and `predecessors(state)` for a search backwards
    - `maximize = True`, or `reward(state, move, next)`, for the best score
    - `outcomes(after)` and `payoff(last)` for a game of chance
    - `turn(state)` and `winner(last)` for a game with an opponent
    - `draw_state(state)` for pictures
    """

    @abstractmethod
    def moves(self, state: S, /) -> Iterable[tuple[M_co, S] | tuple[M_co, S, SupportsFloat]] | Mapping[Any, S]:
        """Give `(move, next state)` or `(move, next state, cost)` for each legal move, always in the same order."""

    @abstractmethod
    def is_goal(self, state: S, /) -> object:
        """Say whether the puzzle is solved, or the game is over."""


class Limits(TypedDict, total=False):
    """The keyword arguments that every search takes. `None` is no limit."""

    time: float | str | timedelta | None
    """Seconds, or text such as "500ms"."""
    memory: float | str | None
    """Bytes, or text such as "2GiB". Python's objects count."""
    nodes: float | str | None
    """States expanded."""
    progress: bool | Callable[[Progress], object] | None
    """True shows a line on standard error. A function is called about ten times a second."""


class Options(Limits, total=False):
    """The keyword arguments of a puzzle's search: more limits, and the options that `engines()` explains."""

    config: Path | None
    """A RON file, or its text. The other arguments override it."""
    depth: float | str | None
    cost: SupportsFloat | str | None
    steps: float | str | None
    disk: float | str | None
    seed: int | None
    closest: bool
    """With no route, give a partial one."""

    algorithm: str
    cutoff: float
    exploration: float
    iterations: int | None
    landmarks: int
    restart_after: int
    rollout: int
    seen: bool
    threads: int
    want: str
    weight: float
    width: int


class ShippedOptions(Options, total=False):
    """The keyword arguments for a shipped puzzle: its input, and the options that `puzzles()` explains."""

    text: str | None
    """The input, as a file would hold it."""
    input: Path | Sequence[Path] | None
    """Files or globs."""
    data: object
    """The input as Python's own data, such as a NumPy grid or a list of edges."""
    instance: int | str | None
    """Only these instances, from 1, as in 3 or "3-7"."""
    games: int | None
    work_dir: Path | None

    cols: int
    decimal: str
    directed: bool
    ends: tuple[str, str]
    exact_names: bool
    four: float
    goal: object
    heuristic: str
    layout: str
    metric: str
    moves: Path
    phases: Sequence[str]
    queries: Path | Iterable[tuple[Hashable, Hashable]]
    rows: int
    scrambles: Iterable[str]
    start: object
    wall: object
    weights: Path
