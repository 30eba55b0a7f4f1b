"""The results of the engines and of the other tasks."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ._errors import Error
from ._pictures import Sketch, draw
from ._record import Record

if TYPE_CHECKING:
    from fractions import Fraction

    import networkx

S = TypeVar("S")
M = TypeVar("M")


class PartialRoute(Record, Generic[S, M]):
    """A route that is no answer: the best that a stopped search had, or one that ends near a goal."""

    states: list[S]
    moves: list[M]
    cost: float | Fraction | None = None
    reward: float | Fraction | None = None
    guess: float | Fraction | None = None
    """The estimate at its last state."""


class Bound(Record):
    """The worst or the best that the outcome of a game can be."""

    outcome: str
    plies: int | None = None


class Result(Record):
    """The fields that say what ran, and what that took."""

    puzzle: str
    input: str | None = None
    instance: int
    title: str | None = None
    status: str
    reason: str | None = None
    """If the status is "stopped", the limit."""
    text: str
    """What the `solve` command would print."""
    summary: str
    expanded: int
    generated: int
    seconds: float
    peak_bytes: int
    disk_bytes: int

    def _headline(self) -> str:
        return self.summary.partition("\n")[0]


class Report(Result, Generic[S, M]):
    """The result of one search or game. Its `status` is "solved", "played", "unsolvable" or "stopped".

    The fields are those of `solve --json`. For a class, `moves` and `states` hold its own objects.
    A notebook shows the drawing.
    """

    engine: str
    chosen: str | None = None
    """What `Auto` ran."""
    chosen_because: str | None = None
    moves: list[M]
    states: list[S]
    """One more than the moves. Empty with no route, and for a shipped puzzle."""
    cost: float | Fraction | None = None
    reward: float | Fraction | None = None
    """In place of the cost, if the puzzle maximises."""
    proof: str | None = None
    """What was proved: "cheapest", "fewest_moves", "most_reward", "best_play" or "none"."""
    warning: str | None = None
    """Why a proof was withdrawn."""
    lower_bound: float | Fraction | None = None
    upper_bound: float | Fraction | None = None
    best_so_far: PartialRoute[S, M] | None = None
    closest: PartialRoute[S, M] | None = None
    score: float | None = None
    expected_score: float | None = None
    seed: int | None = None
    outcome: str | None = None
    """Of a solved game with an opponent: "win", "loss" or "draw" for the side to move."""
    plies: int | None = None
    at_worst: Bound | None = None
    at_best: Bound | None = None
    evaluation: float | None = None
    opponent: str | None = None
    """In a match of `compare`, the other engine."""
    side: str | None = None
    forfeit: str | None = None
    error: str | None = None
    """Under `compare`, why a cell's status is "crashed"."""

    _sketch: Sketch | None = None

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self.states = []
        super().__init__(fields)
        for name in ("best_so_far", "closest"):
            if name in fields:
                setattr(self, name, PartialRoute({"states": [], **fields[name]}))
        for name in ("at_worst", "at_best"):
            if name in fields:
                setattr(self, name, Bound(fields[name]))

    def _draw(self) -> tuple[str, str]:
        if self._sketch is None:
            raise Error("this report has no drawing")
        picture = draw(self._sketch)
        self._sketch = "picture", picture
        return picture

    def svg(self) -> str:
        """Draw the route or the game as an SVG document."""
        return self._draw()[0]

    def drawing(self) -> str:
        """Draw the route or the game as lines of text."""
        return self._draw()[1]

    def _repr_svg_(self) -> str | None:
        try:
            return self.svg()
        except Error:
            return None

    def _repr_html_(self) -> str:
        from html import escape

        return f"<pre>{escape(self.summary)}</pre>{self._repr_svg_() or ''}"


class Count(Result):
    """A count of states or of routes. Its `status` is "counted" or "stopped"."""

    states: int | None = None
    layers: list[int] | None = None
    """The states at each depth. A count that was stopped has its whole layers."""
    routes: int | None = None
    fewest_moves: int | None = None

    def __init__(self, fields: Mapping[str, Any]) -> None:
        super().__init__(fields)
        if "routes" in fields:
            self.routes = _whole(fields["routes"])

    def _headline(self) -> str:
        figure = "" if self.routes is None else self.text.split()[-1] + " routes, "
        return figure + super()._headline()


