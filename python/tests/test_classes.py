"""Puzzles as classes, against networkx and plain recursions."""

import datetime
import functools
import itertools
import math
import pickle
import random
import sys
import threading
from fractions import Fraction
from xml.etree import ElementTree

import networkx
import puzzle_search as ps
import pytest
from models import PLANNERS, Plane, Trip, cost_of, least_cost, random_graph

COSTS = {
    int: lambda dice: dice.choice([0, 1, 2, 3, 2**55 + dice.randrange(3)]),
    float: lambda dice: dice.randint(1, 99) / 8,
    Fraction: lambda dice: Fraction(dice.randint(1, 30), dice.randint(1, 12)),
}


@pytest.mark.parametrize("engine", PLANNERS)
@pytest.mark.parametrize("kind", COSTS)
def test_each_engine_claims_only_what_is_true(engine, kind):
    for seed in range(25):
        graph = random_graph(seed, COSTS[kind])
        if engine == "DiskAStar" and kind is float:
            with pytest.raises(ps.InputError, match="integer"):
                ps.solve(Trip(networkx.DiGraph([(0, 1, {"weight": 0.5})])), engine)
            return
        report, least = ps.solve(Trip(graph), engine), least_cost(graph, 0, 11)
        if least is None:
            assert (report.cost, report.moves) == (None, []) and report.status in ("unsolvable", "stopped")
            continue
        assert (report.status, report.cost, type(report.cost)) == ("solved", cost_of(graph, report.states), kind)
        assert report.moves == list(itertools.pairwise(report.states))
        assert report.proof != "cheapest" or report.cost == least
        assert report.proof == "cheapest" or engine in ("Bfs", "DiskBfs", "Greedy", "Dfs", "Beam")


@pytest.mark.parametrize("kind", COSTS)
@pytest.mark.parametrize("shrink", [lambda cost: cost * 0.9, lambda cost: Fraction(cost) * Fraction(6, 7), math.floor])
def test_any_type_of_estimate_goes_with_any_type_of_cost(kind, shrink):
    for seed in range(40):
        puzzle = Trip(random_graph(seed, COSTS[kind]))
        onwards = networkx.single_source_dijkstra_path_length(puzzle.graph.reverse(), 11)
        puzzle.heuristic = lambda node, own=onwards: shrink(own[node]) if node in own else math.inf
        report = ps.solve(puzzle, "AStar")
        assert (report.cost, report.warning) == (onwards.get(0), None)
        assert report.cost is None or type(report.cost) is kind
        assert ps.check(puzzle)


def line(*costs):
    return Trip(networkx.DiGraph([(node, node + 1, {"weight": cost}) for node, cost in enumerate(costs)]))


@pytest.mark.parametrize(
    ("costs", "error"),
    [
        ((2**63,), OverflowError),
        ((Fraction(1, 2**40 + 1), Fraction(1, 2**40)), OverflowError),
        ((2**62, 2**62), ps.Fault),
        ((2**53 + 1, 0.5), TypeError),
        ((0.5, Fraction(1, 3)), TypeError),
        ((-1,), ValueError),
    ],
)
def test_a_cost_that_cannot_be_exact_is_an_error(costs, error):
    with pytest.raises(error):
        ps.solve(line(*costs), "Dijkstra")


def test_limits_and_bounds_are_in_the_puzzles_own_units():
    thirds = line(*[Fraction(1, 3)] * 5)
    assert ps.solve(thirds, cost=Fraction(5, 3)).cost == Fraction(5, 3)
    assert ps.solve(thirds, config="(limits: (cost: 2))").status == "solved"
    report = ps.solve(thirds, "Dijkstra", cost=1.5)
    assert (report.reason, report.lower_bound) == ("cost", Fraction(5, 3))
    comparison = ps.compare(thirds, ["Bfs", "AStar"])
    assert (
        "Trip" in comparison.text
        and "1.666667" in comparison.text
        and {own.cost for own in comparison.reports} == {Fraction(5, 3)}
    )


