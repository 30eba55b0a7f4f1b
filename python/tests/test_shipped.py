"""The shipped puzzles, and the command."""

import json
import pickle
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import networkx
import numpy
import puzzle_search as ps
import pytest
from models import ROOT, in_new_process, least_cost, random_graph

COMMAND = Path(sys.executable).with_name("solve")


@pytest.mark.parametrize("name", ["seals", "maze", "tiles", "grid", "graph", "cube", "pancakes", "connect-four"])
def test_a_report_has_the_fields_of_the_commands_json(name, tmp_path):
    config = ROOT / f"configs/{name}.ron"
    ended = subprocess.run([COMMAND, "--config", config, "--json", "--svg", tmp_path / "a.svg"], capture_output=True)
    lines, reports = list(map(json.loads, ended.stdout.splitlines())), ps.run(config=config)
    assert ended.returncode == 0 and len(lines) == len(reports) > 0
    for line, report in zip(lines, reports, strict=True):
        assert line.keys() <= vars(report).keys()
        assert all(getattr(report, own) == line.get(own) for own in ("status", "cost", "proof", "outcome", "instance"))
    copy = pickle.loads(pickle.dumps(reports[0]))
    assert copy == reports[0] and copy.svg().startswith("<svg")
    if len(lines) == 1 and lines[0]["moves"] == copy.moves:
        assert copy.svg() == (tmp_path / "a.svg").read_text()


def test_the_command_starts_itself_again_and_has_its_exit_status(tmp_path):
    (tmp_path / "puzzle_search.py").write_text("raise SystemExit('a module of the current folder')")
    arguments = [COMMAND, "compare", "--puzzle", "Maze", "--engine", "Bfs", "--engine", "AStar", "--json"]
    ended = subprocess.run(arguments, input=b"S.G", capture_output=True, cwd=tmp_path)
    assert [json.loads(line)["cost"] for line in ended.stdout.splitlines()] == [2, 2]
    assert subprocess.run([COMMAND, "--puzzle", "Maze"], input=b"S#G", capture_output=True).returncode == 1
    assert b"Usage: solve" in subprocess.run([COMMAND, "--help"], capture_output=True).stdout


@pytest.mark.parametrize(
    "form", [lambda own: own, lambda own: own.astype(float), numpy.asfortranarray, numpy.ndarray.tolist]
)
def test_a_grid_is_searched_as_networkx_would(form):
    for seed in range(60):
        dice = numpy.random.default_rng(seed)
        rows, cols = dice.integers(1, 9), dice.integers(2, 9)
        walls = dice.random((rows, cols)) < dice.choice([0, 0.2, 0.5])
        walls[0, 0] = walls[-1, -1] = False
        graph = networkx.grid_2d_graph(rows, cols)
        graph.remove_nodes_from(map(tuple, numpy.argwhere(walls)))
        [report] = ps.run("Maze", data=form(walls), wall=True, start=(0, 0), goal=numpy.array([rows - 1, cols - 1]))
        assert report.cost == least_cost(graph, (0, 0), (rows - 1, cols - 1))
        [eight_ways] = ps.run("Grid", data=form(~walls), wall=0, start=[0, 0], goal=(cols - 1, rows - 1))
        assert eight_ways.status == report.status and (eight_ways.cost or 0) <= (report.cost or 0)


@pytest.mark.parametrize(
    "label",
    [int, str, lambda node: (node, 'a,"b\n'), lambda node: ["from", "to", "007", "7", "cost", "c", "p", "a"][node]],
)
@pytest.mark.parametrize(
    "cost", [lambda dice: dice.randint(0, 2**55), lambda dice: dice.choice([1e-7, 1.2, 1.234, 3, 1e22])]
)
def test_edges_are_searched_as_networkx_would(label, cost):
    for seed in range(20):
        graph = networkx.relabel_nodes(random_graph(seed, cost, 8), label)
        graph = graph if seed % 2 else graph.to_undirected()
        queries = [(label(0), label(node)) for node in range(8)]
        for (start, goal), report in zip(queries, ps.run("Graph", data=graph, queries=queries), strict=True):
            least = least_cost(graph, start, goal)
            assert report.cost == (least if type(least) is not float else pytest.approx(least, rel=1e-12))
            assert least is None or (networkx.is_path(graph, [start, *report.moves]) and report.svg())


def test_permutations_sort_what_they_are_given():
    flips = [[*range(size - 1, -1, -1), *range(size, 6)] for size in range(2, 7)]
    for seed, goal in enumerate([list(range(6)), list("aabbcc"), ["x y", "", None, 1, "1", "+"]] * 3):
        start = random.Random(seed).sample(goal, 6)
        [report] = ps.run("Permutation", data=numpy.array(flips), start=start, goal=goal)
        shortest = ps.bfs(tuple(start), lambda row: [tuple(row[at] for at in own) for own in flips], tuple(goal).__eq__)
        for move in report.moves:
            start = [start[at] for at in flips[move]]
        assert (start, report.cost) == (goal, shortest.cost)


