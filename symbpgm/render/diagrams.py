"""Drawing a graph in the conventions of the textbooks. No meaning rests on colour alone."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from symbpgm.document.figures import Diagram, DrawnEdge, Frame, Vertex
from symbpgm.render import layout
from symbpgm.render.scene import ACCENT, FAINT, INK, PAPER, SHADE, Box, Label, Path, Pen, Scene, Spot, text_width

_PENS = {"": Pen(), "added": Pen(ACCENT, 1.0, (4, 2.5)), "trail": Pen(ACCENT, 2.2)}
_MARGIN, _SAMPLES = 8.0, 48
Places = Mapping[str, tuple[complex, Spot]]


def draw(diagram: Diagram) -> Scene:
    frame = diagram.frame or Frame(diagram.vertices, diagram.edges)
    found = layout.positions(frame)
    places = {vertex.name: (complex(*found[vertex.name]), layout.size_of(vertex)) for vertex in diagram.vertices}
    routes = [_route(edge, diagram, places) for edge in diagram.edges]
    corners = [centre + side * complex(*size) / 2 for centre, size in places.values() for side in (1, -1)]
    points = corners + [point for route in routes for point in route]
    origin = complex(min(p.real for p in points) - _MARGIN, min(p.imag for p in points) - _MARGIN)
    scene = Scene(
        max(p.real for p in points) - origin.real + _MARGIN, max(p.imag for p in points) - origin.imag + _MARGIN
    )
    for edge, route in zip(diagram.edges, routes, strict=True):
        scene.add(*_edge(edge, [point - origin for point in route]))
    for vertex in diagram.vertices:
        scene.add(*_vertex(vertex, places[vertex.name][0] - origin, places[vertex.name][1]))
    return scene


def _xy(point: complex) -> Spot:
    return point.real, point.imag


def _inside(point: complex, centre: complex, size: Spot, margin: float, square: bool = False) -> bool:
    offset = point - centre
    if square:
        return abs(offset.real) < size[0] / 2 + margin and abs(offset.imag) < size[1] / 2 + margin
    return abs(complex(max(0, abs(offset.real) - (size[0] - size[1]) / 2), offset.imag)) < size[1] / 2 + margin


def _route(edge: DrawnEdge, diagram: Diagram, places: Places) -> list[complex]:
    """A straight line, or the gentlest arc that passes through no other node."""
    start, end = places[edge.tail][0], places[edge.head][0]
    reach = abs(end - start) or 1
    near = [
        p
        for name, p in places.items()
        if name not in (edge.tail, edge.head) and abs(p[0] - (start + end) / 2) < reach + p[1][0]
    ]
    two_way = edge.directed and any((other.head, other.tail) == (edge.tail, edge.head) for other in diagram.edges)

    def at(t: float, bend: float) -> complex:
        return start + (end - start) * (t + 4j * bend / reach * t * (1 - t))

    def crossings(bend: float) -> int:
        return sum(any(_inside(at(i / _SAMPLES, bend), *place, 4) for i in range(_SAMPLES)) for place in near)

    bends = [8.0] if two_way else [0.0] if not crossings(0) else [0, -14, 14, -24, 24, -36, 36, -50, 50]
    bend = min(bends, key=crossings)
    ends = []
    for name, inner in ((edge.tail, 0.0), (edge.head, 1.0)):
        outer, square = 1 - inner, any(v.name == name and v.shape == "factor" for v in diagram.vertices)
        for _ in range(16):
            middle = (inner + outer) / 2
            inner, outer = (middle, outer) if _inside(at(middle, bend), *places[name], 0.4, square) else (inner, middle)
        ends.append(outer)
    pieces = 16 if bend else 1
    return [at(ends[0] + (ends[1] - ends[0]) * i / pieces, bend) for i in range(pieces + 1)]


def _edge(edge: DrawnEdge, route: list[complex]) -> Iterator[Path | Box | Label]:
    pen, tip = _PENS[edge.stroke], route[-1]
    middle = (route[len(route) // 2] + route[(len(route) - 1) // 2]) / 2
    if edge.directed:
        along = (tip - route[-2]) / (abs(tip - route[-2]) or 1) * (5.5 + 1.5 * pen.width)
        yield Path(tuple(map(_xy, (tip, tip - along * (1 + 0.38j), tip - along * (1 - 0.38j)))), None, pen.colour)
        route = [route[0], *(point for point in route[1:] if abs(point - tip) > abs(along)), tip - 0.8 * along]
    yield Path(tuple(map(_xy, route)), pen)
    if edge.label:
        yield Box(_xy(middle), (text_width(edge.label, 9.5) + 8, 16), pen=Pen(width=0.5))
        yield Label(_xy(middle), edge.label, size=9.5)


def _vertex(vertex: Vertex, centre: complex, size: Spot) -> Iterator[Path | Box | Label]:
    gone = "gone" in vertex.marks
    pen = Pen(FAINT, 0.7, (1, 2)) if gone else Pen(width=1.8 if "asked" in vertex.marks else 0.8)
    yield Box(
        _xy(centre),
        size,
        0 if vertex.shape == "factor" else size[1] / 2,
        pen,
        SHADE if "observed" in vertex.marks else PAPER,
    )
    yield Label(_xy(centre), vertex.label, colour=FAINT if gone else INK)
    if "blocker" in vertex.marks:
        corner = centre + complex(size[0] / 2 - 1, 1 - size[1] / 2)
        yield Box(_xy(corner), (12, 12), 6, replace(_PENS["trail"], width=0.8))
        yield from (Path((_xy(corner - arm), _xy(corner + arm)), Pen(ACCENT, 1.4)) for arm in (2.8 + 2.8j, 2.8 - 2.8j))
