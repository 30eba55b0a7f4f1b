"""Races the installed package, and prints the rows of a table. It needs Linux, networkx and simpleai, and
the command from `cargo build --release`.

python python/benches/race.py [WORD]    only the races with this word in their name
"""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from problems import PROBLEMS
from sides import SIDES

ROOT = Path(__file__).resolve().parents[2]
COMMAND = ROOT / "target/release/solve"
RUNS = 5
SMALL = ("BFS, maze of 60x60", "A*, hills of 60x60")
FINITE = ("BFS, 8-puzzle", "A*, hills of 800x800")


def peak_bytes() -> int:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024


def be_side(name: str, side: str) -> None:
    """Print the cost, the CPU time of a search, and how far the process's peak rose."""
    make, repeats = PROBLEMS[name]
    search, repeats = SIDES[side](make()), 1 if side == "simpleai" else repeats
    before, began = peak_bytes(), time.process_time()
    costs = [search() for _ in range(repeats)]
    print(json.dumps([costs[0], (time.process_time() - began) / repeats, peak_bytes() - before]))


def python(*arguments: str) -> Any:
    return json.loads(subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.PIPE).stdout)


def shown(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1e3:.3g} ms"


def race(name: str, ours: str, peer: str) -> str:
    runs = [[python(__file__, "--side", name, side) for side in (ours, peer)] for _ in range(RUNS)]
    first, second = (min(own, key=lambda run: run[1]) for own in zip(*runs, strict=True))
    assert math.isclose(first[0], second[0]), (name, first, second)
    figures = [
        shown(run[1]) + (f", {run[2] / 1e6:.0f} MB" if PROBLEMS[name][1] == 1 else "") for run in (first, second)
    ]
    return f"{figures[0]} | {figures[1]} | {second[1] / first[1]:.2f}x"


def configs(folder: Path) -> Iterator[tuple[str, str]]:
    """Inputs for the shipped puzzles: long searches, a large input, and very many short answers."""
    dice, side = random.Random(1), 512
    rows = ["".join("@" if dice.random() < 0.2 else "." for _ in range(side)) for _ in range(side)]
    (folder / "a.map").write_text(f"type octile\nheight {side}\nwidth {side}\nmap\n" + "\n".join(rows))
    free = [(x, y) for y in range(side) for x in range(side) if rows[y][x] == "."]
    trips = [(*dice.choice(free), *dice.choice(free)) for _ in range(2000)]
    lines = ["\t".join(map(str, (0, "a.map", side, side, *trip, 0))) for trip in trips]
    (folder / "a.scen").write_text("version 1\n" + "\n".join(lines))
    squares = [["#" if dice.random() < 0.3 and abs(r - c) > 1 else "." for c in range(3000)] for r in range(3000)]
    squares[0][0], squares[-1][-1] = "S", "G"
    (folder / "maze.txt").write_text("\n".join(map("".join, squares)))
    data = ROOT / "benches/data"
    yield "Seals, a deep floe", f'(puzzle: Seals, input: "{data}/deep-1.txt", engine: Auto)'
    yield "Tiles, three of Korf's", f'(puzzle: Tiles(goal: BlankFirst), input: "{data}/korf.txt")'
    yield "Maze of 3000x3000", f'(puzzle: Maze, input: "{folder}/maze.txt")'
    yield "Grid, 2,000 queries", f'(puzzle: Grid, input: "{folder}/a.scen")'
    yield "ConnectFour, the empty 6x6", "(puzzle: ConnectFour(cols: 6))"


def race_command(config: str, folder: Path) -> str:
    """Both in wall time. Ours is a call in a new interpreter, and the command prints JSON to a pipe."""
    (folder / "run.ron").write_text(config)
    call = "import puzzle_search, sys, time; began = time.perf_counter(); puzzle_search.run(config=sys.argv[1]); "
    ours = theirs = math.inf
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
            ours = min(ours, python("-c", call + "print(time.perf_counter() - began)", str(folder / "run.ron")))
        with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
            began, arguments = time.perf_counter(), [str(COMMAND), "--config", str(folder / "run.ron"), "--json"]
            ended = subprocess.run(arguments, stdin=subprocess.DEVNULL, capture_output=True)
            theirs = min(theirs, time.perf_counter() - began)
            assert ended.returncode in (0, 1), ended.stderr
    return f"{shown(ours)} | {shown(theirs)} | {theirs / ours:.2f}x"


def main(word: str) -> None:
    races = [(name, "function", "a loop by hand") for name in PROBLEMS]
    races += [(name, "class", "a loop by hand") for name in PROBLEMS if name in FINITE + SMALL]
    races += [(name, "function", peer) for name in FINITE for peer in SIDES if "networkx" in peer]
    races += [(name, "function", "simpleai") for name in SMALL]
    print("| race | first | second | speed |\n| --- | --- | --- | --- |")
    for name, ours, peer in races:
        if word in (title := f"{name}{' as a class' if ours == 'class' else ''}, against {peer}"):
            print(f"| {title} | {race(name, ours, peer)} |", flush=True)
    if word in "against the command":
        with tempfile.TemporaryDirectory() as folder:
            for name, config in configs(Path(folder)):
                print(f"| {name}, against the command | {race_command(config, Path(folder))} |", flush=True)
    if word in "import":
        timed = "import time; began = time.perf_counter(); import puzzle_search; print(time.perf_counter() - began)"
        print(f"| `import puzzle_search` | {shown(min(python('-c', timed) for _ in range(RUNS)))} | | |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--side"]:
        be_side(*sys.argv[2:])
    else:
        main(" ".join(sys.argv[1:]))
