"""Puzzles and helpers that several tests use."""

import random
import subprocess
import sys
import textwrap
from pathlib import Path

import networkx

ROOT = Path(__file__).resolve().parents[2]
PLANNERS = [
    *("Bfs", "Dijkstra", "AStar", "Greedy", "IdaStar", "Dfs", "BranchAndBound", "Beam", "Bidirectional", "Anytime"),
    *("DiskBfs", "DiskAStar", "Reference", "Auto", "Portfolio([AStar, Greedy])", "Derived(AStar)"),
]


def random_graph(seed, cost=lambda dice: dice.randint(0, 9), nodes=12):
    dice, graph = random.Random(seed), networkx.DiGraph()
    graph.add_nodes_from(range(nodes))
    for _ in range(dice.randint(nodes, 3 * nodes)):
        graph.add_edge(dice.randrange(nodes), dice.randrange(nodes), weight=cost(dice))
    return graph


def least_cost(graph, start, goal, weight="weight"):
    return networkx.shortest_path_length(graph, start, goal, weight) if networkx.has_path(graph, start, goal) else None


def cost_of(graph, states):
    return networkx.path_weight(graph, states, "weight")


class Trip:
    """From the first node of a graph to its last. A move is the edge."""

    start = 0

    def __init__(self, graph):
        self.graph, self.goals = graph, [len(graph) - 1]

    def moves(self, node):
        return [((node, other), other, own["weight"]) for other, own in self.graph[node].items()]

    def predecessors(self, node):
        return [((other, node), other, own["weight"]) for other, own in self.graph.pred[node].items()]

    def is_goal(self, node):
        return node in self.goals


class Plane:
    """An endless space with no goal. `wrap` and `unwrap` decide what a state is made of."""

    def __init__(self, wrap=tuple, unwrap=tuple):
        self.wrap, self.unwrap, self.start = wrap, unwrap, wrap((0, 0))

    def successors(self, state):
        x, y = self.unwrap(state)
        return [self.wrap(own) for own in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))]

    def moves(self, state):
        return enumerate(self.successors(state))

    def is_goal(self, state):
        return False


def in_new_process(code):
    """Give what the code prints."""
    prelude = f"import sys; sys.path.append({str(Path(__file__).parent)!r}); import puzzle_search as ps\n"
    command = [sys.executable, "-c", prelude + textwrap.dedent(code)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert (ended.returncode, ended.stderr) == (0, "")
    return ended.stdout.strip()
