"""Separation and d-separation, with the trail that shows it, and blankets and separators."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from symbpgm.graphs import basics
from symbpgm.graphs.moral import moral_graph
from symbpgm.support.lazy import nx

Nodes = tuple[str, ...]
# Whether a trail may pass a node, given whether the node is a collider on it.
PassingRule = Callable[[str, bool], bool]


class Separation(NamedTuple):
    """`left` is independent of `right` given `given`."""

    left: Nodes
    right: Nodes
    given: Nodes = ()


def passing_rule(graph: nx.Graph, given: Collection[str]) -> PassingRule:
    """A trail passes a collider that is observed or has an observed descendant, and any other node that is unobserved."""
    observed = set(given)
    opened = basics.ancestors(graph, given) if graph.is_directed() else set()

    def passes(node: str, is_collider: bool) -> bool:
        if is_collider:
            return node in opened
        return node not in observed

    return passes


def open_trail(graph: nx.Graph, statement: Separation) -> list[str] | None:
    """A shortest open trail, or None where the sets are separated. Each edge is looked at no more than four times.

    >>> open_trail(nx.DiGraph(["ac", "bc", "cd"]), Separation(("a",), ("b",), ("d",)))
    ['a', 'c', 'b']
    """
    passes = passing_rule(graph, statement.given)
    ends = set(statement.right)
    # A visit is a node, and whether the trail came into it along an arrow.
    came_from: dict[tuple[str, bool], tuple[str, bool] | None] = {(node, False): None for node in statement.left}
    queue = deque(came_from)
    while queue:
        visit = queue.popleft()
        node, by_arrow = visit
        if node in ends:
            trail = [visit]
            while before := came_from[trail[-1]]:
                trail.append(before)
            return [name for name, _ in reversed(trail)]
        is_start = came_from[visit] is None
        steps = []
        # The node is a collider only where the trail comes in along an arrow and leaves for a parent.
        if is_start or passes(node, False):
            steps += [(other, graph.is_directed()) for other in graph.adj[node]]
        if graph.is_directed() and (is_start or passes(node, by_arrow)):
            steps += [(parent, False) for parent in graph.pred[node]]
        for following in steps:
            if following not in came_from:
                came_from[following] = visit
                queue.append(following)
    return None


def separated(graph: nx.Graph, statement: Separation) -> bool:
    """Whether every trail between the two sides is blocked. In a directed graph this is d-separation.

    >>> collider = nx.DiGraph(["ac", "bc"])
    >>> separated(collider, Separation(("a",), ("b",)))
    True
    >>> separated(collider, Separation(("a",), ("b",), given=("c",)))
    False
    """
    return open_trail(graph, statement) is None


def role(graph: nx.Graph, trail: Sequence[str], index: int) -> str:
    """What the inner node at `index` is on this trail: a collider, a fork, a chain, or a node of an undirected path."""
    if not graph.is_directed():
        return "node"
    arrows_in = sum(graph.has_edge(trail[other], trail[index]) for other in (index - 1, index + 1))
    if arrows_in == 2:
        return "collider"
    if arrows_in == 1:
        return "chain"
    return "fork"


def blocker(graph: nx.Graph, trail: Sequence[str], rule: PassingRule) -> int | None:
    """The place of the first node that blocks the trail."""
    for index in range(1, len(trail) - 1):
        is_collider = role(graph, trail, index) == "collider"
        if not rule(trail[index], is_collider):
            return index
    return None


def observed_descendant(graph: nx.DiGraph, node: str, given: Collection[str]) -> str:
    """The nearest one, which may be the node itself."""
    return str(next(other for other in nx.single_source_shortest_path_length(graph, node) if other in given))


def moral_ancestral_graph(graph: nx.Graph, nodes: Collection[str]) -> nx.Graph:
    """The undirected graph in which separation among these nodes is plain separation."""
    if not graph.is_directed():
        return graph
    return moral_graph(basics.part(graph, basics.ancestors(graph, nodes)))


def blanket(graph: nx.Graph, nodes: Collection[str]) -> Nodes:
    """The Markov blanket: the neighbours, or in a directed graph the parents, children and children's other parents.

    >>> blanket(nx.DiGraph(["ac", "bc", "cd"]), ["a"])
    ('c', 'b')
    """
    found = {other for node in nodes for other in graph.adj[node]}
    if graph.is_directed():
        found |= {parent for node in {*nodes, *found} for parent in graph.pred[node]}
    return basics.in_order(graph, found - set(nodes))


def reachable(graph: nx.Graph, starts: Collection[str], walls: Collection[str]) -> set[str]:
    """The starts, and every node that a path from them reaches without entering a wall."""
    found = set(starts)
    pending = list(starts)
    closed = set(walls)
    while pending:
        fresh = [node for node in graph.adj[pending.pop()] if node not in found and node not in closed]
        found.update(fresh)
        pending += fresh
    return found


def minimal_separator(graph: nx.Graph, left: Nodes, right: Nodes) -> Nodes | None:
    """A separating set from which no node can be dropped, or None where nothing separates the two.

    In the moral ancestral graph, it is the neighbours of `left` that `right` reaches without passing another.

    >>> minimal_separator(nx.Graph(["ab", "bc", "cd", "ae"]), ("a",), ("d",))
    ('b',)
    """
    flat = moral_ancestral_graph(graph, left + right)
    beside = nx.node_boundary(flat, left)
    if beside & set(right):
        return None
    return basics.in_order(graph, nx.node_boundary(flat, reachable(flat, right, beside)))


def separator_among(graph: nx.Graph, left: Nodes, right: Nodes, allowed: Collection[str]) -> Nodes | None:
    """A minimal separating set of allowed nodes only. The others count as part of whichever side reaches them.

    >>> separator_among(nx.Graph(["ab", "bc", "cd"]), ("a",), ("d",), allowed="acd")
    ('c',)
    """
    flat = moral_ancestral_graph(graph, left + right)
    near = reachable(flat, left, set(allowed) - {*left, *right})
    if not near.isdisjoint(right):
        return None
    beside = nx.node_boundary(flat, near)
    return basics.in_order(graph, nx.node_boundary(flat, reachable(flat, right, beside)))


def smallest_separator(graph: nx.Graph, left: Nodes, right: Nodes) -> Nodes | None:
    """A separating set with the fewest nodes, by a minimum cut."""
    minimal = minimal_separator(graph, left, right)
    if not minimal:
        return minimal
    # With numbers for names, the cut that networkx picks does not follow the hash seed.
    source, sink = -1, -2
    number = basics.ranks(graph) | dict.fromkeys(left, source) | dict.fromkeys(right, sink)
    edges = ((number[a], number[b]) for a, b in moral_ancestral_graph(graph, left + right).edges)
    merged = nx.Graph([(a, b) for a, b in edges if a != b])
    cut = nx.algorithms.connectivity.minimum_st_node_cut(merged, source, sink)
    return tuple(node for node in graph if number[node] in cut)


def local_statements(graph: nx.Graph) -> Iterator[Separation]:
    """Each node against its non-descendants given its parents, or against all the rest given its neighbours."""
    for node in graph:
        if graph.is_directed():
            given = basics.in_order(graph, graph.pred[node])
            excluded = {node, *given, *nx.descendants(graph, node)}
        else:
            given = basics.in_order(graph, graph.adj[node])
            excluded = {node, *given}
        if rest := tuple(other for other in graph if other not in excluded):
            yield Separation((node,), rest, given)


def pair_statements(nodes: Sequence[str]) -> Iterator[Separation]:
    """Every statement about two single nodes, with the smallest conditioning sets first."""
    for size in range(len(nodes) - 1):
        for a, b in itertools.combinations(nodes, 2):
            for given in itertools.combinations([node for node in nodes if node not in (a, b)], size):
                yield Separation((a,), (b,), given)
