"""Independence maps. The independences that they are held against come from a graph or from a distribution."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence

from symbpgm.graphs import basics
from symbpgm.graphs.separation import Nodes, Separation, blanket
from symbpgm.support.lazy import nx

Holds = Callable[[Separation], bool]
_MOST_PAIRS_TRIED = 200


def basis(graph: nx.Graph) -> Iterator[Separation]:
    """Statements from which all of the graph's follow. For an undirected graph that takes a positive distribution.

    In a DAG each node is independent of the earlier ones given its parents: the ordered Markov property.

    >>> list(basis(nx.DiGraph(["ab", "bc"])))
    [Separation(left=('c',), right=('a',), given=('b',))]
    """
    earlier: list[str] = []
    order = basics.topological_order(graph) if graph.is_directed() else graph
    for node in order:
        if graph.is_directed():
            given = basics.in_order(graph, graph.pred[node])
            others = set(earlier) - {node, *given}
        else:
            given = basics.in_order(graph, graph.adj[node])
            others = set(graph) - {node, *given}
        if others:
            yield Separation((node,), basics.in_order(graph, others), given)
        earlier.append(node)


def global_statements(graph: nx.Graph) -> Iterator[Separation]:
    """Each connected set against all beyond its neighbours. These cover an undirected graph, zeros or not."""
    for size in range(1, len(graph)):
        for nodes in itertools.combinations(graph, size):
            around = blanket(graph, nodes)
            rest = tuple(node for node in graph if node not in nodes + around)
            if rest and nx.is_connected(graph.subgraph(nodes)):
                yield Separation(nodes, rest, around)


def narrowed(statement: Separation, holds: Holds) -> Separation:
    """A false statement, cut down to two single nodes where that is still false."""
    pairs = (Separation((a,), (b,), statement.given) for a in statement.left for b in statement.right)
    return next((pair for pair in itertools.islice(pairs, _MOST_PAIRS_TRIED) if not holds(pair)), statement)


def minimal_parents(node: str, earlier: Sequence[str], holds: Holds, start: Nodes | None = None) -> Nodes:
    """A minimal set of earlier nodes that screens the node off from the other earlier ones."""
    parents = tuple(earlier) if start is None else start
    for candidate in reversed(parents):
        fewer = tuple(other for other in parents if other != candidate)
        screened = tuple(other for other in earlier if other not in fewer)
        if holds(Separation((node,), screened, fewer)):
            parents = fewer
    return parents