@pytest.mark.parametrize(
    "limit", [{"nodes": 1e3}, {"depth": 5}, {"cost": 5}, {"time": datetime.timedelta(milliseconds=20)}]
)
def test_a_limit_gives_a_report(limit):
    report = ps.solve(Plane(), "AStar", **limit)
    assert (report.status, [report.reason], report.moves) == ("stopped", list(limit), [])


def test_options_are_keywords_or_ron(tmp_path):
    (tmp_path / "a (1).ron").write_text("(engine: AStar(weight: 3), limits: (nodes: 7))")
    report = ps.solve(Plane(), config=str(tmp_path / "a (1).ron"), weight=2, nodes=9)
    assert (report.engine, report.expanded) == ("AStar(weight: 2)", 9)
    assert ps.solve(line(1), want="AnyRoute").engine == "Auto(want: AnyRoute)"
    with pytest.raises(ValueError, match="expected a config"):
        ps.solve(line(1), config="")
    with pytest.raises(ValueError, match="did you mean `AStar`"):
        ps.solve(line(1), "Astra")
    with pytest.raises(TypeError, match="did you mean 'weight'"):
        ps.solve(line(1), "AStar", wieght=2)
    with pytest.raises(ValueError, match="give the class `goals` and `predecessors`"):
        ps.solve(Plane(), "Bidirectional")


def test_every_listed_option_has_a_keyword():
    def names(listings):
        return {word.strip("(:") for own in listings for word in own.defaults.split() if word.endswith(":")}

    # The limits take two names. Training and engines that hold others have the rest.
    assert names(ps.engines()) - ps.Options.__optional_keys__ == {"stages", "budget", "engine", "states"}
    assert names(ps.puzzles()) - ps.ShippedOptions.__optional_keys__ == {"patterns", "tuples"}


def test_a_puzzle_is_called_on_one_thread_whatever_is_asked():
    threads, puzzle = set(), Plane()
    puzzle.is_goal = lambda _: threads.add(threading.get_ident())
    for engine in ("Bfs", "AStar", "IdaStar", "BranchAndBound", "DiskBfs", "DiskAStar", "Auto"):
        assert ps.solve(puzzle, engine, threads=4, nodes=30_000).reason == "nodes"
    assert ps.count(puzzle, routes=True, nodes=30_000).reason == "nodes"
    assert threads == {threading.get_ident()}


class Knapsack:
    start = 0, 20

    def __init__(self, items):
        self.items = items

    def moves(self, state):
        (weight, _), after = self.items[state[0]], state[0] + 1
        return {"skip": (after, state[1])} | ({"take": (after, state[1] - weight)} if weight <= state[1] else {})

    def is_goal(self, state):
        return state[0] == len(self.items)

    def reward(self, state, move, _):
        return self.items[state[0]][1] if move == "take" else 0

    def heuristic(self, state):
        return sum(max(value, 0) for _, value in self.items[state[0] :])

    def dominance_key(self, state):
        return state[0]

    def dominates(self, state, other):
        return state[1] >= other[1]


@pytest.mark.parametrize("unit", [1, 0.25, Fraction(1, 3)])
@pytest.mark.parametrize("engine", ["Auto", "AStar", "BranchAndBound"])
def test_the_best_score_is_that_of_the_best_subset(unit, engine):
    for seed in range(10):
        dice = random.Random(seed)
        items = [(dice.randint(1, 9), dice.randint(-2, 9) * unit) for _ in range(9)]
        subsets = (own for size in range(10) for own in itertools.combinations(items, size))
        best = max(sum(value for _, value in own) for own in subsets if sum(weight for weight, _ in own) <= 20)
        report = ps.solve(Knapsack(items), engine)
        assert (report.reward, report.cost, report.proof) == (best, None, "most_reward")


class Piles:
    """Empty three piles, whose order does not matter."""

    start, fact_count = (4, 4, 4), 15

    def moves(self, piles):
        return [(place, (*piles[:place], own - 1, *piles[place + 1 :])) for place, own in enumerate(piles) if own]

    def is_goal(self, piles):
        return not any(piles)

    def facts(self, piles):
        return [5 * place + own for place, own in enumerate(piles)]


