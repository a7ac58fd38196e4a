"""Immoralities and moralization."""

import itertools
from typing import NamedTuple

import networkx as nx

from symbpgm.graphs import basics
from symbpgm.support.errors import LimitError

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
    return [
        Immorality(a, b, child)
        for child in graph
        for a, b in itertools.combinations(sorted(graph.pred[child], key=rank.__getitem__), 2)
        if not graph.has_edge(a, b) and not graph.has_edge(b, a)
    ]


def moral_edges(graph: nx.Graph) -> list[basics.Edge]:
    return list(dict.fromkeys((each.first, each.second) for each in immoralities(graph))) if graph.is_directed() else []


def moral_graph(graph: nx.Graph) -> nx.Graph:
    """An undirected graph is its own moral graph."""
    return basics.make(graph, [*graph.edges, *moral_edges(graph)], directed=False)
