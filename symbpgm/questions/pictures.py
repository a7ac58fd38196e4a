"""Pictures of a model's graph. All pictures of one model share a frame, so its nodes stay in place."""

import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from symbpgm.document.blocks import Inline
from symbpgm.document.figures import Diagram, DrawnEdge, Frame, Highlight, Stroke, Vertex
from symbpgm.graphs.chordal import JunctionTree
from symbpgm.graphs.moral import Immorality
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.model.factor import Argument, Factor
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Pair
from symbpgm.notation.tree import Node
from symbpgm.support.wording import say

MOST_NODES, MOST_EDGES = 60, 150


def picture(
    model: Model,
    caption: Inline = None,
    *,
    edges: Iterable[Pair] | None = None,
    directed: bool | None = None,
    added: Iterable[Pair] = (),
    arrows: Iterable[Pair] = (),
    trail: Sequence[str] = (),
    always: bool = False,
    **marked: Collection[str],
) -> Diagram | None:
    """The model's graph, or other `edges` on its nodes. Each keyword such as `observed=` marks some nodes.

    In an undirected picture, `arrows` are the edges that have a direction all the same.
    A graph too large to take in is left out of a derivation, unless `always` is set.
    """
    dashed = dict.fromkeys(added)
    pairs = list(dict.fromkeys([*(model.edges if edges is None else edges), *dashed]))
    if not always and (len(model.variables) > MOST_NODES or max(len(pairs), len(model.edges)) > MOST_EDGES):
        return None
    all_directed = model.directed if directed is None else directed
    walked = {frozenset(pair) for pair in itertools.pairwise(trail)}

    def stroke(pair: Pair) -> Stroke:
        if frozenset(pair) in walked:
            return "trail"
        if pair in dashed or pair[::-1] in dashed:
            return "added"
        return ""

    lines = {pair if all_directed else frozenset(pair): DrawnEdge(*pair, all_directed, stroke(pair)) for pair in pairs}
    lines |= {frozenset(pair): DrawnEdge(*pair, True, stroke(pair)) for pair in sorted(arrows)}
    own_edges = tuple(DrawnEdge(*pair, model.directed) for pair in model.edges)
    frame = Frame(_vertices(model, {}), own_edges, dict(model.positions))
    plates = tuple(
        (
            tree.Number(size) if size.isdigit() else tree.Parameter(size),
            tuple(n for n in model.variables if model.plate_of(n) == index),
        )
        for index, size in model.plates.items()
    )
    diagram = Diagram(caption, _vertices(model, marked), tuple(lines.values()), frame, plates)
    return _with_decisions(diagram, model) if isinstance(model, DecisionNetwork) else diagram


def _with_decisions(diagram: Diagram, model: DecisionNetwork) -> Diagram:
    """Squares and diamonds. A dashed arrow says what a decision knows."""
    vertices = [replace(each, shape="factor") if each.name in model.decisions else each for each in diagram.vertices]
    knowing = [(name, decision) for decision, known in model.decisions.items() for name in known]
    edges = [
        *diagram.edges,
        *(DrawnEdge(*pair, True, "added") for pair in dict.fromkeys([*knowing, *itertools.pairwise(model.decisions)])),
    ]
    for place, utility in enumerate(model.utilities):
        vertices.append(Vertex(f"\n{place}", tree.Apply(utility.name), "utility"))
        edges += [DrawnEdge(name, f"\n{place}", True) for name in utility.scope]
    return Diagram(diagram.caption, tuple(vertices), tuple(edges), Frame(tuple(vertices), tuple(edges)))


def _vertices(model: Model, marked: Mapping[str, Collection[str]]) -> tuple[Vertex, ...]:
    marks: tuple[Highlight, ...] = ("observed", "asked", "blocker", "gone", "hidden")
    return tuple(
        Vertex(name, tree.Var(name), marks=frozenset(mark for mark in marks if name in marked.get(mark, ())))
        for name in model.variables
    )


def immoralities_picture(model: Model, found: Iterable[Immorality], caption: Inline = None) -> Diagram | None:
    """The skeleton, in which only the edges of these immoralities have their arrows."""
    arrows = [(parent, each.child) for each in found for parent in (each.first, each.second)]
    return picture(model, caption or say("caption-immoralities"), directed=False, arrows=arrows)


class Square(NamedTuple):
    """A factor in a picture. `place` names its position, which may be that of a variable that has gone."""

    place: str
    label: Node
    scope: Sequence[str]


def square_label(factor: Factor, argument: Argument = tree.Var) -> Node:
    return factor.node(argument) if factor.child or not factor.name else tree.Apply(factor.name)


def _factor_graph(circles: Iterable[Vertex], squares: Sequence[Square]) -> Frame:
    vertices = (*circles, *(Vertex(square.place, square.label, "factor") for square in squares))
    return Frame(vertices, tuple(DrawnEdge(square.place, name) for square in squares for name in square.scope))


def factor_picture(
    model: Model, factors: Sequence[Factor], caption: Inline = None, **marked: Collection[str]
) -> Diagram | None:
    """A factor graph, with a square for each factor."""
    if len(model.variables) + len(factors) > MOST_NODES:
        return None
    used = {name for factor in factors for name in factor.scope}
    circles = [vertex for vertex in _vertices(model, marked) if vertex.name in used or factors == model.factors]
    squares = [Square(f"\n{index}", square_label(factor), factor.scope) for index, factor in enumerate(factors)]
    graph = _factor_graph(circles, squares)
    return Diagram(caption, graph.vertices, graph.edges)


def squares_picture(
    model: Model, squares: Sequence[Square], first: Sequence[Square], caption: Inline, **marked: Collection[str]
) -> Diagram | None:
    """A factor graph that has come from the `first`, and keeps its positions. Constants are left out."""

    def graph_of(factors: Sequence[Square], marks: Mapping[str, Collection[str]]) -> Frame:
        used = {name for square in factors for name in square.scope}
        circles = (vertex for vertex in _vertices(model, marks) if vertex.name in used)
        return _factor_graph(circles, [square for square in factors if square.scope])

    frame, graph = graph_of(first, {}), graph_of(squares, marked)
    if not graph.edges or len(frame.vertices) > MOST_NODES:
        return None
    return Diagram(caption, graph.vertices, graph.edges, frame)


def tree_picture(junctions: JunctionTree) -> Diagram | None:
    if len(junctions.cliques) > MOST_NODES // 3 or max(map(len, junctions.cliques)) > 8:
        return None
    clusters = (
        Vertex(str(i), tree.joined(map(tree.Var, clique)), "cluster") for i, clique in enumerate(junctions.cliques)
    )
    edges = []
    for a, b in junctions.edges:
        shared = junctions.separator((a, b))
        label = tree.joined(map(tree.Var, shared)) if shared else tree.braced(())
        edges.append(DrawnEdge(str(a), str(b), label=label))
    return Diagram(say("caption-junction-tree"), tuple(clusters), tuple(edges))
