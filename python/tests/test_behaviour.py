"""Exceptions, Ctrl-C, limits and references."""

import contextlib
import gc
import itertools
import json
import pickle
import random
import sys
import threading
import traceback
import types
import weakref

import puzzle_search as ps
import pytest
from models import PLANNERS, Plane, Trip, in_new_process, random_graph


class Mine(Exception):
    pass


class Fuse:
    """Raises one exception at the call of a given number, and counts any calls after it."""

    def __init__(self, calls, error):
        self.left, self.error = calls, error

    def burn(self):
        self.left -= 1
        if self.left == -1:
            raise self.error


def fused_puzzle(fuse, states):
    """A trip on which every method burns the fuse, and so do a state's `__hash__` and `__eq__`."""
    trip = Trip(random_graph(3, lambda dice: dice.randint(1, 5)))

    class Node:
        def __init__(self, number):
            self.number = number
            states.append(weakref.ref(self))

        def __hash__(self):
            return fuse.burn() or self.number // 2

        def __eq__(self, other):
            return fuse.burn() or self.number == other.number

    class Puzzle:
        def start(self):
            return Node(0)

        def goals(self):
            return fuse.burn() or [Node(11)]

        def moves(self, node):
            for move, other, cost in trip.moves(node.number):
                yield fuse.burn() or (move, Node(other), cost)

        def predecessors(self, node):
            return fuse.burn() or [(move, Node(other), cost) for move, other, cost in trip.predecessors(node.number)]

        def is_goal(self, node):
            return fuse.burn() or node.number == 11

        def heuristic(self, node):
            return fuse.burn() or 0

    return Puzzle()


def plain(function, puzzle, is_priced):
    def steps(node):
        return ((own[1], own[2]) if is_priced else own[1] for own in puzzle.moves(node))

    heuristic = [puzzle.heuristic] if "star" in function.__name__ else []
    is_goal = [] if function.__name__.endswith(("reach", "all")) else [puzzle.is_goal]
    found = function(puzzle.start(), steps, *heuristic, *is_goal)
    return list(found) if hasattr(found, "__next__") else found


SEARCHES = {
    **{
        own: lambda puzzle, own=own: ps.solve(puzzle, own)
        for own in [*PLANNERS, "Mcts(iterations: 5)"]
        if "Disk" not in own
    },
    **{own.__name__: own for own in (ps.check, ps.count, ps.state_space)},
    "compare": lambda puzzle: ps.compare(puzzle, ["Bfs", "Auto"]),
    **{
        own.__name__: lambda puzzle, own=own: plain(own, puzzle, False)
        for own in (ps.bfs, ps.dfs, ps.iddfs, ps.bfs_reach)
    },
    **{
        own.__name__: lambda puzzle, own=own: plain(own, puzzle, True)
        for own in (ps.dijkstra, ps.astar, ps.idastar, ps.astar_bag, ps.dijkstra_all, ps.dijkstra_reach)
    },
}


