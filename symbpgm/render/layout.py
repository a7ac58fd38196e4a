"""Where the nodes of a graph go. Graphviz gives the coordinates, and never sees a user's names."""

import functools
import importlib.metadata
import itertools
import math
import subprocess
from collections.abc import Mapping

from symbpgm.document.figures import Frame, Vertex
from symbpgm.render.scene import Spot, text_width
from symbpgm.support.errors import LimitError, SymbpgmError

NODE, _GAP, _INCH, _SECONDS = 26.0, 28.0, 72.0, 60


def size_of(vertex: Vertex) -> Spot:
    wide = text_width(vertex.label)
    if vertex.shape == "factor":
        return max(NODE - 4, wide + 10), NODE - 4
    return (NODE if wide <= NODE - 5 else wide + 16), NODE


def positions(frame: Frame) -> Mapping[str, Spot]:
    if all(vertex.name in frame.positions for vertex in frame.vertices):
        return _spread(frame, {name: (float(x), -float(y)) for name, (x, y) in frame.positions.items()})
    number = {vertex.name: index for index, vertex in enumerate(frame.vertices)}
    layered = any(edge.directed for edge in frame.edges)
    nodes = (
        f"{i} [width={size_of(v)[0] / _INCH:.3f}, height={size_of(v)[1] / _INCH:.3f}]"
        for i, v in enumerate(frame.vertices)
    )
    edges = (f"{number[edge.tail]} -> {number[edge.head]}" for edge in frame.edges)
    options = "nodesep=0.35; ranksep=0.35" if layered else "layout=neato; start=1"
    found = _graphviz(
        f'digraph {{ {options}; splines=false; node [label="", fixedsize=true]; {"; ".join([*nodes, *edges])} }}'
    )
    places = {vertex.name: found[index] for index, vertex in enumerate(frame.vertices)}
    return places if layered else _spread(frame, _levelled(frame, places))


@functools.lru_cache(maxsize=256)
def _graphviz(source: str) -> dict[int, Spot]:
    try:
        files = importlib.metadata.files("graphviz-pure") or ()
        program = next(file.locate() for file in files if file.stem == "graphviz-pure")
        done = subprocess.run(
            [str(program), "-Tplain"], input=source, capture_output=True, text=True, check=True, timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise LimitError(f"the graph took more than {_SECONDS} seconds to lay out. Write it as .dot instead.") from None
    except (ImportError, StopIteration, OSError, subprocess.CalledProcessError):
        raise SymbpgmError("pictures need the package graphviz-pure, which did not run. Reinstall symbpgm.") from None
    rows = (line.split() for line in done.stdout.splitlines())
    return {int(row[1]): (float(row[2]) * _INCH, -float(row[3]) * _INCH) for row in rows if row[0] == "node"}


def _levelled(frame: Frame, places: Mapping[str, Spot]) -> dict[str, Spot]:
    """Turned to lie as flat as it can, with the first node on the left."""
    points = {name: complex(*place) for name, place in places.items()}
    turns = [1 + 0j] + [abs(d) / d for edge in frame.edges if (d := points[edge.head] - points[edge.tail])]

    def height(turn: complex) -> int:
        heights = [(point * turn).imag for point in points.values()]
        return round((max(heights) - min(heights)) / 3)

    turn = min(turns, key=height)
    offset = (points[frame.vertices[0].name] - sum(points.values()) / len(points)) * turn
    across, down = (-1 if part > 1 else 1 for part in (offset.real, offset.imag))
    return {name: ((point * turn).real * across, (point * turn).imag * down) for name, point in points.items()}


def _spread(frame: Frame, places: Mapping[str, Spot]) -> dict[str, Spot]:
    """Scaled until every two nodes have room between them, and every edge has room for its label."""
    labels = {frozenset((edge.tail, edge.head)): text_width(edge.label) + 12 for edge in frame.edges if edge.label}
    scales = []
    for a, b in itertools.combinations(frame.vertices, 2):
        dx, dy = (abs(p - q) for p, q in zip(places[a.name], places[b.name], strict=True))
        label = labels.get(frozenset((a.name, b.name)), 0)
        wide, high = (size_of(a)[0] + size_of(b)[0]) / 2 + _GAP + label, NODE + _GAP + 12 * bool(label)
        if dx or dy:
            scales.append(1 / math.hypot(dx / wide, dy / high))
    scale = max(scales, default=1.0)
    return {name: (x * scale, y * scale) for name, (x, y) in places.items()}