def test_symmetry_saves_work_and_facts_allow_novelty():
    plain, puzzle = ps.solve(Piles(), "Bfs"), Piles()
    puzzle.canonical = lambda piles: tuple(sorted(piles))
    report = ps.solve(puzzle, "Bfs")
    assert report.cost == plain.cost == 12 and report.expanded < plain.expanded / 3
    assert all(
        (move, after) in puzzle.moves(at)
        for move, (at, after) in zip(report.moves, itertools.pairwise(report.states), strict=True)
    )
    assert ps.solve(Piles(), "BestFirstWidth").cost == 12
    assert ps.count(Piles(), routes=True).routes == math.factorial(12) // math.factorial(4) ** 3


def test_a_search_on_disk_takes_any_state_that_has_bytes():
    puzzle = Plane(lambda own: frozenset(enumerate(own)), lambda own: [value for _, value in sorted(own)])
    puzzle.is_goal = puzzle.wrap((5, -4)).__eq__
    assert ps.count(puzzle, depth=3).layers == [1, 4, 8, 12]
    with pytest.raises(ps.InputError, match="state_to_bytes"):
        ps.solve(puzzle, "DiskBfs")
    puzzle.state_to_bytes = lambda state: bytes(own + 128 for own in puzzle.unwrap(state))
    puzzle.state_from_bytes = lambda data: puzzle.wrap([own - 128 for own in data])
    assert ps.solve(puzzle, "DiskBfs").cost == 9


class TicTacToe:
    start = "." * 9
    lines = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))

    def turn(self, board):
        return "XO"[board.count(".") % 2 == 0]

    def moves(self, board):
        return [(at, board[:at] + self.turn(board) + board[at + 1 :]) for at in range(9) if board[at] == "."]

    def winner(self, board):
        return next((board[a] for a, b, c in self.lines if board[a] == board[b] == board[c] != "."), None)

    def is_goal(self, board):
        return self.winner(board) is not None

    def rank(self, board, at, after):
        return at == 4

    def draw_state(self, board):
        return "\n".join(board[at : at + 3] for at in (0, 3, 6))


@pytest.mark.parametrize("engine", ["Auto", "AlphaBeta", "Retrograde"])
def test_outcomes_agree_with_minimax(engine):
    game = TicTacToe()

    @functools.cache
    def value(board):
        return -1 if game.is_goal(board) else max((-value(after) for _, after in game.moves(board)), default=0)

    for game.start in ["." * 9, "X........", "XO.......", "XO..X....", "X...O...X"]:
        assert ps.solve(game, engine).outcome == ("loss", "draw", "win")[value(game.start) + 1]


def test_a_third_side_is_an_error():
    game = TicTacToe()
    game.is_goal, game.winner = lambda board: TicTacToe.winner(game, board), lambda _: "draw"
    with pytest.raises(ValueError, match="a draw is None"):
        ps.solve(game)


class Bets:
    """Bet three times, at a price, on a coin that pays 3."""

    start = 3, 0

    def moves(self, state):
        return [("bet", (state[0] - 1, state[1], "toss"), -1), ("pass", (state[0] - 1, state[1], "none"))]

    def outcomes(self, after):
        left, won, kind = after
        return {(left, won): Fraction(1, 2), (left, won + 3): 0.5} if kind == "toss" else [(1, (left, won))]

    def is_goal(self, state):
        return state[0] == 0

    def payoff(self, last):
        return last[1]


def test_a_game_of_chance_is_played_for_its_score():
    assert ps.solve(Bets(), "ValueIteration").expected_score == 1.5
    reports = [ps.solve(Bets(), "Expectimax(depth: 3)", seed=seed) for seed in range(20)]
    assert all((own.status, own.moves, own.score) == ("played", ["bet"] * 3, own.states[-1][1] - 3) for own in reports)
    assert len({own.score for own in reports}) > 1
    assert len(ps.compare(Bets(), ["Expectimax", "Mcts(iterations: 20)"], games=3).reports) == 6


