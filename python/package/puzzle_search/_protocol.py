"""Finds the methods of a puzzle that is a Python object."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

Method = Callable[..., Any] | None

_OPTIONAL = (
    *("heuristic", "guess", "is_unsolvable", "canonical", "predecessors", "dominance_key", "dominates", "facts"),
    *("state_to_bytes", "state_from_bytes", "outcomes", "openings", "payoff", "evaluate", "evaluate_end"),
    *("winner", "rank"),
)
# A method, and what it is no use without.
_NEEDS = {
    "predecessors": "goals",
    "facts": "fact_count",
    "winner": "turn",
    "dominance_key": "dominates",
    "state_to_bytes": "state_from_bytes",
    "state_from_bytes": "state_to_bytes",
}
# The engines name the capabilities of the Rust library.
_ADVICE = {
    "`Reverse`": "give the class `goals` and `predecessors`",
    "`Features`": "give the class `facts` and `fact_count`",
    "`Chance`": "give the class `outcomes` and `payoff`",
    "`Opponent`": "give the class `turn` and `winner`",
    "`Packing`": "use tuples of integers and strings as states, or write `state_to_bytes` and `state_from_bytes`",
}


def method(puzzle: object, name: str) -> Method:
    """Give the method of this name. An attribute that only holds the puzzle's data is none."""
    found = getattr(puzzle, name, None)
    return found if callable(found) else None


def _value(puzzle: object, name: str, default: object = None) -> Any:
    # An `AttributeError` within a property must come out.
    found: Any = getattr(puzzle, name) if hasattr(type(puzzle), name) else getattr(puzzle, name, default)
    return found() if callable(found) else found


class Methods:
    """The attributes that the extension module reads."""

    outcomes: Method
    predecessors: Method
    facts: Method
    winner: Method

    def __init__(self, puzzle: object) -> None:
        kind = type(puzzle).__name__
        if isinstance(puzzle, type):
            raise TypeError(f"give an instance of the puzzle, as in {puzzle.__name__}(), and not its class")
        if isinstance(puzzle, str):
            raise TypeError(f"a shipped puzzle is solved by run({puzzle!r:.40}, ...)")
        self.name = kind if kind.isascii() and kind.isidentifier() else "Puzzle"
        self.moves, self.is_goal = method(puzzle, "moves"), method(puzzle, "is_goal")
        has_start = hasattr(type(puzzle), "start") or hasattr(puzzle, "start")
        for name, is_there in [("start", has_start), ("moves", self.moves), ("is_goal", self.is_goal)]:
            if not is_there:
                raise TypeError(f"a puzzle needs `start`, `moves` and `is_goal`, and {kind} has no method `{name}`")
        for name in _OPTIONAL:
            setattr(self, name, method(puzzle, name))
        for name, needed in _NEEDS.items():
            if getattr(self, name) and not hasattr(puzzle, needed):
                raise TypeError(f"{kind} has `{name}` but no `{needed}`; add that, or rename `{name}`")

        self.starts = [_value(puzzle, "start"), *_value(puzzle, "other_starts", ())]
        self.goals = (lambda: _value(puzzle, "goals")) if self.predecessors else None
        self.fact_count = _value(puzzle, "fact_count") if self.facts else 0
        self.turn = method(puzzle, "turn") if self.winner else None
        self.is_reversible = bool(_value(puzzle, "is_reversible"))
        reward = method(puzzle, "reward")
        self.maximize = not (self.outcomes or self.turn) and bool(_value(puzzle, "maximize", reward is not None))
        cost = None if self.outcomes else method(puzzle, "cost")
        self.price = reward or cost if self.maximize or self.outcomes else cost


def with_advice(message: str) -> str:
    """Say how a class gets the capability that an engine has asked for."""
    return message + "".join(f". In Python, {advice}" for name, advice in _ADVICE.items() if name in message)