@pytest.mark.parametrize("name", SEARCHES)
def test_an_exception_at_any_call_comes_out_unchanged_and_nothing_is_kept(name, capfd):
    whole = Fuse(10**9, None)
    SEARCHES[name](fused_puzzle(whole, []))
    calls = 10**9 - whole.left
    assert calls > 10
    fuses = []
    for number, kind in zip(range(0, calls, 1 + calls // 120), itertools.cycle([Mine, TypeError, KeyboardInterrupt])):
        fuse, states = Fuse(number, kind("mine")), []
        try:
            SEARCHES[name](fused_puzzle(fuse, states))
        except kind as error:
            assert error is fuse.error and fuse.left == -1
            assert traceback.extract_tb(error.__traceback__)[-1].name == "burn"
        else:
            # The calls of `__eq__` vary a little from run to run.
            assert fuse.left >= 0 and number > calls / 2
        # Its traceback holds the fuse, and collecting that cycle would be slow.
        fuse.error = None
        fuses.append(weakref.ref(fuse))
        del fuse
        assert not any(own() for own in states) or (gc.collect() and not any(own() for own in states))
    gc.collect()
    assert not any(own() for own in fuses)
    assert capfd.readouterr() == ("", "")


def test_endless_recursion_through_searches_is_a_recursion_error():
    def nested(_):
        return ps.bfs(0, nested, bool)

    with pytest.raises(RecursionError):
        nested(0)


INTERRUPTED = {
    "objects": "ps.bfs(0.5, lambda n: [n + 1, n - 1], lambda _: False)",
    "builtins": "ps.bfs(0, itertools.count, ().__contains__)",
    "lazy builtins": "next(ps.bfs_reach(0, itertools.repeat))",
    "class": "ps.solve(Plane())",
    "count": "ps.count(Plane())",
    "compare": "ps.compare(Plane())",
    "shipped": "ps.run('ConnectFour', cols=8, rows=7)",
}


@pytest.mark.parametrize("name", INTERRUPTED)
def test_ctrl_c_ends_an_endless_search_and_the_next_one_works(name):
    code = f"""
        import itertools, os, signal, subprocess
        from models import Plane
        # A background job would inherit a Ctrl-C that is ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # Another process sends it, since a thread would need the interpreter's lock.
        sender = subprocess.Popen(["sh", "-c", f"sleep 0.5; kill -INT {{os.getpid()}}"])
        try:
            {INTERRUPTED[name]}
        except KeyboardInterrupt:
            print(sender.wait(), ps.bfs(0, lambda n: [n + 1], bool).cost)
    """
    assert in_new_process(code) == "0 1"


def test_limits_stop_a_plain_function():
    plane, calls = Plane(), itertools.count()
    with pytest.raises(ps.Stopped, match="nodes") as caught:
        ps.bfs(plane.start, lambda at: next(calls) * [] + plane.successors(at), plane.is_goal, nodes=100)
    assert next(calls) == 100 and pickle.loads(pickle.dumps(caught.value)).reason == "nodes"
    with pytest.raises(ps.Stopped, match="time"):
        ps.dijkstra(0, lambda _: ((n, 1) for n in itertools.count()), bool, time=0.05)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("size", [0, 1000, 500_000])
@pytest.mark.parametrize(
    "search",
    [
        "ps.bfs(own.start, own.successors, own.is_goal, memory='40MB')",
        "ps.dijkstra(own.start, lambda at: [(n, 1) for n in own.successors(at)], own.is_goal, memory=40e6)",
        "print(ps.solve(own, 'AStar', memory='40MB').reason)",
    ],
)
def test_a_limit_on_memory_counts_pythons_objects(search, size):
    code = f"""
        from models import Plane
        own = Plane(lambda at: (*at, b"x" * ({size} + at[0] % 2)), lambda state: state[:2])
        size = lambda name: int(open("/proc/self/status").read().split(name)[1].split()[0]) * 1024
        # The pages of code that a first search reads in are no part of the limit.
        peak = lambda: size("VmHWM:") - size("RssFile:")
        before = peak()
        try:
            {search}
        except ps.Stopped as stop:
            print(stop.reason)
        print(peak() - before)
    """
    reason, grown = in_new_process(code).split()
    assert reason == "memory" and 20e6 < int(grown) < 46e6


def test_no_code_of_the_users_runs_after_an_exception():
    calls = []

    class Loud(int):
        def __repr__(self):
            calls.append("repr")
            return "loud"

    def moves(state):
        if state == 5:
            calls.append("raise")
            raise LookupError
        return [(Loud(1), Loud(state + 1))]

    with pytest.raises(LookupError):
        ps.check(types.SimpleNamespace(start=Loud(0), moves=moves, is_goal=lambda _: False))
    assert calls[calls.index("raise") :] == ["raise"]


def test_a_late_search_releases_its_objects_in_the_end():
    alive = set()

    class Slow:
        def __init__(self):
            alive.add(id(self))

        def __del__(self):
            sum(range(1000))
            alive.remove(id(self))

    with pytest.raises(ps.Stopped):
        ps.bfs(Slow(), lambda _: [Slow(), Slow()], lambda _: False, time=0.2)
    cleaners = [own for own in threading.enumerate() if own.name == "puzzle_search cleanup"]
    assert cleaners
    for cleaner in cleaners:
        cleaner.join()
    gc.collect()
    assert not alive


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_many_searches_leak_nothing():
    code = """
        import gc, json
        from fractions import Fraction
        from models import Plane
        start, plane = (1000, "far"), Plane(lambda own: own * 15, lambda own: own[:2])
        def search(number):
            ps.bfs(start, lambda _: [(1, 2), (2,) * 30], (1, 2).__eq__)
            ps.astar(0, lambda n: [(n + 1, 10**30), (n + 2, Fraction(1, 3))], lambda _: 0.5, (3).__le__)
            next(ps.dijkstra_reach(start, lambda _: [(start, 2**70)]))
            try:
                ps.bfs(start, lambda _: [[]], ().__contains__, nodes=5)
            except TypeError:
                pass
            if number % 20 == 0:
                ps.solve(plane, nodes=5), ps.run("Maze", text="S.G")
        def sizes():
            gc.collect()
            return sys.getallocatedblocks(), sys.getrefcount(start), int(open("/proc/self/statm").read().split()[1])
        list(map(search, range(2000)))
        before = sizes()
        list(map(search, range(20_000)))
        print(json.dumps([now - then for now, then in zip(sizes(), before)]))
    """
    blocks, references, pages = json.loads(in_new_process(code))
    assert blocks < 200 and references == 0 and pages < 150


def test_an_iterator_in_a_cycle_is_collected():
    plane = Plane()
    plane.states = ps.bfs_reach(plane.start, plane.successors)
    next(plane.states)
    alive = weakref.ref(plane)
    del plane
    gc.collect()
    assert alive() is None


def test_threads_search_at_once():
    costs, switch = {}, sys.getswitchinterval()

    def search(unit):
        costs[unit] = ps.dijkstra((0,), lambda at: [((at[0] + 1,), unit)], (3000,).__eq__).cost

    threads = [threading.Thread(target=search, args=[unit]) for unit in (1, 10**30, 10**40)]
    sys.setswitchinterval(1e-5)
    try:
        [own.start() for own in threads]
        [own.join() for own in threads]
    finally:
        sys.setswitchinterval(switch)
    assert costs == {unit: 3000 * unit for unit in (1, 10**30, 10**40)}


@pytest.mark.parametrize(
    "search",
    [
        lambda **own: ps.bfs((0, 0), Plane().successors, Plane().is_goal, **own),
        lambda **own: ps.solve(Plane(), **own),
        lambda **own: ps.run("ConnectFour", cols=8, rows=7, **own),
    ],
)
def test_progress_is_shown_and_can_end_a_search(search, capsys):
    heard = []

    def hear(progress):
        heard.append(progress)
        if len(heard) == 2:
            raise Mine

    with pytest.raises(Mine):
        search(progress=hear)
    assert 0 < heard[0].expanded <= heard[1].expanded and "states expanded" in str(heard[1])
    with contextlib.suppress(ps.Stopped):
        search(progress=True, time=0.5)
    shown = capsys.readouterr()
    assert shown.out == "" and "states expanded" in shown.err and shown.err.endswith(" \r")


def test_a_puzzle_that_answers_at_random_never_ends_the_interpreter():
    dice = random.Random(1)

    class Fickle(int):
        def __eq__(self, other):
            return dice.random() < 0.05 or int(self) == int(other)

        def __hash__(self):
            return dice.choice([0, int(self)])

    def state():
        return Fickle(dice.randrange(9))

    answers = {
        "start": state,
        "moves": lambda _: [(move, state(), dice.randrange(3)) for move in range(dice.randrange(4))],
        "is_goal": lambda _: dice.random() < 0.05,
    }
    extras = [
        {"heuristic": lambda _: dice.randrange(9), "canonical": lambda _: state()},
        {"goals": lambda: [state()], "predecessors": answers["moves"]},
        {"maximize": True, "dominates": lambda *_: dice.random() < 0.5},
        {"turn": lambda _: dice.randrange(2), "winner": lambda _: dice.choice([0, 1, None])},
        {"outcomes": lambda _: [(0.5, state()), (0.5, state())], "payoff": lambda _: dice.random()},
    ]
    faults = 0
    for extra, engine, _ in itertools.product(extras, ps.engines(), range(10)):
        try:
            ps.solve(types.SimpleNamespace(**answers, **extra), engine.name, nodes=500, steps=50, time=1)
        except ps.Error as error:
            faults += isinstance(error, ps.Fault)
    assert faults > 50
