"""The sides of a race. Each prepares what it may, and gives the search to be timed, which returns the route's cost."""

import heapq
import itertools
import math
from collections import deque
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import puzzle_search
from problems import Problem

Search = Callable[[], Any]


def function(problem: Problem) -> Search:
    def search() -> Any:
        if problem.heuristic is None:
            route = puzzle_search.bfs(problem.start, problem.successors, problem.is_goal)
        else:
            route = puzzle_search.astar(problem.start, problem.successors, problem.heuristic, problem.is_goal)
        return route and route.cost

    return search


def as_class(problem: Problem) -> Search:
    """The default engine. A class must name its moves, which here costs one more call for each state."""
    successors = problem.successors
    puzzle = SimpleNamespace(start=problem.start, is_goal=problem.is_goal, heuristic=problem.heuristic)
    if problem.heuristic is None:
        puzzle.moves = lambda state: enumerate(successors(state))
    else:
        puzzle.moves = lambda state: [(0, after, cost) for after, cost in successors(state)]
    return lambda: puzzle_search.solve(puzzle).cost


def route_to(state: Any, parents: dict[Any, Any]) -> list[Any]:
    route = [state]
    while (state := parents[state]) is not None:
        route.append(state)
    return route[::-1]


def by_hand(problem: Problem) -> Search:
    def bfs(start: Any, successors: Any, is_goal: Any) -> int | None:
        parents, queue = {start: None}, deque([start])
        take, add = queue.popleft, queue.append
        while queue:
            state = take()
            for after in successors(state):
                if after not in parents:
                    parents[after] = state
                    if is_goal(after):
                        return len(route_to(after, parents)) - 1
                    add(after)
        return None

    def astar(start: Any, successors: Any, heuristic: Any, is_goal: Any) -> float | None:
        # Of equal totals the newest goes first, and states are never compared.
        parents, costs, ties = {start: None}, {start: 0}, itertools.count(0, -1)
        heap, push, pop, known, inf = [(0, 0, 0, start)], heapq.heappush, heapq.heappop, costs.get, math.inf
        while heap:
            _, _, cost, state = pop(heap)
            if cost > costs[state]:
                continue
            if is_goal(state):
                route_to(state, parents)
                return cost
            for after, step in successors(state):
                total = cost + step
                if total < known(after, inf):
                    costs[after], parents[after] = total, state
                    push(heap, (total + heuristic(after), next(ties), total, after))
        return None

    if problem.heuristic is None:
        return lambda: bfs(problem.start, problem.successors, problem.is_goal)
    return lambda: astar(problem.start, problem.successors, problem.heuristic, problem.is_goal)


def networkx_alone(problem: Problem) -> Search:
    """Its search on a graph that is ready, so it calls no `successors` at all."""
    import networkx

    graph: networkx.DiGraph[Any] = networkx.DiGraph()
    graph.add_node(problem.start)
    waiting, heuristic = [problem.start], problem.heuristic
    for state in waiting:
        for item in problem.successors(state):
            after, fields = (item, {}) if heuristic is None else (item[0], {"weight": item[1]})
            if after not in graph:
                waiting.append(after)
            graph.add_edge(state, after, **fields)
    goal = next(filter(problem.is_goal, waiting))
    if heuristic is None:
        return lambda: len(networkx.bidirectional_shortest_path(graph, problem.start, goal)) - 1
    return lambda: networkx.astar_path_length(graph, problem.start, goal, lambda state, _: heuristic(state))


def networkx_with_graph(problem: Problem) -> Search:
    import networkx  # noqa: F401

    return lambda: networkx_alone(problem)()


def simpleai(problem: Problem) -> Search:
    from simpleai import search  # type: ignore[import-untyped]

    own, heuristic = search.SearchProblem(problem.start), problem.heuristic
    own.actions, own.is_goal = problem.successors, problem.is_goal
    if heuristic is None:
        own.result = lambda _, action: action
        return lambda: search.breadth_first(own, graph_search=True).cost
    own.result, own.cost, own.heuristic = lambda _, action: action[0], lambda _, action, __: action[1], heuristic
    return lambda: search.astar(own, graph_search=True).cost


SIDES: dict[str, Callable[[Problem], Search]] = {
    "function": function,
    "class": as_class,
    "a loop by hand": by_hand,
    "networkx, with building its graph": networkx_with_graph,
    "networkx, on a ready graph": networkx_alone,
    "simpleai": simpleai,
}
