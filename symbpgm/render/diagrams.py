"""Drawing a graph in the conventions of the textbooks. No meaning rests on colour alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from symbpgm.document.figures import Diagram, DrawnEdge, Frame, Shape, Vertex
from symbpgm.notation.tree import Node
from symbpgm.render import layout
from symbpgm.render.scene import (
    ACCENT,
    FAINT,
    INK,
    PAPER,
    SHADE,
    Box,
    Label,
    Path,
    Pen,
    Scene,
    Spot,
    side_by_side,
    text_width,
)

_PENS = {"": Pen(), "added": Pen(ACCENT, 1.0, (4, 2.5)), "trail": Pen(ACCENT, 2.2)}
_MARGIN = 8.0
_SAMPLES = 48
_BENDS = (0.0, -14.0, 14.0, -24.0, 24.0, -36.0, 36.0, -50.0, 50.0)
Places = Mapping[str, tuple[complex, Spot]]
"""Each node's centre and size. The point (x, y) is the complex number x + iy."""


def draw(diagram: Diagram) -> Scene:
    if diagram.before:
        return side_by_side(draw(diagram.before), draw(replace(diagram, before=None)))
    frame = diagram.frame or Frame(diagram.vertices, diagram.edges)
    found = layout.positions(frame)
    places = {vertex.name: (complex(*found[vertex.name]), layout.size_of(vertex)) for vertex in diagram.vertices}
    routes = [_route(edge, diagram, places) for edge in diagram.edges]
    corners = [centre + side * complex(*size) / 2 for centre, size in places.values() for side in (1, -1)]
    boxes = [_around([places[name] for name in names], label) for label, names in diagram.plates]
    points = corners + [corner for box in boxes for corner in box] + [point for route in routes for point in route]
    origin = complex(min(p.real for p in points) - _MARGIN, min(p.imag for p in points) - _MARGIN)
    width = max(p.real for p in points) - origin.real + _MARGIN
    height = max(p.imag for p in points) - origin.imag + _MARGIN
    scene = Scene(width, height)
    for (label, _), (low, high) in zip(diagram.plates, boxes, strict=True):
        scene.add(Box(_xy((low + high) / 2 - origin), _xy(high - low), 3, Pen(width=0.6)))
        scene.add(Label(_xy(high - origin - (4 + 8j)), label, "end", 9.5))
    for edge, route in zip(diagram.edges, routes, strict=True):
        scene.add(*_edge(edge, [point - origin for point in route]))
    for vertex in diagram.vertices:
        centre, size = places[vertex.name]
        scene.add(*_vertex(vertex, centre - origin, size))
    return scene


def _around(nodes: Sequence[tuple[complex, Spot]], label: Node) -> tuple[complex, complex]:
    """Two corners of a plate, which has room on the right for its label."""
    corners = [centre + side * complex(*size) / 2 for centre, size in nodes for side in (1, -1)]
    low = complex(min(each.real for each in corners), min(each.imag for each in corners))
    high = complex(max(each.real for each in corners), max(each.imag for each in corners))
    return low - (8 + 8j), high + complex(6 + text_width(label, 9.5), 10)


def _xy(point: complex) -> Spot:
    return point.real, point.imag


def _inside(point: complex, centre: complex, size: Spot, margin: float, shape: Shape = "variable") -> bool:
    offset = point - centre
    width, height = size
    if shape == "utility":
        return abs(offset.real) / (width / 2 + margin) + abs(offset.imag) / (height / 2 + margin) < 1
    if shape == "factor":
        return abs(offset.real) < width / 2 + margin and abs(offset.imag) < height / 2 + margin
    # A pill is all the points within half its height of a level segment.
    past_the_segment = max(0, abs(offset.real) - (width - height) / 2)
    return abs(complex(past_the_segment, offset.imag)) < height / 2 + margin


