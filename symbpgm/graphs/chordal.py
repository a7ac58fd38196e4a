"""Chordal graphs: the test with its witness, triangulation, directing, and junction trees."""

from __future__ import annotations

import heapq
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbpgm.graphs import basics
from symbpgm.graphs.basics import Edge
from symbpgm.graphs.separation import Nodes, reachable
from symbpgm.support.errors import LimitError
from symbpgm.support.lazy import nx

MOST_FILL = 500_000


class Removal(NamedTuple):
    """One step of elimination on a graph: the node, its neighbours at that time, and the edges added among them."""

    node: str
    neighbours: Nodes
    fill: tuple[Edge, ...]


class JunctionTree(NamedTuple):
    cliques: list[Nodes]
    edges: list[tuple[int, int]]

    def separator(self, edge: tuple[int, int]) -> Nodes:
        return tuple(node for node in self.cliques[edge[0]] if node in self.cliques[edge[1]])


def eliminate(graph: nx.Graph, order: Sequence[str]) -> Iterator[Removal]:
    """Remove the nodes in turn, each time joining all the neighbours of the one that goes.

    >>> next(eliminate(nx.Graph(["ab", "bc", "cd", "da"]), "abcd"))
    Removal(node='a', neighbours=('b', 'd'), fill=(('b', 'd'),))
    """
    rank = basics.ranks(graph)
    around = {node: set(graph.adj[node]) for node in graph}
    added = 0
    for node in order:
        neighbours = tuple(sorted(around.pop(node), key=rank.__getitem__))
        fill = tuple((a, b) for a, b in itertools.combinations(neighbours, 2) if b not in around[a])
        added += len(fill)
        if added > MOST_FILL:
            raise LimitError(f"this order adds more than {MOST_FILL:,} edges, which is the limit.")
        for other in neighbours:
            around[other].update(neighbours)
            around[other] -= {other, node}
        yield Removal(node, neighbours, fill)


def perfect_order(graph: nx.Graph) -> list[str] | None:
    """An elimination order that adds no edge, or None where the graph is not chordal.

    Maximum cardinality search always visits the node with the most visited neighbours. If any order is perfect, the
    reverse of its visits is.

    >>> perfect_order(nx.Graph(["ab", "bc"]))
    ['c', 'b', 'a']
    """
    rank = basics.ranks(graph)
    seen_neighbours = dict.fromkeys(graph, 0)  # of each node that is still to be visited
    visits = []
    heap = [(0, rank[node], node) for node in graph]
    while heap:
        _, _, node = heapq.heappop(heap)
        if node not in seen_neighbours:
            continue
        del seen_neighbours[node]
        visits.append(node)
        for other in graph.adj[node]:
            if other in seen_neighbours:
                seen_neighbours[other] += 1
                heapq.heappush(heap, (-seen_neighbours[other], rank[other], other))
    order = visits[::-1]
    adds_edges = any(removal.fill for removal in eliminate(graph, order))
    return None if adds_edges else order


def chordless_cycle(graph: nx.Graph) -> list[str] | None:
    """A cycle of four or more nodes with no chord, or None where the graph is chordal.

    >>> chordless_cycle(nx.Graph(["ab", "bc", "cd", "da"]))
    ['a', 'b', 'c', 'd']
    """
    if perfect_order(graph) is not None:
        return None
    core = basics.part(graph, nx.k_core(graph, 2))
    for node in core:
        # Two neighbours that are not adjacent, but are joined beyond all the neighbours, close such a cycle.
        near = {node, *core.adj[node]}
        seen = set(near)
        for start in core:
            if start not in seen:
                beyond = reachable(core, [start], near)
                seen |= beyond
                boundary = basics.in_order(core, nx.node_boundary(core, beyond))
                for a, b in itertools.combinations(boundary, 2):
                    if not core.has_edge(a, b):
                        return [node, *nx.shortest_path(basics.part(core, {a, b, *beyond}), a, b)]
    raise AssertionError("a graph that is not chordal has a chordless cycle")


def needless_chord(chordal: nx.Graph, chords: Sequence[Edge]) -> Edge | None:
    """A chord without which the graph stays chordal: one whose ends' common neighbours are all adjacent."""
    for a, b in chords:
        common = [node for node in chordal.adj[a] if node in chordal.adj[b]]
        if all(chordal.has_edge(*pair) for pair in itertools.combinations(common, 2)):
            return a, b
    return None


def directed_along(graph: nx.Graph, removals: Sequence[Removal]) -> nx.DiGraph:
    """Each node's parents are its neighbours when it is eliminated. They form a clique, so no immorality arises."""
    arrows = ((parent, removal.node) for removal in reversed(removals) for parent in removal.neighbours)
    return basics.make(graph, arrows, directed=True)


def junction_tree(graph: nx.Graph, removals: Sequence[Removal]) -> JunctionTree:
    """The maximal cliques of the elimination, each joined to the one that its separator goes on to.

    >>> square = nx.Graph(["ab", "bc", "cd", "da"])
    >>> junction_tree(square, list(eliminate(square, "abcd")))
    JunctionTree(cliques=[('a', 'b', 'd'), ('b', 'c', 'd')], edges=[(0, 1)])
    """
    rank = basics.ranks(graph)
    position = {removal.node: index for index, removal in enumerate(removals)}
    cliques: list[set[str]] = []
    home: dict[str, int] = {}
    edges = []
    for node, neighbours, _ in reversed(removals):
        if neighbours:
            parent = home[min(neighbours, key=position.__getitem__)]
        else:
            # A part of the graph with nothing in common with the rest hangs on by an empty separator.
            parent = len(cliques) - 1
        if neighbours and cliques[parent] == set(neighbours):
            cliques[parent].add(node)
            home[node] = parent
        else:
            home[node] = len(cliques)
            if cliques:
                edges.append((parent, home[node]))
            cliques.append({node, *neighbours})
    ordered = sorted(range(len(cliques)), key=lambda index: sorted(rank[node] for node in cliques[index]))
    number = {old: new for new, old in enumerate(ordered)}
    links = sorted((min(number[a], number[b]), max(number[a], number[b])) for a, b in edges)
    return JunctionTree([tuple(sorted(cliques[index], key=rank.__getitem__)) for index in ordered], links)


def breaks_running_intersection(tree: JunctionTree) -> str | None:
    """A node whose cliques do not form a connected part of the tree.

    They form a forest, whose number of parts is the cliques that hold the node less the separators that do.
    """
    parts: Counter[str] = Counter()
    for clique in tree.cliques:
        parts.update(clique)
    for edge in tree.edges:
        parts.subtract(tree.separator(edge))
    return next((node for node, count in parts.items() if count != 1), None)
