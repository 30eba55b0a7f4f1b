"""The plain functions, against networkx."""

import itertools
import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction

import networkx
import numpy
import puzzle_search as ps
import pytest
from models import cost_of, least_cost, random_graph

COSTS = {
    "small": lambda dice: dice.randint(0, 9),
    "around a word": lambda dice: 2 ** dice.randint(60, 64) + dice.randint(-2, 2),
    "huge": lambda dice: 10**40 + dice.randint(0, 9),
    "float": lambda dice: dice.randint(0, 99) / 8,
    "fraction": lambda dice: Fraction(dice.randint(0, 30), dice.randint(1, 12)),
    "long fraction": lambda dice: Fraction(dice.randint(0, 10**12), dice.randint(1, 10 ** dice.randint(1, 25))),
    "int and fraction": lambda dice: dice.choice([dice.randint(0, 3), 2**61, Fraction(dice.randint(0, 9), 3)]),
}


def priced(edges):
    return lambda node: ((other, own["weight"]) for other, own in edges[node].items())


@pytest.mark.parametrize("kind", COSTS)
def test_cheapest_routes_agree_with_networkx(kind):
    for seed in range(150):
        graph = random_graph(seed, COSTS[kind])
        steps, is_goal, least = priced(graph), (11).__eq__, least_cost(graph, 0, 11)
        onwards = networkx.single_source_dijkstra_path_length(graph.reverse(), 11)

        # It is admissible, and not consistent.
        def heuristic(node, onwards=onwards):
            return onwards.get(node, math.inf) if node % 2 else 0

        routes = [
            ps.dijkstra(0, steps, is_goal),
            ps.astar(0, steps, heuristic, is_goal),
            ps.idastar(0, steps, heuristic, is_goal),
            ps.dijkstra_bidirectional(0, 11, steps, priced(graph.pred)),
        ]
        for route in routes:
            assert (route and route.cost) == least
            assert not route or (route.states[0], route.states[-1], cost_of(graph, route.states)) == (0, 11, least)

        distances, ways = networkx.single_source_dijkstra_path_length(graph, 0), ps.dijkstra_all(0, steps)
        assert {0: 0} | {node: cost_of(graph, ps.build_path(node, ways)) for node in ways} == distances
        assert dict(ps.dijkstra_reach(0, steps)) == distances == {0: 0} | {node: own[1] for node, own in ways.items()}
        costs = sorted(cost_of(graph, own) for own in networkx.all_simple_paths(graph, 0, 11))
        assert [route.cost for route in ps.yen(0, steps, is_goal, 5)] == costs[:5]


def test_searches_without_costs_agree_with_networkx():
    for seed in range(300):
        graph, is_goal = random_graph(seed, lambda dice: dice.randint(1, 2)), (11).__eq__
        fewest, steps = least_cost(graph, 0, 11, None), graph.successors
        routes = [ps.bfs(0, steps, is_goal), ps.iddfs(0, steps, is_goal)]
        routes.append(ps.bfs_bidirectional(0, 11, steps, graph.predecessors))
        assert [route and route.cost for route in routes] == [fewest] * 3
        for route in [*routes, ps.dfs(0, steps, is_goal)]:
            assert (route is None) == (fewest is None)
            assert not route or (networkx.is_path(graph, route.states) and route.states[-1] == 11)
        assert list(ps.bfs_reach(0, steps)) == [0] + [own for _, own in networkx.bfs_edges(graph, 0)]
        assert list(ps.dfs_reach(0, steps)) == list(networkx.dfs_preorder_nodes(graph, 0))
        loops = [len(cycle) for cycle in networkx.simple_cycles(graph) if 0 in cycle]
        assert getattr(ps.bfs_loop(0, steps), "cost", None) == min(loops, default=None)
        cheapest = [] if fewest is None else networkx.all_shortest_paths(graph, 0, 11, "weight")
        assert sorted(own.states for own in ps.astar_bag(0, priced(graph), lambda _: 0, is_goal)) == sorted(cheapest)


def test_routes_are_counted_past_a_word():
    def steps(at):
        return [own for own in ((at[0] + 1, at[1]), (at[0], at[1] + 1)) if max(own) <= 60]

    assert ps.count_paths((0, 0), steps, (60, 60).__eq__) == math.comb(120, 60)
    assert ps.count_paths(0, lambda n: [n + 1] * 10, (5000).__eq__) == 10**5000
    with pytest.raises(ps.Error, match="cycle"):
        ps.count_paths(0, lambda n: [n + 1, 0], (3).__eq__)
    with pytest.raises(ps.Stopped):
        ps.count_paths(0, lambda n: [n + 1], (-1).__eq__, nodes=50)


def total(*costs):
    return ps.dijkstra(0, lambda n: [(n + 1, costs[n])], len(costs).__eq__).cost


