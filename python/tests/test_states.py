"""States are told apart as a `dict` tells them, whichever way they are stored."""

import collections
import dataclasses
import enum
import random

import numpy
import puzzle_search as ps
import pytest

Pair = collections.namedtuple("Pair", "x y")
Colour = enum.IntEnum("Colour", "RED GREEN")
LEAVES = [
    *(-3, -2, -1, 0, 1, 2, 117, 118, 256, 257, 2**60, 2**61 - 1, 2**61, 2**63 - 1, 2**63, -(2**63), 10**30),
    *(None, True, False, 1.0, -1.0, 0.5, numpy.int64(1), Colour.RED, Pair(1, 2), (1, 2), (), frozenset([1]), b"a"),
    *("", " ", "a", "~", "\0", "\x7f", "é", "€", "\ud800", "ab"),
]


def random_value(dice, depth=3):
    if depth == 0 or dice.random() < 0.3:
        return dice.choice(LEAVES)
    if dice.random() < 0.2:
        return (dice.choice(LEAVES[:8]),) * dice.choice([18, 19, 20, 21, 34, 35, 36, 93, 94, 95, 96, 300])
    return tuple(random_value(dice, depth - 1) for _ in range(dice.randrange(3)))


def test_states_come_back_as_a_dict_would_keep_them():
    dice, deep = random.Random(1), ()
    values = [random_value(dice) for _ in range(30_000)] + [deep := (deep,) for _ in range(40)]
    reached = list(ps.bfs_reach("start", lambda state: values if state is not None and state in ["start"] else []))
    assert list(map(repr, reached[1:])) == list(map(repr, dict.fromkeys(values)))


@pytest.mark.parametrize("twin", [float, bool, numpy.int64, Colour])
def test_a_count_does_not_tell_equal_values_apart(twin):
    class Twins:
        start = 0, 0

        def moves(self, state):
            return enumerate([(1, 0), (twin(1), 0), Pair(1, 0), (2, "far")])

        def is_goal(self, state):
            return False

    assert ps.count(Twins()).layers == [1, 2]


def test_an_object_is_handed_back_itself():
    start, goal = object(), object()
    route = ps.bfs(start, lambda _: [goal], lambda state: state is goal)
    assert route.states[0] is start and route.states[1] is goal


def test_equal_hashes_are_not_equal_states():
    class Clash(int):
        def __hash__(self):
            return 7

    assert ps.bfs(Clash(0), lambda n: [Clash(0), Clash(n + 1)], (300).__eq__).cost == 300


@dataclasses.dataclass(frozen=True)
class HoldsList:
    items: list


@pytest.mark.parametrize("state", [[1], {1}, (1, [2]), {}, numpy.zeros(2), HoldsList([])])
def test_an_unhashable_state_gets_advice(state):
    class Puzzle:
        start = 0

        def moves(self, _):
            return [("go", state)]

        def is_goal(self, _):
            return False

    for search in (
        lambda: ps.bfs(state, list, bool),
        lambda: ps.bfs(0, lambda _: [state], bool),
        lambda: ps.solve(Puzzle()),
    ):
        with pytest.raises(TypeError, match="use a tuple"):
            search()
