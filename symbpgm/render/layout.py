"""Where the nodes of a graph go: where the model puts them, in rows if it has arrows, and otherwise on springs."""

import functools
import itertools
import math
from collections.abc import Mapping

from symbpgm.document.figures import Frame, Vertex
from symbpgm.render.layers import layered
from symbpgm.render.scene import Spot, text_width
from symbpgm.render.springs import sprung
from symbpgm.support.errors import LimitError

NODE = 26.0
_GAP = 28.0
MOST_LAID_OUT = 2_000


def size_of(vertex: Vertex) -> Spot:
    wide = text_width(vertex.label)
    if vertex.shape == "factor":
        return max(NODE - 4, wide + 10), NODE - 4
    if vertex.shape == "utility":
        return max(NODE + 10, 1.5 * wide + 14), NODE + 8
    return (NODE if wide <= NODE - 5 else wide + 16), NODE


def positions(frame: Frame) -> Mapping[str, Spot]:
    if all(vertex.name in frame.positions for vertex in frame.vertices):
        return _spread(frame, {name: (float(x), -float(y)) for name, (x, y) in frame.positions.items()})
    return _laid_out(frame)


@functools.lru_cache(maxsize=256)
def _laid_out(frame: Frame) -> Mapping[str, Spot]:
    if len(frame.vertices) > MOST_LAID_OUT:
        raise LimitError(f"a picture has at most {MOST_LAID_OUT:,} nodes. Write this graph as .dot instead.")
    number = {vertex.name: index for index, vertex in enumerate(frame.vertices)}
    pairs = [(number[edge.tail], number[edge.head]) for edge in frame.edges]
    if any(edge.directed for edge in frame.edges):
        widths = [size_of(vertex)[0] for vertex in frame.vertices]
        return dict(zip(number, layered(widths, pairs), strict=True))
    places = dict(zip(number, sprung(len(number), pairs), strict=True))
    return _spread(frame, _levelled(frame, places))


def _levelled(frame: Frame, places: Mapping[str, Spot]) -> dict[str, Spot]:
    """Turned to lie as flat as it can, with the first node on the left."""
    points = {name: complex(*place) for name, place in places.items()}
    directions = (points[edge.head] - points[edge.tail] for edge in frame.edges)
    # Each turn but the first makes one edge level.
    turns = [1 + 0j] + [abs(direction) / direction for direction in directions if direction]

    def height(turn: complex) -> int:
        heights = [(point * turn).imag for point in points.values()]
        return round((max(heights) - min(heights)) * 24)

    turn = min(turns, key=height)
    offset = (points[frame.vertices[0].name] - sum(points.values()) / len(points)) * turn
    across = -1 if offset.real > 0.02 else 1
    down = -1 if offset.imag > 0.02 else 1
    return {name: ((point * turn).real * across, (point * turn).imag * down) for name, point in points.items()}


def _spread(frame: Frame, places: Mapping[str, Spot]) -> dict[str, Spot]:
    """Scaled until every two nodes have room between them, and every edge has room for its label."""
    labels = {frozenset((edge.tail, edge.head)): text_width(edge.label) + 12 for edge in frame.edges if edge.label}
    sizes = {vertex.name: size_of(vertex)[0] for vertex in frame.vertices}
    scales = []
    for a, b in itertools.combinations(frame.vertices, 2):
        dx, dy = (abs(p - q) for p, q in zip(places[a.name], places[b.name], strict=True))
        label = labels.get(frozenset((a.name, b.name)), 0)
        wide = (sizes[a.name] + sizes[b.name]) / 2 + _GAP + label
        high = NODE + _GAP
        if label:
            high += 12
        if dx or dy:
            scales.append(1 / math.hypot(dx / wide, dy / high))
    scale = max(scales, default=1.0)
    return {name: (x * scale, y * scale) for name, (x, y) in places.items()}