def _whole(digits: str) -> int:
    """Read any number of digits, of which `int` takes only some thousands."""
    half = len(digits) // 2
    return int(digits) if half < 300 else _whole(digits[:-half]) * int(10**half) + _whole(digits[-half:])


class Finding(Record, Generic[S, M]):
    """One kind of fault, with the way to the first state that shows it."""

    fault: str
    is_warning: bool
    detail: str
    count: int
    states: list[S]
    moves: list[M]

    def _headline(self) -> str:
        return f"{self.fault}: {self.detail}"


class Checked(Record, Generic[S, M]):
    """What `check` found. It is true if the puzzle is sound, and `str` explains."""

    is_sound: bool
    """Whether there is no finding other than warnings."""
    findings: list[Finding[S, M]]
    """Empty for a shipped puzzle, whose findings are only in `text`."""
    tested: int
    """How many states were tested."""
    reason: str | None = None
    """Why those were not all the reachable ones."""
    text: str

    def __init__(self, fields: Mapping[str, Any]) -> None:
        super().__init__({**fields, "findings": [Finding(own) for own in fields.get("findings", ())]})

    def __bool__(self) -> bool:
        return self.is_sound

    def _headline(self) -> str:
        return self.text.partition("\n")[2].rstrip()


class StateSpace(Record, Generic[S, M]):
    """The states that a puzzle can reach, nearest first, and the moves between them."""

    status: str
    """One of "solved", "unsolvable" and "stopped". If it is stopped, this is only a part of the space."""
    reason: str | None = None
    states: list[S]
    edges: list[tuple[S, S, M, Any]]
    """For each move, its two states, the move itself, and the cost or reward that the puzzle gave it or `None`."""
    goals: list[S]
    dead_ends: list[S]
    layers: list[int]
    shortest_routes: int
    fewest_moves: int | None = None
    farthest_state: S | None = None
    """A state that needs the most moves to reach a goal."""
    farthest_moves: int | None = None
    outcome: str | None = None
    plies: int | None = None
    first_wins: int | None = None
    second_wins: int | None = None
    draws: int | None = None
    text: str

    def _headline(self) -> str:
        stop = f", stopped ({self.reason})" if self.reason else ""
        return f"of {len(self.states):,} states, {len(self.edges):,} edges and {len(self.goals):,} goals{stop}"

    def to_networkx(self) -> networkx.MultiDiGraph[Any]:
        """Give the space as a `networkx` graph, as `graph` does."""
        graph: networkx.MultiDiGraph[Any] = need_networkx().MultiDiGraph(status=self.status, reason=self.reason)
        depths = (depth for depth, count in enumerate(self.layers) for _ in range(count))
        goals = set(self.goals)
        graph.add_nodes_from((own, {"depth": next(depths), "is_goal": own in goals}) for own in self.states)
        for source, target, move, price in self.edges:
            graph.add_edge(source, target, move=move, **({} if price is None else {"weight": price}))
        return graph


def need_networkx() -> Any:
    """Import `networkx`, or say what to do without it."""
    try:
        import networkx
    except ImportError as error:
        raise ImportError("`graph` needs networkx; install it, or call `state_space` for plain lists") from error
    return networkx


class Comparison(Record, Generic[S, M]):
    """How the engines did. `str` gives the tables, and a notebook shows them with plots."""

    reports: list[Report[S, M]]
    """One for each engine on each instance or game."""
    best: str | None = None
    """The engine to use, if any had a sound answer."""
    alarms: list[str]
    """The crashes, and the proofs that contradict each other."""
    text: str
    html: str
    """A page that needs no other file."""

    def _headline(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        from html import escape

        # A frame keeps the page's styles out of the notebook.
        return f'<iframe sandbox srcdoc="{escape(self.html)}" style="width: 100%; height: 40em; border: 0"></iframe>'


class Listing(Record):
    """A shipped puzzle or an engine."""

    name: str
    defaults: str
    """Its options with their defaults, as RON."""
    about: str

    def _headline(self) -> str:
        return f"{self.name}{self.defaults}: {self.about}"


def read_fields(line: str, text: str, summary: str) -> dict[str, Any]:
    """Give the fields of a line of JSON, and the two texts."""
    import json

    # Only a graph's number of routes can be very long.
    fields: dict[str, Any] = json.loads(line, parse_int=_whole if '"shortest_routes"' in line else None)
    fields["text"], fields["summary"] = text, summary
    return fields
