"""Markov equivalence: which arrows all equivalent DAGs share, and how many such DAGs there are."""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import networkx as nx

from symbpgm.graphs import basics, moral
from symbpgm.graphs.basics import Edge
from symbpgm.graphs.separation import Nodes
from symbpgm.support.errors import LimitError

_MOST_ROOTINGS = 5_000


class Forced(NamedTuple):
    """An edge that can point only one way. The other way would make an immorality or a cycle with the witnesses."""

    arrow: Edge
    rule: str
    witnesses: Nodes


class Pattern:
    """A skeleton on which some edges have arrows."""

    def __init__(self, skeleton: nx.Graph, arrows: Iterable[Edge]) -> None:
        self.skeleton = skeleton
        self.arrows = set(arrows)

    @property
    def undirected(self) -> list[Edge]:
        return [(a, b) for a, b in basics.edges_in_order(self.skeleton) if self._is_undirected(a, b)]

    def _is_undirected(self, a: str, b: str) -> bool:
        return self.skeleton.has_edge(a, b) and (a, b) not in self.arrows and (b, a) not in self.arrows

    def _forces(self, a: str, b: str) -> Forced | None:
        """Meek's three rules, for turning a — b into a → b."""
        around = list(self.skeleton.adj[a])
        for c in around:
            if (c, a) in self.arrows and not self.skeleton.has_edge(c, b):
                return Forced((a, b), "immorality", (c,))
            if (a, c) in self.arrows and (c, b) in self.arrows:
                return Forced((a, b), "cycle", (c,))
        beside = [c for c in around if self._is_undirected(a, c) and (c, b) in self.arrows]
        for c, d in itertools.combinations(beside, 2):
            if not self.skeleton.has_edge(c, d):
                return Forced((a, b), "either", (c, d))
        return None

    def complete(self) -> list[Forced]:
        """Add every arrow that is forced, and give them in turn."""
        found = []
        waiting = self.undirected
        while waiting:
            a, b = waiting.pop(0)
            forced = self._is_undirected(a, b) and (self._forces(a, b) or self._forces(b, a))
            if forced:
                found.append(forced)
                self.arrows.add(forced.arrow)
                waiting += [
                    (end, other)
                    for end in (a, b)
                    for other in self.skeleton.adj[end]
                    if self._is_undirected(end, other)
                ]
        return found

    def components(self) -> list[nx.Graph]:
        """The parts that undirected edges join. Each is directed independently of the others."""
        free = basics.make(self.skeleton, self.undirected, directed=False)
        return [basics.part(free, nodes) for nodes in nx.connected_components(free) if len(nodes) > 1]


def immoral_arrows(graph: nx.DiGraph) -> list[Edge]:
    arrows = ((parent, each.child) for each in moral.immoralities(graph) for parent in (each.first, each.second))
    return basics.edges_in_order(graph, arrows)


def essential_graph(graph: nx.DiGraph) -> tuple[Pattern, list[Forced]]:
    """
    >>> pattern, _ = essential_graph(nx.DiGraph(["ac", "bc", "cd", "ae"]))
    >>> sorted(pattern.arrows), pattern.undirected
    ([('a', 'c'), ('b', 'c'), ('c', 'd')], [('a', 'e')])
    """
    pattern = Pattern(basics.skeleton(graph), immoral_arrows(graph))
    return pattern, pattern.complete()


def _rooted(component: nx.Graph, root: str) -> Pattern:
    """With no immorality, exactly one node of a component has no parent in it."""
    pattern = Pattern(component, ((root, other) for other in component.adj[root]))
    pattern.complete()
    return pattern


def counts_by_root(component: nx.Graph) -> dict[str, int]:
    """In how many ways it can be directed, with no cycle and no immorality, from each of its nodes.

    >>> counts_by_root(nx.Graph(["ab", "bc", "ac", "cd"]))
    {'a': 2, 'b': 2, 'c': 2, 'd': 2}
    """
    rootings = itertools.count()

    @functools.cache
    def ways(nodes: Nodes) -> int:
        return sum(by_root(basics.part(component, nodes)).values())

    def by_root(part: nx.Graph) -> dict[str, int]:
        if nx.is_tree(part):
            return dict.fromkeys(part, 1)
        if part.number_of_edges() == math.comb(len(part), 2):
            return dict.fromkeys(part, math.factorial(len(part) - 1))
        counts = {}
        for root in part:
            if next(rootings) > _MOST_ROOTINGS:
                raise LimitError(
                    f"counting these DAGs takes more than {_MOST_ROOTINGS:,} choices of a root, which is the limit."
                )
            counts[root] = math.prod(ways(tuple(rest)) for rest in _rooted(part, root).components())
        return counts

    return by_root(component)


def members(pattern: Pattern) -> Iterator[set[Edge]]:
    """The arrows of each DAG that the pattern stands for."""
    for choice in itertools.product(*(list(_directings(component)) for component in pattern.components())):
        yield pattern.arrows.union(*choice)


def _directings(component: nx.Graph) -> Iterator[set[Edge]]:
    for root in component:
        yield from members(_rooted(component, root))
