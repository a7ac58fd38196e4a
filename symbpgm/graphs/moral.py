"""Immoralities and moralization."""

from __future__ import annotations

import itertools
from typing import NamedTuple

from symbpgm.graphs import basics
from symbpgm.support.errors import LimitError
from symbpgm.support.lazy import nx

MOST_PAIRS = 1_000_000


class Immorality(NamedTuple):
    """Two parents of one child, with no edge between them."""

    first: str
    second: str
    child: str


def immoralities(graph: nx.DiGraph) -> list[Immorality]:
    """
    >>> immoralities(nx.DiGraph(["ac", "bc"]))
    [Immorality(first='a', second='b', child='c')]
    """
    if sum(degree * (degree - 1) // 2 for _, degree in graph.in_degree) > MOST_PAIRS:
        raise LimitError(f"the graph has more than {MOST_PAIRS:,} pairs of parents, which is the limit.")
    rank = basics.ranks(graph)
    found = []
    for child in graph:
        parents = sorted(graph.pred[child], key=rank.__getitem__)
        for a, b in itertools.combinations(parents, 2):
            if not graph.has_edge(a, b) and not graph.has_edge(b, a):
                found.append(Immorality(a, b, child))
    return found


def moral_edges(graph: nx.Graph) -> list[basics.Edge]:
    """The edges that marry the parents of each immorality."""
    if not graph.is_directed():
        return []
    return list(dict.fromkeys((each.first, each.second) for each in immoralities(graph)))


def moral_graph(graph: nx.Graph) -> nx.Graph:
    """The parents of each child joined, and the arrows dropped. An undirected graph is its own moral graph.

    >>> list(moral_graph(nx.DiGraph(["ac", "bc"])).edges)
    [('a', 'c'), ('a', 'b'), ('c', 'b')]
    """
    return basics.make(graph, [*graph.edges, *moral_edges(graph)], directed=False)
