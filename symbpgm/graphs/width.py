"""Exact treewidth: an elimination order that reaches it, and where one is found, a minor that shows that none does better."""

from collections.abc import Iterator
from typing import NamedTuple

import networkx as nx

from symbpgm.graphs import basics, chordal
from symbpgm.graphs.elimination import HEURISTICS, greedy_order
from symbpgm.graphs.separation import Nodes
from symbpgm.support.errors import LimitError

_MOST_SEARCHED = 2_000_000
_MOST_NODES = 2_000


class Width(NamedTuple):
    width: int
    order: Nodes
    minor: tuple[Nodes, ...]
    """Connected groups of nodes, each of which touches at least `width` others. It is empty if only a search shows the bound."""


def width_of(graph: nx.Graph, order: Nodes) -> int:
    return max(len(removal.neighbours) for removal in chordal.eliminate(graph, order))


def _densest_minor(graph: nx.Graph) -> tuple[int, tuple[Nodes, ...]]:
    """Merge a node of least degree into the neighbour with which it shares least, again and again."""
    rank = basics.ranks(graph)
    around = {node: set(graph.adj[node]) for node in graph}
    groups: dict[str, Nodes] = {node: (node,) for node in graph}
    best: tuple[int, tuple[Nodes, ...]] = 0, ()
    while around:
        node = min(around, key=lambda each: (len(around[each]), rank[each]))
        if len(around[node]) > best[0]:
            best = len(around[node]), tuple(groups.values())
        neighbours, group = around.pop(node), groups.pop(node)
        for other in neighbours:
            around[other].remove(node)
        if neighbours:
            host = min(neighbours, key=lambda each: (len(around[each] & neighbours), rank[each]))
            groups[host] += group
            for other in neighbours - {host}:
                around[host].add(other)
                around[other].add(host)
    return best


def _members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


class _Search:
    """Sets of nodes are bits. The graph that is left depends on which nodes are gone, and not on their order."""

    def __init__(self, graph: nx.Graph) -> None:
        self.nodes = list(graph)
        rank = basics.ranks(graph)
        self.start = {rank[node]: sum(1 << rank[other] for other in graph.adj[node]) for node in graph}
        self.work = 0

    def order_within(self, width: int) -> Nodes | None:
        seen: set[int] = set()
        waiting: list[tuple[dict[int, int], tuple[int, ...], int]] = [(self.start, (), 0)]
        while waiting:
            around, order, gone = waiting.pop()
            if len(around) <= width + 1:
                return tuple(self.nodes[place] for place in (*order, *around))
            for node in self._choices(around, width):
                if gone | 1 << node not in seen:
                    seen.add(gone | 1 << node)
                    waiting.append((self._without(around, node), (*order, node), gone | 1 << node))
        return None

    def _choices(self, around: dict[int, int], width: int) -> list[int]:
        """A node whose neighbours are a clique, but for at most one of them, may as well go at once."""
        low = [node for node, others in around.items() if others.bit_count() <= width]
        for node in low:
            missing = [(around[node] & ~around[other]).bit_count() - 1 for other in _members(around[node])]
            if sum(missing) == 2 * max(missing, default=0):
                return [node]
        return sorted(low, key=lambda node: -around[node].bit_count())

    def _without(self, around: dict[int, int], node: int) -> dict[int, int]:
        self.work += len(around)
        if self.work > _MOST_SEARCHED:
            raise LimitError("")
        left = dict(around)
        neighbours = left.pop(node)
        for other in _members(neighbours):
            left[other] = (left[other] | neighbours) & ~(1 << other | 1 << node)
        return left


def treewidth(graph: nx.Graph) -> Width:
    """
    >>> treewidth(nx.Graph(["ab", "bc", "cd", "da"])).width
    2
    """
    if len(graph) > _MOST_NODES:
        raise LimitError(f"the treewidth is found for at most {_MOST_NODES:,} variables.")
    sizes = dict.fromkeys(graph, 2)
    orders = (tuple(greedy_order(graph.edges, [list(graph)], sizes, heuristic)) for heuristic in HEURISTICS)
    width, order = min(((width_of(graph, order), order) for order in orders), key=lambda pair: pair[0])
    lower, minor = _densest_minor(graph)
    search = _Search(graph)
    while width > lower:
        try:
            better = search.order_within(width - 1)
        except LimitError:
            raise LimitError(
                f"the treewidth lies between {lower} and {width}. To settle it takes a longer search than the limit allows."
            ) from None
        if better is None:
            return Width(width, order, ())
        width, order = width_of(graph, better), better
    clique = next((each for each in _cliques(graph, order) if len(each) > width), None)
    return Width(width, order, tuple((node,) for node in clique) if clique else minor)


def _cliques(graph: nx.Graph, order: Nodes) -> Iterator[Nodes]:
    """A clique of the graph is the plainest minor. It shows up when its first node is eliminated."""
    for removal in chordal.eliminate(graph, order):
        nodes = basics.in_order(graph, (removal.node, *removal.neighbours))
        if basics.part(graph, nodes).number_of_edges() == len(nodes) * (len(nodes) - 1) // 2:
            yield nodes
