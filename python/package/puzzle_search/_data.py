"""Writes Python's own data as the text that a shipped puzzle reads."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

from ._errors import InputError
from ._support import plain_number

Options = dict[str, Any]


class Converted:
    """An input, the user's own objects by the names of moves, and the text of any queries."""

    def __init__(self, text: str, labels: Mapping[str, object] | None = None, queries: str | None = None) -> None:
        self.text, self.labels, self.queries = text, labels or {}, queries


def convert(kind: str, data: Any, options: Options) -> Converted:
    """Write the data of this kind of puzzle, and take out the options that the text now holds."""
    if kind not in _WRITERS:
        raise InputError(f"`data` needs the name of one of these puzzles: {', '.join(_WRITERS)}")
    if isinstance(data, str | bytes | os.PathLike):
        raise TypeError("`data` is for lists and arrays; give text as `text`, and a file as `input`")
    return _WRITERS[kind](data, options)


def _listed(data: Any) -> list[Any]:
    if isinstance(data, Mapping) or not isinstance(data, Iterable):
        raise InputError(f"data: expected a list or an array, not {data!r:.60}")
    if hasattr(data, "__array__"):
        # Iterating a data frame would give its headings.
        data = data.__array__().tolist()
    return list(data)


def _rows(data: Any) -> list[Any]:
    rows = [row if isinstance(row, str) else _listed(row) for row in _listed(data)]
    if not rows or not rows[0]:
        raise InputError("data: there are no squares")
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"data: row {number} has {len(row)} squares, but row 0 has {len(rows[0])}")
    return rows


def _drawn(rows: Sequence[Any]) -> str | None:
    """Join rows of characters. Give `None` if they hold anything else."""
    is_drawn = all(isinstance(row, str) or all(isinstance(own, str) and len(own) == 1 for own in row) for row in rows)
    return "".join("".join(row) + "\n" for row in rows) if is_drawn else None


def _blocks(data: Any, options: Options, block: str) -> tuple[str, int, int]:
    """Give a grid as text, with its height and width."""
    if getattr(data, "ndim", 0) == 2 and hasattr(data, "dtype") and data.dtype.kind in "biuf" and data.size:
        # A large array would take longer to list than to search.
        array, wall = data.__array__(), _wall(options)
        (height, width), are_walls = array.shape, array == wall
        others = array[~are_walls]
        _refuse_terrain([others.min().item(), others.max().item()] if others.size else [], wall)
        squares = are_walls.tobytes().translate(bytes.maketrans(b"\0\1", b"." + block.encode())).decode()
        return "".join(squares[at : at + width] + "\n" for at in range(0, len(squares), width)), height, width
    rows = _rows(data)
    text = _drawn(rows) if block == "#" or "wall" not in options else None
    if text is None:
        wall = _wall(options)
        _refuse_terrain([own for own in set().union(*rows) if own != wall], wall)
        text = "".join("".join([block if own == wall else "." for own in row]) + "\n" for row in rows)
    return text, len(rows), len(rows[0])


def _wall(options: Options) -> Any:
    if "wall" not in options:
        raise InputError("data: say which value is a wall, as in wall=1 or wall=True")
    return options.pop("wall")


def _refuse_terrain(free: Sequence[object], wall: object) -> None:
    if any(value != free[0] for value in free):
        raise InputError(
            f"data: beside the wall {wall!r} it holds {free[0]!r} and {free[-1]!r}, but free squares are all alike; "
            "give `grid == wall` with wall=True, or search weighted squares with `astar`"
        )


def _maze(data: Any, options: Options) -> Converted:
    return Converted(_blocks(data, options, "#")[0])


def _grid(data: Any, options: Options) -> Converted:
    text, height, width = _blocks(data, options, "@")
    return Converted(f"type octile\nheight {height}\nwidth {width}\nmap\n{text}")


def _seals(data: Any, _: Options) -> Converted:
    text = _drawn(_rows(data))
    if text is None:
        raise InputError("data: each square must be one character")
    return Converted(text)


def _whole_numbers(values: Iterable[Any]) -> str:
    def whole(value: Any) -> str:
        number = plain_number(value) if hasattr(value, "__float__") else None
        if not isinstance(number, int | float) or number % 1 != 0 or number < 0:
            raise InputError(f"data: expected a whole number from 0 up, not {value!r:.60}")
        return str(int(number))

    return " ".join(map(whole, values))


