"""Describe a puzzle once, and search it with every engine.

- `bfs`, `dijkstra`, `astar` and their kin take plain functions.
- `solve`, `count`, `check`, `compare` and `graph` take a `Puzzle`: any object with `start`, `moves` and `is_goal`.
- `run` solves the shipped puzzles, such as mazes, road networks and cubes.
"""

from . import _native
from ._errors import Error, Fault, InputError, Stopped
from ._functions import (
    Route,
    astar,
    astar_bag,
    bfs,
    bfs_bidirectional,
    bfs_loop,
    bfs_reach,
    build_path,
    count_paths,
    dfs,
    dfs_reach,
    dijkstra,
    dijkstra_all,
    dijkstra_bidirectional,
    dijkstra_reach,
    idastar,
    iddfs,
    yen,
)
from ._progress import Progress
from ._reports import Bound, Checked, Comparison, Count, Finding, Listing, PartialRoute, Report, StateSpace
from ._tasks import check, compare, count, engines, graph, puzzles, run, solve, state_space
from ._types import Limits, Options, Puzzle, ShippedOptions

__version__: str = _native.VERSION

__all__ = [
    "Bound",
    "Checked",
    "Comparison",
    "Count",
    "Error",
    "Fault",
    "Finding",
    "InputError",
    "Limits",
    "Listing",
    "Options",
    "PartialRoute",
    "Progress",
    "Puzzle",
    "Report",
    "Route",
    "ShippedOptions",
    "StateSpace",
    "Stopped",
    "astar",
    "astar_bag",
    "bfs",
    "bfs_bidirectional",
    "bfs_loop",
    "bfs_reach",
    "build_path",
    "check",
    "compare",
    "count",
    "count_paths",
    "dfs",
    "dfs_reach",
    "dijkstra",
    "dijkstra_all",
    "dijkstra_bidirectional",
    "dijkstra_reach",
    "engines",
    "graph",
    "idastar",
    "iddfs",
    "puzzles",
    "run",
    "solve",
    "state_space",
    "yen",
]