def test_boards_are_read_from_lists():
    board = [[1, 2, 3], [4, 0, 6], [7, 5, 8]]
    for data in (board, numpy.array(board), numpy.ravel(board)):
        assert ps.run("Tiles", data=data, heuristic="Manhattan")[0].moves == ["D", "R"]
    assert [own.cost for own in ps.run("Tiles", data=[board, [[1, 2], [0, 3]]])] == [2, 1]
    assert ps.run("Tiles", data=board, goal=board)[0].cost == 0
    assert ps.run("Tiles", data=[[1, 0], [2, 3]], goal="BlankFirst")[0].moves == ["L"]
    assert ps.run("ConnectFour", data=[4, 4, 5, 5, 6, 6])[0].plies == 1
    assert ps.run("Seals", data=[".D#*a."])[0].moves == ["D,R"]
    assert ps.run("Maze", data=["SX", " G"], wall="X")[0].moves == ["v", ">"]
    games = ps.run("Game2048", data=[[2, 2], [0, 0]], games=3, seed=5)
    assert [(own.status, own.seed) for own in games] == [("played", 5), ("played", 6), ("played", 7)]
    assert "start" in games[2].drawing()


@pytest.mark.parametrize(
    ("puzzle", "options", "message"),
    [
        ("Maze", {}, "needs an input"),
        ("Maze", {"input": "no such file"}, "no such file"),
        ("Maze", {"data": [[0, 1]], "start": (0, 0), "goal": (0, 0)}, "which value is a wall"),
        ("Maze", {"data": numpy.array([[0, 1, 2]]), "wall": 1}, "free squares are all alike"),
        ("Maze", {"data": numpy.array([[0, 1, numpy.nan]]), "wall": 1}, "free squares are all alike"),
        ("Maze", {"data": [[0, 1], [0]], "wall": 1}, "row 1 has 1"),
        ("Graph", {"data": [(1, 2)], "start": 1, "goal": 2}, "directed"),
        ("Graph", {"data": [(1, 2), (2, 3, 4)]}, "must all be"),
        ("Graph", {"data": [(1, 2)], "start": 1, "goal": 3}, "no edge has the node 3"),
        ("Graph", {"data": [(1, 2, Fraction(1, 3))], "start": 1, "goal": 2}, "would round"),
        ("Tiles", {"data": [[1, 2], [3, 0.5]]}, "whole number"),
        ("Permutation", {"data": [[0, 0]]}, "twice"),
        ("Mase", {"text": "SG"}, "did you mean `Maze`"),
    ],
)
def test_bad_input_is_explained(puzzle, options, message):
    with pytest.raises(ps.InputError, match=message):
        ps.run(puzzle, **options)


def test_a_bad_instance_does_not_lose_the_others(tmp_path):
    (tmp_path / "a.txt").write_text("S.G")
    (tmp_path / "b.txt").write_text("S..")
    (tmp_path / "c.txt").write_text("S..G")
    with pytest.raises(ps.InputError, match=r"b\.txt") as caught:
        ps.run("Maze", input=tmp_path / "*.txt")
    first, last = caught.value.results
    assert (first.cost, last.cost, last.drawing().strip()) == (2, 3, "S>>G")
    (tmp_path / "a.txt").write_text("S#G")
    assert first._repr_svg_() is None


def test_the_other_tasks_take_a_name():
    assert ps.count("Tiles", data=[[1, 2], [3, 0]])[0].states == 12
    assert ps.count("Maze", text="S..\n..G", routes=True)[0].routes == 3
    assert ps.check("Maze", text="S.G")[0].is_sound
    assert [own.cost for own in ps.compare("Maze", ["Bfs", "AStar"], text="S.G").reports] == [2, 2]


def test_other_threads_run_during_a_search_and_a_fork_can_search():
    code = f"""
        import os, threading
        calls, is_over = [], threading.Event()
        def tick():
            while not is_over.wait(0.001):
                calls.append(0)
        threading.Thread(target=tick).start()
        search = lambda: ps.run("ConnectFour", time=0.5)[0].reason
        print(search(), len(calls) > 20, flush=True)
        is_over.set()
        import warnings; warnings.simplefilter("ignore")
        if not os.fork():
            os._exit(search() != "time" or ps.run(config={str(ROOT / "configs/cube.ron")!r})[0].status != "solved")
        print(os.wait()[1])
    """
    assert in_new_process(code).split() == ["time", "True", "0"]