def test_compare_plays_matches_and_finds_contradictions():
    matches = ps.compare(TicTacToe(), ["AlphaBeta", "Mcts(iterations: 1)"], games=4)
    assert matches.best == "AlphaBeta" and len(matches.reports) == 4
    every = ps.compare(line(1, 2), time=0.1)
    assert {"Bfs", "Bidirectional", "DiskAStar", "Auto"} < {own.engine for own in every.reports} and not every.alarms
    liar = Trip(networkx.DiGraph([(0, 2, {"weight": 9}), (0, 1, {"weight": 1}), (1, 2, {"weight": 1})]))
    liar.heuristic = lambda node: 50 if node == 1 else 0
    assert "contradict" in ps.compare(liar, ["Dijkstra", "Reference"]).alarms[0]
    checked = ps.check(liar)
    assert not checked and checked.findings[0].states == [0, 1] and "likely mistake" in str(checked)


def test_the_graph_is_the_reachable_part(monkeypatch):
    for seed in range(20):
        graph = random_graph(seed)
        reached = graph.subgraph(networkx.descendants(graph, 0) | {0})
        own = ps.graph(Trip(graph), past_goals=True)
        assert sorted(own.edges(data="weight")) == sorted(reached.edges(data="weight"))
        assert dict(own.nodes(data="depth")) == networkx.single_source_shortest_path_length(graph, 0)
    assert ps.graph(Plane(), depth=2).graph == {"status": "stopped", "reason": "depth"}
    with pytest.raises(ps.Stopped, match="time"):
        ps.graph(Plane(), time=0.02)
    monkeypatch.setitem(sys.modules, "networkx", None)
    with pytest.raises(ImportError, match="state_space"):
        ps.graph(Piles())
    assert len(ps.state_space(Piles()).states) == 125


def test_results_read_well_draw_and_pickle():
    class Local(TicTacToe):
        def draw_state(self, board):
            return "<script>\x1b" + board

    near = Plane()
    near.guess = lambda at: abs(at[0] - 3.5) + abs(at[1])
    stopped = ps.solve(near, "Greedy", nodes=50, closest=True)
    assert stopped.closest.states[-1] == (3, 0) and stopped.closest.guess == 0.5
    reports = [ps.solve(Local()), ps.solve(Piles()), stopped, ps.solve(Bets())]
    others = [ps.count(Piles()), ps.check(Piles()), ps.compare(Piles(), ["Bfs"]), ps.state_space(Piles())]
    for result in reports + others:
        copy = pickle.loads(pickle.dumps(result))
        assert (copy, repr(copy)) == (result, repr(result)) and " at 0x" not in repr(result)
    for report in map(pickle.loads, map(pickle.dumps, reports)):
        assert "start" in "".join(ElementTree.fromstring(report._repr_svg_()).itertext())
        assert "<script>" not in report._repr_html_() and "\x1b" not in report.drawing()
    assert b"puzzle_search._" not in pickle.dumps([reports, others, ps.run("Maze", text="S.G", progress=print)])
    assert repr(reports[1]).startswith("<Report solved: 12 moves, cost 12, proved cheapest (Auto")
    assert ps.solve(Plane(), nodes=1)._repr_svg_() is None


def test_usual_mistakes_are_explained():
    with pytest.raises(TypeError, match=r"as in Piles\(\)"):
        ps.solve(Piles)
    with pytest.raises(TypeError, match="no method `start`"):
        ps.solve(object())
    puzzle, ticks = Plane(), itertools.count()
    puzzle.cost = puzzle.heuristic = [[1]]
    puzzle.moves = lambda _: [1]
    with pytest.raises(TypeError, match=r"must give \(move, next state\)"):
        ps.solve(puzzle)
    puzzle.moves, puzzle.is_goal = lambda _: [("go", (next(ticks), 1))], lambda at: at[0] > 5
    with pytest.raises(ps.Fault):
        ps.solve(puzzle)
