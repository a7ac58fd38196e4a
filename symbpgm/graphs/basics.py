"""Orders, cycles, paths and cliques."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

from symbpgm.support.errors import LimitError
from symbpgm.support.lazy import nx

Edge = tuple[str, str]
MOST_CLIQUES = 20_000


def make(nodes: Iterable[str], edges: Iterable[Edge], directed: bool) -> nx.Graph:
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(edges)
    return graph


def ranks(graph: nx.Graph) -> dict[str, int]:
    return {node: index for index, node in enumerate(graph)}


def in_order(graph: nx.Graph, nodes: Iterable[str]) -> tuple[str, ...]:
    wanted = set(nodes)
    return tuple(node for node in graph if node in wanted)


def part(graph: nx.Graph, nodes: Iterable[str]) -> nx.Graph:
    """The induced subgraph. The view that networkx gives may follow the order of a set."""
    kept = dict.fromkeys(in_order(graph, nodes))
    return make(kept, ((a, b) for a, b in graph.edges if a in kept and b in kept), graph.is_directed())


def skeleton(graph: nx.Graph) -> nx.Graph:
    return make(graph, graph.edges, directed=False)


def edges_in_order(graph: nx.Graph, edges: Iterable[Edge] | None = None) -> list[Edge]:
    """Each edge once, sorted by its ends. An undirected edge starts at its earlier node."""
    rank = ranks(graph)
    if edges is None:
        edges = graph.edges
    pairs = {(a, b) if graph.is_directed() or rank[a] < rank[b] else (b, a) for a, b in edges}
    return sorted(pairs, key=lambda edge: (rank[edge[0]], rank[edge[1]]))


def topological_order(graph: nx.DiGraph) -> list[str]:
    """An order in which every parent comes before its children."""
    return list(nx.lexicographical_topological_sort(graph, key=ranks(graph).get))


def cycle(graph: nx.Graph) -> list[str] | None:
    """The nodes of some cycle, which follows the arrows where there are any."""
    if graph.is_directed() and nx.is_directed_acyclic_graph(graph):
        return None
    try:
        return [edge[0] for edge in nx.find_cycle(graph)]
    except nx.NetworkXNoCycle:
        return None


def ancestors(graph: nx.DiGraph, nodes: Iterable[str]) -> set[str]:
    """The nodes together with all of their ancestors."""
    return reached(nodes, graph.predecessors)


def reached(nodes: Iterable[str], onwards: Callable[[str], Iterable[str]]) -> set[str]:
    """The nodes together with all that repeated steps of `onwards` lead to."""
    found = set(nodes)
    pending = list(found)
    while pending:
        for node in onwards(pending.pop()):
            if node not in found:
                found.add(node)
                pending.append(node)
    return found


def maximal_cliques(graph: nx.Graph) -> list[tuple[str, ...]]:
    """The sets of nodes that are all adjacent, and to which no node can be added.

    >>> maximal_cliques(nx.Graph(["ab", "bc", "ac", "cd"]))
    [('a', 'b', 'c'), ('c', 'd')]
    """
    rank = ranks(graph)
    found = list(itertools.islice(nx.find_cliques(graph), MOST_CLIQUES + 1))
    if len(found) > MOST_CLIQUES:
        raise LimitError(f"the graph has more than {MOST_CLIQUES:,} maximal cliques, which is the limit.")
    cliques = [tuple(sorted(clique, key=rank.__getitem__)) for clique in found]
    return sorted(cliques, key=lambda clique: [rank[node] for node in clique])


def simple_paths(graph: nx.Graph, starts: Sequence[str], ends: Sequence[str], most: int) -> list[list[str]] | None:
    """Every path from a start to an end that passes through neither set, or None where there are more than `most`."""
    found = list(itertools.islice(_paths(graph, starts, set(ends)), most + 1))
    return sorted(found, key=len) if len(found) <= most else None


def _paths(graph: nx.Graph, starts: Sequence[str], ends: set[str]) -> Iterator[list[str]]:
    """Only steps from which an end is still in reach are taken, so no time goes on exponentially many dead ends."""
    backwards = graph.pred if graph.is_directed() else graph.adj
    pending = [[start] for start in reversed(starts)]
    while pending:
        path = pending.pop()
        if path[-1] in ends:
            yield path
            continue
        closed = {*starts, *path}
        options = [node for node in graph.adj[path[-1]] if node not in closed]
        if len(options) > 1:
            alive = set(ends)
            frontier = list(ends)
            while frontier:
                fresh = [node for node in backwards[frontier.pop()] if node not in alive and node not in closed]
                alive.update(fresh)
                frontier += fresh
            options = [node for node in options if node in alive]
        pending += [[*path, node] for node in reversed(options)]