def _boards(data: Any, _: Options) -> Converted:
    """Write a board in one row, a board of rows, or a list of those with rows."""
    items = _listed(data)
    if not items or not isinstance(items[0], Iterable):
        return Converted(_whole_numbers(items) + "\n")
    boards = [items] if not any(isinstance(own, Iterable) for own in items[0]) else items
    tables = [_rows(board) for board in boards]
    # A size keeps the rows from being read as a board each.
    lines = [[f"{len(rows)}x{len(rows[0])}", *map(_whole_numbers, rows)] for rows in tables]
    return Converted("\n\n".join("\n".join(own) for own in lines) + "\n")


def _connect_four(data: Any, options: Options) -> Converted:
    items = _listed(data)
    if items and isinstance(items[0], Iterable):
        return _seals(items, options)
    return Converted(f"[{_whole_numbers(items).replace(' ', ', ')}]\n" if items else "\n")


def _names(labels: Iterable[Hashable], prefix: str, is_fit: Callable[[str], bool]) -> dict[Hashable, str]:
    """Name each label by its own text if all are fit for that, and otherwise by a number."""
    names = {label: str(label) for label in dict.fromkeys(labels)}
    if len(set(names.values())) == len(names) and all(name.isascii() and is_fit(name) for name in names.values()):
        return names
    return {label: f"{prefix}{number}" for number, label in enumerate(names)}


def _is_fit_for_node(name: str) -> bool:
    return all(word.isalnum() for word in name.split(" ")) and name.lower() not in ("from", "to", "cost")


def _graph(data: Any, options: Options) -> Converted:
    if hasattr(data, "is_directed"):
        options.setdefault("directed", data.is_directed())
        # A loop keeps a node that has no edge.
        edges = [*data.edges(data="weight", default=1), *((node, node, 0) for node in data if not data.degree(node))]
    else:
        edges = [own if type(own) is tuple else _listed(own) for own in _listed(data)]
    widths = set(map(len, edges))
    if widths not in ({2}, {3}):
        raise InputError("data: the edges must all be (from, to), or all be (from, to, cost)")
    nodes = (node for edge in edges for node in (edge[0], edge[1]))
    names = _names(nodes, "n", _is_fit_for_node)

    def name_of(node: Hashable) -> str:
        if node not in names:
            raise InputError(f"no edge has the node {node!r:.60}")
        return names[node]

    for end in options.keys() & {"start", "goal"}:
        options[end] = name_of(options[end])
    queries = None
    if not isinstance(options.get("queries", ""), str | os.PathLike):
        pairs = options.pop("queries")
        queries = "from,to\n" + "".join(f"{name_of(start)},{name_of(goal)}\n" for start, goal in pairs)
    options.update(exact_names=True, decimal=".")
    costs = _costs([edge[2] for edge in edges]) if widths == {3} else [1] * len(edges)
    lines = [f"{names[edge[0]]},{names[edge[1]]},{cost}\n" for edge, cost in zip(edges, costs, strict=True)]
    return Converted("from,to,cost\n" + "".join(lines), {name: node for node, name in names.items()}, queries)


def _costs(costs: list[Any]) -> list[Any]:
    costs = [own if type(own) in (int, float) else plain_number(own) for own in costs]
    kinds = set(map(type, costs))
    if tuple in kinds or (kinds == {int, float} and any(type(own) is int and own > 2**53 for own in costs)):
        raise InputError("data: Graph would round these costs; scale them to integers, or call `dijkstra`")
    return costs


def _permutation(data: Any, options: Options) -> Converted:
    moves = dict(data) if isinstance(data, Mapping) else dict(enumerate(_listed(data)))
    moves = {label: _listed(move) for label, move in moves.items()}
    if not moves:
        raise InputError("data: there are no moves")
    names = _names(moves, "m", lambda name: name[:1].isalpha() and name.rstrip("'").isalnum())
    goal = _listed(options.pop("goal", range(len(next(iter(moves.values()))))))
    starts = [_listed(options.pop("start"))] if "start" in options else []
    pieces = _names([*goal, *(own for start in starts for own in start)], "p", str.isalnum)
    pieces.update({wildcard: wildcard for wildcard in "?*" if wildcard in pieces})
    lines = [f"goal: {' '.join(pieces[own] for own in goal)}"]
    lines += [f"move {names[label]}: {_whole_numbers(move)}" for label, move in moves.items()]
    lines += [f"start: {' '.join(pieces[own] for own in start)}" for start in starts]
    scrambles = options.pop("scrambles", ())
    lines += [
        f"scramble: {' '.join(own.split())}" for own in ([scrambles] if isinstance(scrambles, str) else scrambles)
    ]
    return Converted("\n".join(lines) + "\n", {name: label for label, name in names.items()})


_WRITERS = {
    "maze": _maze,
    "grid": _grid,
    "graph": _graph,
    "permutation": _permutation,
    "tiles": _boards,
    "game2048": _boards,
    "seals": _seals,
    "connectfour": _connect_four,
}