@pytest.mark.parametrize(
    ("costs", "expected"),
    [
        ((1, True), 2),
        ((2**62 - 1, 1), 2**62),
        ((0.1, 0.2), 0.1 + 0.2),
        ((1, 0.5, -0.0), 1.5),
        ((1e300, 0), 1e300),
        ((Fraction(1, 2), Fraction(1, 2)), Fraction(1)),
        ((2**53 + 1, 0.5), 2**53 + Fraction(3, 2)),
        ((1e18, 1), Fraction(10**18 + 1)),
        ((Fraction(1, 3), 0.5), Fraction(5, 6)),
        ((Decimal("0.1"), Decimal("0.5")), Fraction(3, 5)),
        ((numpy.uint8(200), numpy.int64(2**63 - 1)), 2**63 + 199),
        ((numpy.float32(0.5), numpy.float64(0.25)), 0.75),
    ],
)
def test_no_sum_is_rounded_in_silence(costs, expected):
    assert (total(*costs), type(total(*costs))) == (expected, type(expected))


def test_a_float_estimate_does_not_blur_large_costs():
    roads = {"a": {"goal": 2**60 + 201, "b": 1}, "b": {"goal": 2**60 + 199}}
    route = ps.astar("a", roads.get, lambda town: float(2**60) if town == "b" else 0.0, "goal".__eq__)
    assert route.cost == 2**60 + 200


@pytest.mark.parametrize(
    ("cost", "error"),
    [
        *((own, ValueError) for own in (-1, -0.5, -(2**70), Fraction(-1, 3), math.nan, Decimal("nan"), -math.inf)),
        *((own, TypeError) for own in ("1", None, 1j, (1, 2))),
    ],
)
def test_a_bad_cost_or_estimate_is_refused(cost, error):
    with pytest.raises(error):
        total(cost)
    with pytest.raises(error):
        ps.astar(0, lambda n: [(n + 1, 1)], lambda _: cost, (3).__eq__)


def test_infinity_is_no_move_and_no_sum():
    assert ps.dijkstra(0, lambda n: [(1, math.inf)], bool) is None
    with pytest.raises(OverflowError):
        total(1e308, 1e308)


def test_a_mapping_of_squares_is_not_taken_for_pairs():
    assert ps.dijkstra((0, 0), lambda _: {(3, 4): 7}, (3, 4).__eq__).cost == 7


def test_usual_mistakes_are_explained():
    with pytest.raises(TypeError, match="pairs of a state and a cost, but gave 1"):
        ps.dijkstra(0, lambda n: [n + 1], bool)
    with pytest.raises(TypeError, match="returned None"):
        ps.bfs(0, lambda n: None, bool)
    with pytest.raises(TypeError, match="did you mean 'time'"):
        ps.bfs(0, lambda n: [], bool, timeout=1)
    with pytest.raises(ValueError, match="not a time"):
        ps.bfs(0, lambda n: [], bool, time=-1)
    with pytest.raises(KeyError):
        ps.build_path("elsewhere", ps.dijkstra_all(0, lambda n: [(1, 1)]))


def test_searches_nest_and_take_turns():
    big = 10**30

    def steps(n):
        return [(n + 1, total(big, n))]

    assert ps.dijkstra(0, steps, (4).__eq__).cost == 4 * big + 6
    one, other = ps.dijkstra_reach(0, steps), ps.dijkstra_reach(0, lambda n: [(n + 1, 7 * big)])
    assert list(itertools.islice(zip(one, other, strict=False), 3))[2] == ((2, 2 * big + 1), (2, 14 * big))


def test_a_large_search_agrees_with_a_plain_loop():
    dice = random.Random(1)
    free = {(x, y) for x in range(-200, 200) for y in range(-200, 200) if dice.random() < 0.8} | {(0, 0)}

    def steps(at):
        return [
            own
            for own in ((at[0] + 1, at[1]), (at[0] - 1, at[1]), (at[0], at[1] + 1), (at[0], at[1] - 1))
            if own in free
        ]

    depths, order, tested = {(0, 0): 0}, [(0, 0)], []
    for at in order:
        order += [own for own in steps(at) if depths.setdefault(own, -1) < 0]
        depths.update({own: depths[at] + 1 for own in steps(at) if depths[own] < 0})
    route = ps.bfs((0, 0), steps, lambda at: tested.append(at) or at == order[-1])
    assert len(order) > 100_000 and tested == order and route.cost == depths[order[-1]]


def test_a_route_reads_well_and_pickles():
    route = ps.bfs(0, lambda n: [n + 1], (20).__eq__)
    assert repr(route) == "Route(states=[0, 1, 2, 3, ... 13 more, 17, 18, 19, 20], cost=20)"
    assert pickle.loads(pickle.dumps(route)) == route != ps.bfs(0, list, (0).__eq__)