def _route(edge: DrawnEdge, diagram: Diagram, places: Places) -> list[complex]:
    """A straight line, or the gentlest arc that passes through no other node."""
    start, end = places[edge.tail][0], places[edge.head][0]
    reach = abs(end - start) or 1
    near = [
        (centre, size)
        for name, (centre, size) in places.items()
        if name not in (edge.tail, edge.head) and abs(centre - (start + end) / 2) < reach + size[0]
    ]
    two_way = edge.directed and any((other.head, other.tail) == (edge.tail, edge.head) for other in diagram.edges)

    def at(t: float, bend: float) -> complex:
        return start + (end - start) * (t + 4j * bend / reach * t * (1 - t))

    def crossings(bend: float) -> int:
        return sum(any(_inside(at(i / _SAMPLES, bend), *place, 4) for i in range(_SAMPLES)) for place in near)

    if two_way:
        bend = 8.0
    elif crossings(0) == 0:
        bend = 0.0
    else:
        bend = min(_BENDS, key=crossings)

    def border(name: str, inner: float, outer: float) -> float:
        """Where the arc leaves the node, by bisection."""
        shape = next(vertex.shape for vertex in diagram.vertices if vertex.name == name)
        for _ in range(16):
            middle = (inner + outer) / 2
            if _inside(at(middle, bend), *places[name], 0.4, shape):
                inner = middle
            else:
                outer = middle
        return outer

    leaves = border(edge.tail, inner=0.0, outer=1.0)
    arrives = border(edge.head, inner=1.0, outer=0.0)
    pieces = 16 if bend else 1
    return [at(leaves + (arrives - leaves) * i / pieces, bend) for i in range(pieces + 1)]


def _edge(edge: DrawnEdge, route: list[complex]) -> Iterator[Path | Box | Label]:
    pen = _PENS[edge.stroke]
    tip = route[-1]
    middle = (route[len(route) // 2] + route[(len(route) - 1) // 2]) / 2
    if edge.directed:
        along = (tip - route[-2]) / (abs(tip - route[-2]) or 1) * (5.5 + 1.5 * pen.width)
        arrowhead = (tip, tip - along * (1 + 0.38j), tip - along * (1 - 0.38j))
        yield Path(tuple(map(_xy, arrowhead)), pen=None, fill=pen.colour)
        route = [route[0], *(point for point in route[1:] if abs(point - tip) > abs(along)), tip - 0.8 * along]
    yield Path(tuple(map(_xy, route)), pen)
    if edge.label:
        yield Box(_xy(middle), (text_width(edge.label, 9.5) + 8, 16), pen=Pen(width=0.5))
        yield Label(_xy(middle), edge.label, size=9.5)


def _vertex(vertex: Vertex, centre: complex, size: Spot) -> Iterator[Path | Box | Label]:
    gone = "gone" in vertex.marks
    if gone:
        pen = Pen(FAINT, 0.7, (1, 2))
    elif "asked" in vertex.marks:
        pen = Pen(width=1.8)
    else:
        pen = Pen(width=0.8, dash=(3, 2) if "hidden" in vertex.marks else ())
    radius = 0 if vertex.shape == "factor" else size[1] / 2
    fill = SHADE if "observed" in vertex.marks else PAPER
    if vertex.shape == "utility":
        corners = (size[0] / 2, 1j * size[1] / 2, -size[0] / 2, -1j * size[1] / 2, size[0] / 2)
        yield Path(tuple(_xy(centre + corner) for corner in corners), pen, fill)
    else:
        yield Box(_xy(centre), size, radius, pen, fill)
    yield Label(_xy(centre), vertex.label, colour=FAINT if gone else INK)
    if "blocker" in vertex.marks:
        corner = centre + complex(size[0] / 2 - 1, 1 - size[1] / 2)
        yield Box(_xy(corner), (12, 12), 6, replace(_PENS["trail"], width=0.8))
        yield from (Path((_xy(corner - arm), _xy(corner + arm)), Pen(ACCENT, 1.4)) for arm in (2.8 + 2.8j, 2.8 - 2.8j))
